"""Gathering pieces of text into lines, with the inline elements that cover them."""

from blogtrawl.models.reading.records import Attributes, Box, Line, Mark
from blogtrawl.models.reading.tree.bulk import collapse
from blogtrawl.storage.records import InlineKind

STAMP_LINES = 4  # at most


class LineWriter:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.box = Box("html", "", 0, None, 0)
        self.in_link = False
        self.open_marks: list[Mark] = []
        # Of the line being read:
        self.pieces: list[str] = []
        self.marks: list[Mark] = []
        self.link_chars = 0
        self.follows_break = False

    def end_line(self) -> str:
        text = collapse("".join(self.pieces))
        if text:
            line = Line(text, len(text) if self.in_link else self.link_chars, self.box, self.follows_break)
            self.lines.append(line)
            if self.marks:
                line.marks, line.pieces = self.marks, self.pieces
        if self.marks:
            self._carry_marks()
        self.pieces = []
        self.link_chars = 0
        self.follows_break = False
        return text

    def _carry_marks(self) -> None:
        """What is still open ends with this line, and begins again on the next."""
        for mark in self.open_marks:
            mark.end = len(self.pieces)
        self.open_marks = [Mark(mark.kind, 0, 0, mark.attributes) for mark in self.open_marks]
        self.marks = self.open_marks.copy()

    def break_line(self) -> None:
        """A second break in a row ends the paragraph."""
        self.follows_break = bool(self.pieces and self.end_line())

    def add_lines(self, text: str) -> None:
        for number, part in enumerate(text.split("\n")):
            if number:
                self.break_line()
            self.pieces.append(part)

    def add_formula(self, tex: str | None) -> bool:
        if tex:
            self.marks.append(Mark("formula", len(self.pieces), len(self.pieces) + 1, {}))
            self.pieces.append(tex)
        return bool(tex)

    def open_mark(self, kind: InlineKind, attributes: Attributes) -> bool:
        """False if one of its kind is open, which bounds how many are."""
        for mark in self.open_marks:
            if mark.kind == kind:
                return False
        mark = Mark(kind, len(self.pieces), 0, attributes)
        self.marks.append(mark)
        self.open_marks.append(mark)
        return True

    def close_mark(self) -> None:
        mark = self.open_marks.pop()
        mark.end = len(self.pieces)
        if mark.start == mark.end and self.marks[-1] is mark:  # an icon, or the rest of an element around blocks
            self.marks.pop()

    def has_text(self) -> bool:
        return bool(self.pieces) and not self.pieces[0].isspace()

    def text_since(self, line: int, piece: int) -> str:
        """The text read since there were so many lines and pieces."""
        if len(self.lines) == line:
            return collapse("".join(self.pieces[piece:]))
        whole = [each.text for each in self.lines[line + bool(piece) : line + STAMP_LINES]]
        return collapse(" ".join(whole + self.pieces))
