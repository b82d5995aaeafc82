import calendar
import random

import pytest
from msgspec.structs import replace

from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.templates.template import Template
from blogtrawl.models.reading.text import html_to_text
from blogtrawl.storage.records import Block, Entry
from tests.models.samples import read

WORDS = "oak river stone bread cloud lamp field wool harbour pear candle moss kettle ridge swallow ember".split()  # noqa: SIM905
MONTHS = ["March", "May", "July", "October"]
LICENCE = "<p>You may copy and share this text as you like, so long as you name its author and link back to it.</p>"


def sentence(seed, length=16):
    return " ".join(random.Random(str(seed)).choices(WORDS, k=length)).capitalize() + "."


def prose(number):
    return "".join(f"<p>{sentence((number, part))}</p>" for part in range(5))


def page(number, text, beside=""):
    title = sentence(number, 3)[:-1]
    html = f'<div class="w"><h1>{title}</h1><div class="t">{text}</div>{beside}</div>'
    return read(html, f"<title>{title}</title>", f"https://example.org/post-{number}/").content


def texts(pages, items=None):
    template = Template(list(zip(pages, items or [None] * len(pages), strict=True)))
    return [template.read_post(each).text for each in pages]


def teasers(number):
    return "".join(
        f'<div><h4><a href="/post-{other}/">{sentence(other, 3)}</a></h4><div>{sentence((other, 0))}</div></div>'
        for other in (number + 1, number + 2)
    )


AROUND = {
    "licence": lambda n, text: text + LICENCE,
    "frame": lambda n, text: (
        f"{text}<p>We put this piece up on {n + 1} {MONTHS[n % 4]} 2019 and keep it with "
        f'<a href="/c/{n}">{WORDS[n]}</a>. You can follow the answers to it by mail.</p>'
    ),
    "length": lambda n, text: f"<p>Length: {n * 37} words</p>{text}",
    "dateline": lambda n, text: (
        f'<p>{calendar.month_name[n + 1]} {n + 1}, 2019 - Kept under: <a href="/c/{n}">{WORDS[n]}</a>.</p>{text}'
    ),
    "citation": lambda n, text: (
        f'{text}<div class="c"><h2>Cite it</h2><p>Lee, Ann ({2000 + n}). {sentence(n, 3)[:-1]}. Wood Notes.</p>'
        f"<pre>@online{{lee{n},\n  author = {{Lee, Ann}},\n  year = {{{2000 + n}}}\n}}</pre></div>"
    ),
    "teasers": lambda n, text: f"{text}<h3>Lisää samasta</h3>{teasers(n)}",
    "next": lambda n, text: f'{text}<div><a href="/post-{n + 1}/">{sentence(n + 1, 3)}</a></div>',
    "amid": lambda n, text: text.replace("</p>", f'</p><div class="b"><h3>Join us</h3>{LICENCE}</div>', 1),
}


@pytest.mark.parametrize("kind", AROUND)
def test_what_recurs_around_the_posts_is_taken_off(kind):
    found = texts([page(number, AROUND[kind](number, prose(number))) for number in range(8)])
    assert found == [html_to_text(prose(number)) for number in range(8)]


OWN = {
    "refrain": lambda n, text: text + LICENCE * (n < 4),
    "code": lambda n, text: f"<pre>import os</pre>{text}<pre>print({WORDS[n]})</pre><pre>make install</pre>",
    "headings": lambda n, text: f"<h2>Introduction</h2>{text}<h2>Conclusion</h2><p>{sentence(-n)}</p>",
    "labels": lambda n, text: f"<p><b>You need:</b></p>{text}<p>Method</p><p>{sentence(-n)}</p>",
    "references": lambda n, text: f'{text}<h2>Sources</h2><ul><li><a href="https://s{n}.example/">{WORDS[n]}</a></ul>',
    "greeting": lambda n, text: "<p>Hello again,</p>" * (n < 6) + text,
    "log": lambda n, text: f"<p>I ran {n + 3} miles along the canal this morning.</p>",
}


@pytest.mark.parametrize("kind", OWN)
def test_what_authors_repeat_stays(kind):
    written = [OWN[kind](number, prose(number)) for number in range(10)]
    assert texts([page(number, text) for number, text in enumerate(written)]) == list(map(html_to_text, written))


def test_the_clear_pages_show_where_a_hard_one_has_its_body():
    remark = f'<div class="r"><p>{sentence(1, 40)}</p></div>'
    hard = page(9, "<p>Off to the hills</p>", remark)
    clear = [page(number, prose(number) * 3, f'<div class="r"><p>{sentence(-number)}</p></div>') for number in range(4)]
    assert hard.text != "Off to the hills"
    assert texts([*clear, hard])[-1] == "Off to the hills"


def test_a_feed_shows_where_the_body_ends_also_for_posts_that_it_lacks():
    pages = [page(number, f'{prose(number)}<div class="q"><p>{sentence(-number, 30)}</p></div>') for number in range(4)]
    items = [Entry(None, None, None, html_to_text(prose(number)), True) for number in range(2)]
    wanted = [html_to_text(prose(number)) for number in range(4)]
    assert texts(pages) != wanted
    assert texts(pages, [*items, None, None]) == wanted


def test_a_feed_of_openings_cuts_nothing():
    pages = [page(number, f"{prose(number)}<ul><li>{sentence(-number)}</ul>") for number in range(4)]
    items = [Entry(None, None, None, sentence((number, 0)), True) for number in range(4)]
    assert texts(pages, items) == [each.text for each in pages]


def test_a_sign_off_that_the_feed_has_is_the_authors():
    written = [f"{prose(number)}<p>Until next week, Ann</p>" for number in range(5)]
    items = [Entry(None, None, None, html_to_text(text), True) for text in written]
    assert texts([page(number, text) for number, text in enumerate(written)], items) == [item.text for item in items]


def test_copies_of_one_post_teach_nothing():
    assert texts([page(1, prose(1))] * 5) == [html_to_text(prose(1))] * 5


def test_a_page_that_lists_entries_is_read_as_a_post_without_them():
    cards = "".join(
        f'<article><h2><a href="/post-{n}/">{sentence(n, 4)}</a></h2><time>{n + 1} May 2019</time>{prose(n)}</article>'
        for n in range(4)
    )
    content = read(f"<div><h1>Notes</h1><p>{sentence(7, 8)}</p></div>{cards}", url="https://example.org/").content
    assert len(content.listed) == 4
    assert Template().read_post(content).text == sentence(7, 8)


def test_a_footer_that_only_some_posts_took_in_is_cut_from_them():
    def with_footer(number):
        post = page(number, prose(number))
        footer = Block("Visit our shop at 4 Mill Lane", path=1, is_body=number % 3 == 0)
        return replace(post, blocks=[*post.blocks, footer])

    pages = [with_footer(number) for number in range(7)]
    assert texts(pages) == [html_to_text(prose(number)) for number in range(7)]
    template = Template([(each, None) for each in pages])
    assert not any(template.read_post(each).blocks[-1].is_body for each in pages)


def test_posts_that_are_only_a_picture_do_not_take_a_side_bar_for_their_text():
    side = (
        f'<div class="sb"><div class="notes">{"".join(f"<div>{sentence(n, 30)}</div>" for n in range(3))}</div></div>'
    )
    strips = [
        read(f'<div class="cn"><h2>Strip {n}</h2><img src="/{n}.png"></div>{side}', f"<title>Strip {n}</title>").content
        for n in range(4)
    ]
    posts = [page(n, prose(n)) for n in range(4)]
    assert all(sentence(0, 30) in each.text for each in strips)

    assert texts(strips + posts) == [""] * 4 + [each.text for each in posts]


def test_posts_with_the_same_words_keep_them_where_the_other_posts_have_their_text():
    pages = [page(n, prose("meeting" if n < 3 else n)) for n in range(9)]

    assert texts(pages) == [each.text for each in pages]


@pytest.mark.parametrize("copies", [1, 4])
def test_a_side_bar_that_short_posts_take_in_is_cut_though_no_other_post_shows_its_end(copies):
    def blocks(number, is_short):
        own = [Block(text=sentence((number, part), 40), path=1) for part in range(3)]
        archive = Block(text="Archive", path=2, is_body=is_short)
        asides = [Block(text=sentence(("aside", part)), path=3 + part) for part in range(20)]
        return [own[0], archive, *own[1:]] if number == 0 else [*own, archive, *asides * is_short]

    numbers = [0] * copies + list(range(1, 30))
    bodies = {number: blocks(number, number < 7) for number in numbers}
    pages = [replace(page(number, ""), blocks=bodies[number], text=plain_text(bodies[number])) for number in numbers]
    found = dict(zip(numbers, texts(pages), strict=True))
    assert found[1].split("\n\n") == [sentence((1, part), 40) for part in range(3)]
    assert found[0].endswith(sentence((0, 2), 40))


def test_a_stock_page_at_the_addresses_of_several_days_is_no_post():
    notice = '<div class="n"><h1>Log in</h1><div class="m"><p>Please log into your account to go on.</p></div></div>'
    stock = [read(notice, url=f"https://example.org/2019/07/1{n}/tea/").content for n in range(3)]
    posts = [page(n, prose(n)) for n in range(5)]

    assert texts(stock + posts) == [""] * 3 + [each.text for each in posts]


def test_a_title_that_only_the_blog_shows_to_be_one_leaves_the_text():
    html = '<h1>Wood Notes</h1><div><h3 class="title">{}</h3>{}</div>'
    titles = [sentence(n, 3)[:-1] for n in range(6)]
    pages = [read(html.format(titles[n], prose(n)), "<title>Wood Notes</title>").content for n in range(6)]
    assert pages[0].text.startswith(titles[0])

    assert texts(pages) == [html_to_text(prose(n)) for n in range(6)]


@pytest.mark.parametrize("opening", ["<p>{title}</p>", "<p>I wrote this for my mother.</p><p>{title}</p>{prose}"])
def test_a_title_from_the_feed_takes_no_text_from_a_note_or_an_introduction(opening):
    titles = [sentence(n, 9)[:-1] for n in range(6)]
    bodies = [opening.format(title=titles[0], prose=prose(0)), *map(prose, range(1, 6))]
    html = '<header><h1><a href="/">Wood Notes</a></h1></header><article><div class="entry-content">{}</div></article>'
    pages = [read(html.format(body), "<title>Wood Notes</title>").content for body in bodies]
    items = [Entry(None, title, None, each.text, True) for title, each in zip(titles, pages, strict=True)]

    found = Template(list(zip(pages, items, strict=True))).read_post(pages[0], items[0])
    assert (found.title, found.text) == (titles[0], html_to_text(bodies[0]))
