"""Pseudonyms for commenters, in their records and where a thread's texts name them."""

import hmac
import re
import unicodedata
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from msgspec.structs import replace

from blogtrawl.storage.export.editing import Edit, Finder, edit_block
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Block, Comment, Inline

_UNSPACED = "\u2e80-\ud7ff\uf900-\uffff"  # scripts that put no space after a name, so each letter counts as a word
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|(?=\w)[{_UNSPACED}]")
_AMID_TEXT = re.compile(r"(?<!\S)\w++(?= \w)")
_ALSO_WORDS = ("will", "may", "the", "and", "you", "one", "mrs", "test", "admin", "reader")  # which people sign with
_MOST_WORDS = 8  # of a name
_PERSONS_WORDS = 3  # a longer name is a phrase, whose later words name nobody
_SOMEONE = "[commenter]"
_LEAST_LETTERS = 3  # of a name that counts without an @
_CLOSING_WORDS = 4  # among which a writer signs
_LONGEST_GAP = 2  # between a name's words, as in "J. R. Smith"
_CALL = re.compile(r"(?:(?<!\w)@ ?|^>)$")  # Japanese blogs put ">" before the name
_CAPITALISED = "[A-ZÀ-Þ][a-zß-ÿ]++"
_SURNAME = re.compile(f" ({_CAPITALISED})")
_HANDLE = re.compile(r"(?<![^\s(>])@([^\W\d_]\w++)(?![-(]|\.\w)")
_GREETINGS = "hi|hey|hello|dear|hallo|lieber?|hoi|hej|hola|olá|ciao|salut|bonjour"
_GREETED = re.compile(rf"^(?i:{_GREETINGS}) ({_CAPITALISED})(?= ?(?:[,!.:\n–—-]|$))")
_SIGNED = re.compile(rf",\n({_CAPITALISED})\.?$")  # under a closing such as "Best wishes,"
# A first name counts where it greets or signs: "Thanks, Maria!", "Maria: no", "Maria's point".
_AFTER_ADDRESS = re.compile(r" ?(?:[,:;.!?)'’…–—-]|$|\n)")
_PAGE = re.compile(r"(?<=/)[^/]*\.(?:html?|php|aspx?)$")
_SEPARATORS = re.compile(r"[\W_]+")
_MOST_FOLDERS = 8  # of a home page's address
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)]")


class Pseudonyms:
    """Each is a keyed hash of a name, so whoever lacks the crawl's folder cannot test a guess."""

    def __init__(self, folder: Folder) -> None:
        with closing(folder.read()) as stored:
            self._key: bytes = stored.execute("SELECT key FROM pseudonym_key").fetchone()[0]

    def of(self, name: str) -> str:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        return f"commenter-{self.digest(f'name {plain}')[:12]}"

    def digest(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(errors="replace"), "sha256").hex()[:16]


class Mentions:
    """Hides the names and home pages of one thread's commenters in its texts.

    `post` is what the corpus shows anyway. A word of it is taken for a name only after an @. Any other needs two of
    three signs: it is someone's whole name, it is capitalised or addressed, and no sentence has it in small letters.
    """

    def __init__(self, thread: Sequence[Comment], post: str, url: str, pseudonyms: Pseudonyms) -> None:
        people = [comment for comment in thread if not comment.is_pingback]
        names = {name: tuple(_WORD.findall(name.casefold())) for each in people if (name := each.author)}
        self._whole = {words: pseudonyms.of(name) for name, words in names.items() if 0 < len(words) <= _MOST_WORDS}
        self._whole |= {("".join(words),): alias for words, alias in self._whole.items() if len(words) > 1}
        self._parts: dict[str, str] = {}
        for words, alias in self._whole.items():
            for word in words if len(words) <= _PERSONS_WORDS else words[:1]:
                self._parts[word] = alias if self._parts.get(word, alias) == alias else _SOMEONE
        homes = (_PAGE.sub("", _bare(each.author_url)).rstrip("/") for each in people if each.author_url)
        self._homes, self._host = {*homes} - {*_folders(url)}, _bare(url).partition("/")[0]
        said = " ".join([block.text for comment in thread for block in comment.blocks])
        self._public = {*_WORD.findall(post.casefold()), *_ALSO_WORDS}
        self._ordinary = set(filter(str.islower, _AMID_TEXT.findall(said)))

    def hide(self, blocks: Sequence[Block], writer: str | None, is_reply: bool) -> list[Block]:
        hidden = []
        for place, block in enumerate(blocks, 1):
            finders: list[Finder] = [self._addresses, self._names, partial(self._placed, _HANDLE)]
            if is_reply and place == 1:  # any other comment greets the post's author, or everyone
                finders.append(partial(self._placed, _GREETED))
            if writer and place == len(blocks):
                finders += [partial(self._signature, writer), partial(self._placed, _SIGNED)]
            inlines = [each for each in block.inlines if not self._gives_away(each, block.text)]
            hidden.append(edit_block(replace(block, inlines=inlines), finders, spared=("code", "formula")))
        return hidden

    def _gives_away(self, inline: Inline, text: str) -> bool:
        """A link under a name would tell whose pseudonym that becomes."""
        anchor = text[inline.start : inline.end] if self._is_elsewhere(inline.target) else ""
        return self._is_personal(inline.target) or bool(self._names(anchor))

    def _is_personal(self, url: str) -> bool:
        """It lies at a commenter's home page, or spells a name, as a profile on a social network does."""
        if not self._homes.isdisjoint(_folders(url)):
            return True
        parts = {_SEPARATORS.sub("", part) for part in re.split("[/.?#=&]", _bare(url))} - self._public
        is_named = any(len(part) >= _LEAST_LETTERS and (part,) in self._whole for part in parts)
        return self._is_elsewhere(url) and bool(is_named or self._names(url))

    def _is_elsewhere(self, url: str) -> bool:
        return url.startswith(("http", "www.")) and _bare(url).partition("/")[0] != self._host

    def _signature(self, writer: str, text: str) -> list[Edit]:
        """Any part of the writer's own name among the last words, as in "Love, Annette x" by Dr Annette Roe."""
        own = tuple(_WORD.findall(writer.casefold()))
        closing = list(_WORD.finditer(text))[-_CLOSING_WORDS:] if own in self._whole else []
        names = (word for word in closing if word[0].istitle() and len(word[0]) >= _LEAST_LETTERS)
        return [(*word.span(), self._whole[own]) for word in names if word[0].casefold() in {*own} - {*_ALSO_WORDS}]

    def _addresses(self, text: str) -> list[Edit]:
        return [(*match.span(), "[address]") for match in _ADDRESS.finditer(text) if self._is_personal(match[0])]

    def _placed(self, place: re.Pattern[str], text: str) -> list[Edit]:
        """Names that nobody here signs with: nicknames, misspellings, and accounts elsewhere."""
        names = (match for match in place.finditer(text) if match[1].casefold() not in self._public)
        return [(*match.span(1), _SOMEONE) for match in names]

    def _names(self, text: str) -> list[Edit]:
        edits: list[Edit] = []
        for word in _WORD.finditer(text) if self._parts else ():
            is_free = not edits or word.start() >= edits[-1][1]
            if word[0].casefold() in self._parts and is_free and (edit := self._name_at(text, word)):
                edits.append(edit)
        return edits

    def _name_at(self, text: str, first: re.Match[str]) -> Edit | None:
        start, word = first.start(), first[0].casefold()
        is_called = _CALL.search(text, max(start - 3, 0), start) is not None
        run = [first]
        while len(run) < _MOST_WORDS and (after := _WORD.search(text, run[-1].end())):
            if after.start() - run[-1].end() > _LONGEST_GAP:
                break
            run.append(after)
        for count in range(len(run), 1, -1):
            alias = self._whole.get(tuple(each[0].casefold() for each in run[:count]))
            if alias and (is_called or not text[start : run[count - 1].end()].islower()):
                return start, run[count - 1].end(), alias
        is_whole, is_address = (word,) in self._whole, bool(_AFTER_ADDRESS.match(text, first.end()))
        if is_whole and start == 0 and text[first.end() : first.end() + 1] in (":", ","):
            is_called = True
        surname = _SURNAME.match(text, first.end())  # a stranger's makes it that person's name
        is_proper = first[0].istitle() and not (surname and surname[1].casefold() not in self._parts)
        is_small = first[0].islower() and not is_whole
        signs = is_whole + (is_address or is_proper) + (word not in self._ordinary) - is_small
        is_called &= is_whole or len(word) > 1
        is_name = signs >= 2 and len(word) >= _LEAST_LETTERS and word not in self._public
        return (start, first.end(), self._whole.get((word,), self._parts[word])) if is_called or is_name else None


def _bare(url: str) -> str:
    return url.lower().rpartition("://")[2].removeprefix("www.").rstrip("/")


def _folders(url: str) -> list[str]:
    """The address, and each that it lies under. So does blog.example.org under example.org."""
    parts = re.split(r"[?#]", bare := _bare(url))[0].split("/")[:_MOST_FOLDERS]
    return [bare, parts[0].partition(".")[2], *["/".join(parts[:count]) for count in range(1, len(parts) + 1)]]
