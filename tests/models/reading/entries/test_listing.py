import pytest

from tests.models.samples import MENU, PROSE, post, read

TITLES = ["A walk in the woods", "Soup for a cold day", "Notes on an old bicycle"]
DAYS = [24, 17, 13]
WANTED = [(f"https://example.org/p/{day}x", title, f"2019-07-{day}") for title, day in zip(TITLES, DAYS, strict=True)]


def listed(template, around="{}", url="https://example.org/blog/", lang="en"):
    items = "".join(
        template.format(href=f"/p/{day}x", title=title, day=day, text=PROSE * 3)
        for title, day in zip(TITLES, DAYS, strict=True)
    )
    return read(MENU + around.format(items), "<title>Notes</title>", url, lang).content.listed


def summary(entries):
    return [(entry.url, entry.title, entry.published and entry.published[:10]) for entry in entries]


LAYOUTS = {
    "articles": (
        '<article><h2><a href="{href}">{title}</a></h2><time datetime="2019-07-{day}"></time>{text}</article>',
        "{}",
    ),
    "date at the foot": ('<div><h2><a href="{href}">{title}</a></h2>{text}<p>Posted on {day} July 2019</div>', "{}"),
    "flat, date below": ('<h2><a href="{href}">{title}</a></h2><p>July {day}, 2019</p>{text}', "<div>{}</div>"),
    "flat, date above": ('<h4>July {day}, 2019</h4><h2><a href="{href}">{title}</a></h2>{text}', "<div>{}</div>"),
    "title list": ('<li>2019-07-{day} » <a href="{href}">{title}</a>', "<ul>{}</ul>"),
    "list with tags": (
        '<li><a href="/tag/misc/">Miscellaneous</a> <a href="{href}">{title}</a> {day}.07.2019',
        "<ul>{}</ul>",
    ),
    "date in the link": ('<li><a href="{href}">2019-07-{day} - {title}</a>', "<ul>{}</ul>"),
    "year heading": ('<li><span>Jul {day}</span> <a href="{href}">{title}</a>', "<h2>2019</h2><ul>{}</ul>"),
    "definitions": ('<dt>{day} July 2019<dd><a href="{href}">{title}</a>', "<dl>{}</dl>"),
    "table": ('<tr><td>2019/7/{day}<td><a href="{href}">{title}</a>', "<table>{}</table>"),
    "cards": ('<a href="{href}"><div><h3>{title}</h3><p>2019年7月{day}日</p></div></a>', "<div>{}</div>"),
    "overlay links": ('<article><h2>{title}</h2><footer>{day} июля 2019</footer><a href="{href}"></a></article>', "{}"),
    "calendar leaf": (
        '<div class="date">{day}. Jul<br>2019</div><div><h2><a href="{href}">{title}</a></h2>{text}'
        '<p><a href="{href}#respond">Keine Kommentare</a></div>',
        "<div>{}</div>",
    ),
    "date heading above a plain title": (
        '<h2>July {day}, 2019</h2><h3>{title}</h3>{text}<p>Posted at <a href="{href}">9:41 PM</a>',
        "<div>{}</div>",
    ),
    "signed off": (
        '<p>July {day}, 2019<p><b>{title}</b>{text}<p>posted at <a href="{href}">9:41 PM</a>',
        "<table><td>{}</table>",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_entry_has_its_link_title_and_date(layout):
    assert summary(listed(*LAYOUTS[layout])) == WANTED


def test_a_date_header_holds_for_all_of_that_days_entries():
    entry = '<div class="post"><h3><a href="/{0}.html">{0}</a></h3>' + PROSE + "</div>"
    day = '<div class="date-outer"><h2 class="date-header">{}</h2><div>{}</div></div>'
    body = day.format("Friday, July 5, 2019", entry.format("Tea") + entry.format("Soup"))
    body += day.format("Thursday, July 4, 2019", entry.format("Bread"))
    entries = read(body, url="https://example.org/").content.listed
    assert [(each.title, each.published) for each in entries] == [
        ("Tea", "2019-07-05"), ("Soup", "2019-07-05"), ("Bread", "2019-07-04"),
    ]  # fmt: skip


def test_a_microblogs_entries_have_no_titles():
    entries = listed('<article>{text}<a href="{href}"><time>2019-07-{day}</time></a></article>')
    assert summary(entries) == [(url, None, date) for url, _, date in WANTED]


def test_a_tags_page_may_list_one_entry_with_no_date():
    body = '<h1>Tea</h1><article><h2><a href="/green-tea">Green tea</a></h2><p>It is green.</p></article>'
    entries = read(body, "<title>Tea</title>", "https://example.org/tag/tea/").content.listed
    assert summary(entries) == [("https://example.org/green-tea", "Green tea", None)]


def test_figures_that_could_be_either_day_give_no_date():
    body = "".join(f'<h2><a href="/p{day}">Walk {day}</a></h2><p>0{day}/04/2019</p>{PROSE}' for day in (1, 2, 3))
    assert [entry.published for entry in read(body, url="https://example.org/").content.listed] == [None] * 3


@pytest.mark.parametrize(
    ("text", "complete", "ending"),
    [
        ("{text}", True, "until late."),
        ('{text}<p><a href="{href}">Weiterlesen</a>', False, "until late."),
        ('{text}<p>And then we went home. <a href="{href}#more">Read more »</a>', False, "went home."),
        ("{text}<p>And then we […]", False, "[…]"),
        ("<p>One short summary of the post.", False, "of the post."),
    ],
)
def test_a_teaser_is_not_complete(text, complete, ending):
    entries = listed('<article><h2><a href="{href}">{title}</a></h2><p>July {day}, 2019</p>' + text + "</article>")
    assert [(entry.complete, entry.text.endswith(ending), "2019" in entry.text) for entry in entries] == [
        (complete, True, False)
    ] * 3


@pytest.mark.parametrize("layout", ["title list", "cards", "date at the foot"])
def test_a_post_does_not_list_its_related_posts(layout):
    template, around = LAYOUTS[layout]
    teasers = template.replace("{text}", "<p>A few words about that other post.</p>")
    assert listed(teasers, post(title="Notes") + around, "https://example.org/notes") == []


def test_a_posts_sections_are_not_entries():
    body = "<h1>A walk</h1><p>July 4, 2019</p>" + f'<h2><a href="https://shop.test/">Boots</a></h2>{PROSE}' * 4
    content = read(body).content
    assert (content.listed, content.published) == ([], "2019-07-04")


def test_a_blogs_motto_is_not_the_title_of_its_only_entry():
    banner = "<header><h1>Notes</h1><h2>All that happens in the valley</h2></header>"
    entry = f'<div><h2>July 24, 2019</h2><h3>{TITLES[0]}</h3>{PROSE * 3}<p>At <a href="/p/24x">9:41 PM</a></div>'
    assert summary(read(f"<div>{banner}{entry}</div>", url="https://example.org/").content.listed) == WANTED[:1]


def test_a_link_to_an_entrys_comments_is_not_its_title_in_any_language():
    template = '<div><p>July {day}, 2019<p><b>{title}</b>{text}<p><a href="{href}#comments">Nessun commento</a></div>'
    assert [entry.title for entry in listed(template)] == TITLES


def test_a_cut_makes_a_teaser_however_many_tags_follow_it():
    tags = "".join(f'<a rel="tag" href="/tag/{number}/">tag{number}</a> ' for number in range(15))
    template = '<div><h2><a href="{href}">{title}</a></h2><p>{day} July 2019{text}<p><a href="{href}#more-1">lagi</a>'
    assert [entry.complete for entry in listed(f"{template}<p>{tags}</div>")] == [False] * 3


@pytest.mark.parametrize(("heading", "fragment"), [("Recent Comments", ""), ("Lo que decís", "#comment-12")])
def test_recent_comments_in_an_unmarked_side_bar_are_neither_entries_nor_text(heading, fragment):
    entry = f'<div><p>24 July 2019<h2><a href="/p/24x">{TITLES[0]}</a></h2>{PROSE}</div>'
    said = "".join(
        f'<li>Teri on <a href="/2018/05/1{day}/soup/{fragment}">{TITLES[1]}</a>: I would love to try this at home...'
        for day in range(5)
    )
    body = f"<div>{entry}</div><div><h4>{heading}</h4><ul>{said}</ul></div>"
    content = read(body, url="https://example.org/2019/07/").content
    assert summary(content.listed) == WANTED[:1]
    assert "Teri" not in content.text


def test_recent_thoughts_are_a_blogs_posts():
    entries = listed('<li>2019-07-{day} <a href="{href}">{title}</a>', "<h2>Recent thoughts</h2><ul>{}</ul>")
    assert summary(entries) == WANTED


@pytest.mark.parametrize("heading", ["Last thoughts", "Recent comments"])
def test_a_section_of_a_post_is_no_list_of_recent_comments(heading):
    section = f'<h2>{heading}</h2><p>I would buy <a href="https://shop.test/">these boots</a> again, for all that.</p>'
    assert read(post(text=PROSE * 2 + section)).content.text.endswith("again, for all that.")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('Tell me in <a href="{href}#comments">the comments</a>', "Tell me in the comments"),
        ('Go to <a href="{href}#more-examples">the examples</a> for the rest.', "Go to the examples for the rest."),
    ],
)
def test_a_link_to_a_part_of_its_own_page_leaves_an_entry_whole(markup, text):
    head = '<article><h2><a href="{href}">{title}</a></h2><time datetime="2019-07-{day}"></time>'
    entries = listed(head + '<div class="entry-content">{text}<p>' + markup + "</div></article>")
    assert [(entry.text.endswith(text), entry.complete) for entry in entries] == [(True, True)] * 3
