import random
import time
from itertools import count

import pytest
from markdown_it import MarkdownIt

from benchmarks.parsed_markdown import PARSER, parse
from blogtrawl.models.reading.blocks.markdown import markdown
from blogtrawl.models.reading.text import html_to_blocks
from blogtrawl.storage.records import Block, Inline, Nest


def written(html):
    return markdown(html_to_blocks(html, "https://ann.org/"))


@pytest.mark.parametrize(
    "text",
    [
        "It cost $5 (or 3 * 2), said R&D [sic] - see snake_case_name, C# and a < b > c!",
        "From ~5 to ~10 in C:\\Users, 1.5 times | more*",
        "#hashtag",
    ],
)
def test_ordinary_prose_has_no_backslash_added(text):
    assert markdown([Block(text)]) == text


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h2>Rye #</h2><p>a<br>- b</p><hr><p>c</p>", "## Rye \\#\n\na  \n\\- b\n\n***\n\nc"),
        ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
        ("<ol><li>a</ol><ol><li>b</ol>", "1. a\n\n1) b"),
        ("<blockquote><p>a</p><p>b</p></blockquote>", "> a\n>\n> b"),
        ('<pre><code class="language-md">```\n&lt;b></code></pre>', "````md\n```\n<b>\n````"),
        ("<table><tr><td>a|b<td><tr><td><td>c</table>", "|  |  |\n| --- | --- |\n| a\\|b |  |\n|  | c |"),
        ("<p>&lt;script> &amp;amp; *a* [b](c)</p>", "\\<script> \\&amp; \\*a\\* [b]\\(c)"),
        ("<p><b>注意：</b>这是 un<i>believ</i>able</p>", "**注意**：这是 un*believ*able"),
        ("<p><b>a</b><b>b</b> <i>c <b>d</b></i></p>", "**ab** *c **d***"),
        (
            '<p>a <img src="/i" alt="b"> c <a href="/d">[1]</a></p>',
            "a ![b](https://ann.org/i) c [[1]](https://ann.org/d)",
        ),
        ('<p>a<a href="#fn1">1</a></p><hr><ol><li id="fn1">b</ol>', "a[^1]\n\n[^1]: b"),
        ('<p>Look!<a href="/a_(b)">c</a></p>', "Look\\![c](https://ann.org/a_(b))"),
        ('<p><a href="https://ann.org/a">https://ann.org/a</a></p>', "<https://ann.org/a>"),
        (
            r"<p>Let \(a_1 * b_2\) and $x^2$ be $$c_1$$, for $5 or $6</p>",
            r"Let $a_1 * b_2$ and $x^2$ be $$c_1$$, for \$5 or \$6",
        ),
        (r"<p>\[ a_1 \\[2pt] b \]</p><p>$$c$$</p>", "$$\na_1 \\\\[2pt] b\n$$\n\n$$\nc\n$$"),
    ],
)
def test_markup_is_written_as_people_write_it(html, expected):
    assert written(html) == expected


@pytest.mark.parametrize("target", ["javascript:alert(1)", "data:text/html,x", "tel:123", "/relative"])
def test_only_web_and_mail_addresses_are_targets(target):
    assert markdown([Block("a", inlines=[Inline("link", 0, 1, target), Inline("image", 1, 1, target)])]) == "a"


def test_footnotes_lose_no_words():
    inlines = [Inline("note", 1, 4, "1"), Inline("note", 5, 14, "1"), Inline("note", 14, 15, "9")]
    notes = [Block(text, nests=[Nest("note", number, str(number))]) for number, text in ((1, "b"), (1, "c"), (2, "d"))]
    assert (
        markdown([Block("a[1] this note9", inlines=inlines), *notes])
        == "a[^1] this note[^1]9\n\n[^1]: b\n\n    c\n\n2. d"
    )


def test_a_text_without_blocks_keeps_its_paragraphs_and_items():
    assert markdown([], "<b> a\nb\n\n- c\n- d") == "\\<b> a  \nb\n\n- c\n- d"


@pytest.mark.parametrize(
    "unit", ["*", "_", "a_", " ", "[", "\\(", "\\[a", "$a", "<a", "&a", "-", "#", "\\begin{align}", "\n "]
)
def test_time_grows_with_the_text(unit):
    text = "[" + unit * (20_000 // len(unit)) + "x"
    started = time.process_time()
    markdown([Block(text), Block(text[1:]), Block(text, "heading", "1"), Block(text, "formula")])
    assert time.process_time() - started < 0.5


SIGNS = [
    *'*_~`$\\[]()<>!#&|-+=:.^"',
    "**",
    "~~",
    "```",
    "1.",
    "<b>",
    "&amp;",
    "](",
    "]:",
    "[^1]",
    "<a@b.c>",
    "---",
    "。",
]
WORDS = ["a", "word", "語", "1", " ", " ", " "]
STYLES = {"emphasis", "strong", "struck"}
OBJECT = "\ufffc"


class Maker:
    """Makes random blocks, and beside them the characters and marks that a parser should find."""

    def __init__(self, seed, signs):
        self.random = random.Random(seed)
        self.atoms = WORDS * 3 + signs
        self.serials = count()

    def words(self):
        return " ".join("".join(self.random.choices(self.atoms, k=self.random.randint(1, 4))).split()) or "a"

    def spans(self, block, expected, marks, breaks):
        for _ in range(self.random.randint(1, 3)):
            kind = self.random.choice(["text"] * 6 + [*sorted(STYLES), "link", "code", "formula", "image", "note"])
            if kind in ("link", "note") and any(mark[0] == "link" for mark in marks):
                kind = "text"
            if kind in ("code", "formula") and expected and kind in expected[-1][1]:
                kind = "text"  # they would be joined
            inline, text, own = Inline(kind, len(block.text), len(block.text)), self.words(), {kind}
            if kind in ("link", "image"):
                inline.target = "https://ann.org/" + self.words() + "/"
                own = {(kind, PARSER.normalizeLink(inline.target), *[text] * (kind == "image"))}
            block.inlines += [inline] * (kind != "text")
            if kind in (*STYLES, "link"):
                self.spans(block, expected, marks | own, breaks)
            elif kind == "image":
                inline.label = text
                expected.append((OBJECT, marks | own))
            elif kind == "note":
                inline.target, block.text = "1", block.text + "1"
                expected.append((OBJECT, marks | {("note", "1")}))
            else:
                text = {"formula": "x_1^*", "code": text.replace("]:", "]")}.get(kind, text)
                text += self.random.choice(["", "", " ", "\n" * breaks]) * (kind == "text" and not marks - STYLES)
                block.text += text
                expected += [(character, marks | own - {"text"}) for character in text]
            inline.end = len(block.text)
            if kind == "image":  # blocks cannot say on which side of a link's end it stands
                block.text += (after := self.random.choice("a."))
                expected.append((after, marks))

    def block(self, nests):
        kind = self.random.choice(["paragraph"] * 4 + ["heading", "code", "table", "rule"])
        block, expected = Block("", kind, {"heading": "2", "code": "c++", "table": "head"}.get(kind, ""), [], nests), []
        if kind == "code":
            block.text = f"{self.words()}\n\n\t {self.words()}"
            expected = [(character, set()) for character in block.text]
        elif kind == "table":
            for end in "\t\n\t\n":
                if self.random.random() < 0.7:
                    self.spans(block, expected, set(), False)
                block.text += end
                expected += [("\t", set()), ("\n", set())][: 1 + (end == "\n")]
            block.text = block.text[:-1]
        elif kind != "rule":
            self.spans(block, expected, set(), kind == "paragraph")
        return block, expected

    def document(self):
        nests, made = [], []
        for _ in range(self.random.randint(1, 4)):
            nests = nests[: self.random.randint(0, len(nests))]
            for _ in range(self.random.choice([0, 0, 1, 1, 2])):
                kind, label = self.random.choice([("quotation", ""), ("item", ""), ("item", "1"), ("item", "2")])
                nests = [*nests, Nest(kind, next(self.serials), label)]
            made.append(self.block(nests))
        reference = Block("1", inlines=[Inline("note", 0, 1, "1")]), [(OBJECT, {("note", "1")})]
        note = Block("a", nests=[Nest("note", next(self.serials), "1")]), [("a", set())]
        return [*made, reference, note]


def visible(characters):
    """Without the spaces, and the empty lines, that Markdown cannot hold."""
    return [(character, marks) for character, marks in characters if character != " "]


def check(seed, signs):
    made = Maker(seed, signs).document()
    text = markdown([block for block, _ in made])
    parsed = parse(text)
    assert len(parsed) == len(made), text
    for (block, expected), found in zip(made, parsed, strict=True):
        assert (found.kind, found.detail) == (block.kind, block.detail.replace("head", "")), text
        assert list(found.nests) == [(nest.kind, nest.serial, nest.label) for nest in block.nests], text
        wanted, got = visible(expected), visible(found.content)
        if block.kind == "paragraph" and wanted[-1][0] == "\n":
            wanted.pop()
        assert [(each, marks - STYLES) for each, marks in got] == [(each, marks - STYLES) for each, marks in wanted], (
            text
        )
        # A style may be lost where CommonMark has no way to spell it, but none may spread.
        assert all(own <= marks or each == OBJECT for (each, own), (_, marks) in zip(got, wanted, strict=True)), text


@pytest.mark.parametrize("left_out", ["$", "\\"])
def test_random_blocks_are_parsed_back(left_out):
    """Dollars with backslashes, and backslashes with brackets, make TeX, which is not meant to stay text."""
    signs = [sign for sign in SIGNS if sign != left_out and (left_out == "\\" or sign not in "([")]
    for seed in range(300):
        check(seed, signs)


def test_no_text_or_formula_becomes_html_for_a_parser_that_knows_no_formulas():
    parser, maker = MarkdownIt("commonmark"), Maker(1, [*SIGNS, "<script>", "<a b", "[a](b)", "$$", "\n", "~~~", "\\("])
    for _ in range(500):
        tex, prose, code = (maker.words() + maker.random.choice(" \n") + maker.words() for _ in range(3))
        inlines = [Inline("formula", 0, len(tex)), Inline("code", len(tex + prose), len(tex + prose + code))]
        text = markdown([Block(tex, "formula"), Block(tex + prose + code, inlines=inlines), Block(code, "code")])
        kinds = {each.type for token in parser.parse(text) for each in [token, *(token.children or ())]}
        assert not kinds & {"html_block", "html_inline", "image"}, text
