import random
import time
import timeit

import pytest

from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.text import html_to_blocks, html_to_text
from tests.models.samples import post, read

CODE = "if a:\n    b"


def blocks(html):
    return html_to_blocks(html, "https://example.org/walk/")


def inlines(html):
    (block,) = blocks(html)
    return [(each.kind, block.text[each.start : each.end], each.target) for each in block.inlines]


def test_inlines_cover_their_words_and_links_are_absolute():
    assert inlines('<p>\n A <b> bold <a href="../x#y">link</a></b>,<br><i>on\ttwo<br>lines</i> <img src=a.png>') == [
        ("strong", "bold link", ""),
        ("link", "link", "https://example.org/x#y"),
        ("emphasis", "on two", ""),
        ("emphasis", "lines", ""),
        ("image", "", "https://example.org/walk/a.png"),
    ]


def test_inlines_cover_their_words_whatever_the_white_space():
    chance = random.Random(1)
    for _ in range(300):
        words = [f"w{number}" for number in range(6)]
        marked = chance.sample(words, 3)

        def gap():
            return chance.choice(["", " ", "\n  ", "&nbsp;", "<span> </span>", "<br>", "<i></i>"])

        html = "".join(gap() + (f"<b>{gap()}{word}{gap()}</b>" if word in marked else word) for word in words)
        found = [block.text[each.start : each.end] for block in blocks(html) for each in block.inlines]
        assert found == sorted(marked), html


def test_lists_and_quotations_nest():
    html = '<ol start="3"><li><p>a<p>b<ul><li>c</ul><li><blockquote>d</blockquote></ol>'
    kinds = [[nest.label or nest.kind for nest in block.nests] for block in blocks(html)]
    assert kinds == [["3"], ["3"], ["3", "item"], ["4", "quotation"]]
    assert html_to_text(html) == "3. a\n\nb\n  - c\n4. d"


def test_two_breaks_end_a_paragraph():
    assert [block.text for block in blocks("a<br>b<br> <br>c<div>d</div>")] == ["a\nb", "c", "d"]


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><th><th>A<th>B<tr><td>x<td><td>1<tr><td>y<td>2<td>", "\tA\tB\nx\t\t1\ny\t2\t"),
        ("<tr><td colspan=2>x<td>1<tr><td>a<td>b<td><p>c<p>d", "x\t\t1\na\tb\tc d"),
        ("<tr><td rowspan=2>x<td>1<tr><td>2<tr><td>y<td>3", "x\t1\n\t2\ny\t3"),
    ],
)
def test_a_tables_values_stay_in_their_columns(rows, text):
    assert [(block.kind, block.text) for block in blocks(f"<table>{rows}</table>")] == [("table", text)]


def test_a_table_that_lays_out_a_text_is_no_table():
    kinds = [block.kind for block in blocks("<table><tr><td><h2>a</h2><ul><li>b</ul><td>c</table>")]
    assert kinds == ["heading", "paragraph", "paragraph"]


@pytest.mark.parametrize(
    "html",
    [
        f'<pre><code class="hljs language-python">{CODE}</code></pre>',
        '<pre data-lang="python"><i style="user-select:none">1</i>if a:\n<span class="linenos">2</span>    b</pre>',
        f'<div class="highlight python"><table><tr><td><pre>9\n10</pre><td><pre>{CODE}</pre></table></div>',
        '<pre class="brush: python;"><ol><li>if a:</li><li>&nbsp;   b</li></ol></pre>',
        '<pre class="lang-python"><code><span class="line">if a:</span><span class="line">    b</span></code></pre>',
        f'<div><code class="language-python" style="white-space: pre-wrap">{CODE}</code></div>',
    ],
)
def test_code_has_its_language_and_no_line_numbers(html):
    assert [(block.kind, block.detail, block.text) for block in blocks(html)] == [("code", "python", CODE)]


def test_numbers_that_are_code_stay():
    assert html_to_text("<pre>1\n2\n3</pre>") == "1\n2\n3"


@pytest.mark.parametrize(
    "formula",
    [
        '<span class="katex"><math><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></math>x2</span>',
        '<math alttext="x^2"><msup><mi>x</mi><mn>2</mn></msup></math>',
        '<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>',
        '<img src="https://s0.wp.com/latex.php?latex=x%5E2" alt="x^2">',
    ],
)
def test_a_formula_is_its_tex(formula):
    assert inlines(f"<p>So {formula} grows.") == [("formula", "x^2", "")]
    assert html_to_text(f"<p>So {formula} grows.") == "So x^2 grows."
    assert [block.kind for block in blocks(f"<p>{formula}")] == ["formula"]


def test_emoji_and_editors_tags_stay_in_their_sentence():
    assert (
        html_to_text('<p>At <st1:city>York</st1:city> <img alt="🎉" src=a.png> at <g>last</g>') == "At York 🎉 at last"
    )


def test_a_footnote_is_tied_to_its_reference():
    html = '<p>Soup<sup><a href="#n">1</a></sup> <a href="#top">up</a>'
    html += '<ol class="footnotes"><li id="n">Leek <a href="#r">↩</a>'
    text, note = blocks(html)
    assert [(each.kind, each.target) for each in text.inlines] == [("note", "1")]
    assert (note.text, note.nests[0].kind, note.nests[0].label) == ("Leek", "note", "1")


def test_pictures_and_rules_keep_their_place_in_a_post():
    text = '<a href="big.jpg"><img src="data:," data-src="a.jpg" alt="Oak"></a><p>One.</p>'
    text += '<hr><img src="b.gif" width=1>Two.<hr>'
    body = [block for block in read(post(text=text) + '<img src="c.png">').content.blocks if block.is_body]
    assert [(block.kind, [each.target[20:] for each in block.inlines]) for block in body] == [
        ("paragraph", ["big.jpg", "a.jpg"]), ("paragraph", []), ("rule", []), ("paragraph", []),
    ]  # fmt: skip
    assert plain_text(body) == "One.\n\nTwo."


@pytest.mark.parametrize(
    "piece",
    ["<b>a line of a very long poem</b><br>", "<div hidden><p>Comments</p></div>", "<table><tr><td>a<td>b</table>"],
)
def test_time_grows_with_the_length_of_a_post(piece):
    def seconds(count):
        return min(timeit.repeat(lambda: read(post(text=piece * count)), timer=time.process_time, number=1, repeat=2))

    assert seconds(12_000) < 30 * max(seconds(1_200), 0.01)


def test_the_class_after_a_highlighters_names_the_language():
    assert blocks('<figure class="fancy highlight ruby"><pre>a</pre></figure>')[0].detail == "ruby"


@pytest.mark.parametrize(("generator", "level"), [("Nikola (getnikola.com)", "2"), ("Hugo", "3")])
def test_headings_have_the_levels_that_their_author_gave_them(generator, level):
    assert blocks(f'<meta name="generator" content="{generator}"><h3>Rye</h3>')[0].detail == level
