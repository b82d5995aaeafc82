import random

import pytest

from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document
from tests.web import prose

URL = "https://example.org/2020/03/tea/"
PEOPLE = ["Ann Lee", "bob77", "Carla"]
TEXTS = [["Good point.", "I tried it on 3 May 2019 and it worked."], ["Thanks!"], ["Where do you buy the leaves?"]]
FORM = """<div id="respond"><h3>Leave a Reply</h3><form><p>Your address stays private.</p><p>Name</p>
    <textarea></textarea></form></div>"""

# Each is one comment. The second answers the first, by lying in its {replies} or after it in an {indented} box.
THEMES = {
    "numbered, with a header": """<li id="comment-{n}"><article><footer><b class="fn">{link}</b> <span>says:</span>
        <div><a href="#comment-{n}"><time datetime="2020-03-{d}T09:05">March {d}</time></a></div></footer>{text}
        <div><a href="?replytocom={n}#respond">Reply</a></div></article><ol>{replies}</ol></li>""",
    "breaks only": """<li id="comment-{n}"><cite>{link}</cite> Says:<br><small><a href="#comment-{n}">March {d}th, 2020
        at 9:05 am</a></small>{text}<ul>{replies}</ul></li>""",
    "Blogger": """<li class="comment" id="c{n}000000000"><div class="comment-block"><div class="comment-header"><cite>
        {link}</cite><span><a href="?showComment=1#c{n}000000000">March {d}, 2020 at 9:05 AM</a></span></div>
        <p class="comment-content">{broken}</p><span><a href="javascript:;">Reply</a><a href="/delete">Delete</a></span>
        </div><div class="comment-replies"><span><a href="javascript:;">Replies</a></span><ol>{replies}</ol>
        </div></li>""",
    "Drupal": """<a id="comment-{n}"></a><div class="comment clearfix"><h3>
        <a href="/comment/{n}#comment-{n}">A subject</a>
        </h3><div class="submitted">Submitted by {link} (not verified) on Mon, 03/{d}/2020 - 09:05</div>
        <div class="content"><div class="field field-name-comment-body">{text}</div></div><ul class="links inline">
        <li class="comment-reply"><a href="/comment/reply/1/{n}">reply</a></li></ul></div>{indented}""",
    "schema.org": """<div itemscope itemtype="https://schema.org/Comment"><div itemprop="author">{link}</div>
        <div><time itemprop="dateCreated" datetime="2020-03-{d}T09:05">4 years ago</time></div>
        <div itemprop="text">{text}</div>{replies}</div>""",
    "microformats": """<div class="p-comment h-cite"><span class="p-author h-card">{link}</span>
        <div class="e-content">{text}</div><a class="u-url" href="https://far.example/{n}"><time class="dt-published"
        datetime="2020-03-{d}T09:05">Monday</time></a><div>{replies}</div></div>""",
    "LiveJournal": """<div id="ljcmt{n}" style="margin-left: {depth}0px"><table><tr><td>
        <span class="ljuser">{link}</span>
        </td></tr><tr><td>2020-03-{d} 09:05 am (<a href="?thread={n}#t{n}">link</a>)</td></tr></table><div>{text}</div>
        <div>(<a href="?replyto={n}">Reply</a>) (<a href="?thread={n}#t{n}">Thread</a>)</div></div>{replies}""",
    "no names in the markup": """<div class="x1"><div class="x2">{link}</div><div class="x3">{d} March 2020, 09:05</div>
        <div class="x4">{text}</div><div class="x5">{replies}</div></div>""",
    "a pointer to the parent": """<div id="comment-{n}"><div class="comment-header">{link} {pointer} |
        <a href="#comment-{n}">March {d}, 2020 9:05 AM</a></div><div class="comment-content">{text}</div>
        </div>{replies}""",
    "numbered terms": """<dt id="comment-{n}">{link} March {d}, 2020 at 9:05 am</dt>
        <dd><div>{text}</div><dl>{replies}</dl></dd>""",
    "flat, signed below": "{text}<p class='posted'>Posted by: {link} | March {d}, 2020 at 09:05 AM</p>{replies}",
    "flat, signed above": "<h4>{link} wrote on {d}.03.2020 at 09:05:</h4>{text}<hr>{replies}",
    "flat, in a list of terms": """<dt id="c{n}000000000">{link} said...</dt><dd>{text}</dd>
        <dd class="comment-timestamp">9:05 AM, March {d}, 2020</dd>{replies}""",
    "flat, signed within": """<div class="comments-body">{text}<span>Posted by: {link} at March {d}, 2020 09:05 AM
        </span></div>{replies}""",
    "a lead-in in pieces": """<li id="comment-{n}">Comment<small> by </small><cite>{link}</cite><br>
        <small>March {d}, 2020 at 9:05 am</small>{text}<ul>{replies}</ul></li>""",
    "a link in the time": """<li id="comment-{n}"><p class="comment-author">{link}</p><p class="comment-meta"><time
        datetime="2020-03-{d}T09:05"><a class="comment-time" href="#comment-{n}">Today</a></time></p>{text}
        <ul>{replies}</ul></li>""",
    "flat, in rows": """<table><tr><td><b>{link}</b><br>{d} March 2020 09:05</td><td>{text}</td></tr>
        </table>{replies}""",
}


def thread(theme, count=3):
    def one(place, replies=""):
        return THEMES[theme].format(
            n=101 + place,
            d=14 + place,
            depth=3 * (place == 1),
            link=f'<a href="https://home{place}.example/">{PEOPLE[place]}</a>' if place != 2 else PEOPLE[place],
            text="".join(f"<p>{line}</p>" for line in TEXTS[place]),
            broken="<br><br>".join(TEXTS[place]),
            replies=replies,
            indented=replies and f'<div class="indented">{replies}</div>',
            pointer='replied to <a href="#comment-101">comment from Ann Lee</a>' * (place == 1),
        )

    return one(0) if count == 1 else one(0, one(1)) + one(2)


def read(after, side="", inside=""):
    html = f"""<html lang="en"><title>Tea</title><body><div><h1>Tea</h1><p>Posted on March 13, 2020 by Eve</p>
        <div><p>{prose(1)}</p><p>{prose(2)}</p>{inside}</div>{after}</div><aside>{side}</aside>"""
    return read_page(Document(URL, html.encode())).content


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("box", ['<div id="comments">{}</div>', "{}"], ids=["in a named box", "under a heading"])
@pytest.mark.parametrize("theme", THEMES)
def test_each_comment_has_its_text_writer_date_and_parent(theme, box, count):
    content = read(box.format(f"<h2>{count} Comments</h2><div>{thread(theme, count)}</div>{FORM}"))

    assert [plain_text(each.blocks) for each in content.comments] == ["\n\n".join(text) for text in TEXTS[:count]]
    assert [each.author for each in content.comments] == PEOPLE[:count]
    assert [each.author_url for each in content.comments] == ["https://home0.example/", "https://home1.example/", None][
        :count
    ]
    assert [each.published for each in content.comments] == [f"2020-03-{day}T09:05:00" for day in (14, 15, 16)][:count]
    parents = [each.parent if not each.reply_to else int(each.reply_to) - 101 for each in content.comments]
    assert parents == [None, None if theme.startswith("flat") else 0, None][:count]
    assert content.comments_claimed == count
    assert "Good point" not in content.text


def test_pingbacks_the_authors_answers_and_nameless_writers_are_told_apart():
    def item(number, names, name, text):
        return f"""<li id="comment-{number}" class="{names}"><div class="comment-meta">{name} on May 1, 2020</div>
            <p>{text}</p></li>"""

    ping = '<li class="pingback"><p>Pingback: <a href="https://far.example/a">Teas | Far</a></p></li>'
    items = item(1, "bypostauthor", "E.", "Mine.") + item(2, "", "Anonymous", "Who?")
    removed = item(3, "", "Zed", "This comment has been removed by the author.")
    own, nameless, pingback = read(f'<ol class="commentlist">{items}{removed}{ping}</ol>').comments

    assert (own.by_author, nameless.by_author, nameless.author) == (True, False, None)
    assert (pingback.is_pingback, pingback.author_url, own.is_pingback) == (True, "https://far.example/a", False)


@pytest.mark.parametrize(
    "ping",
    [
        '<li class="pingback">{link} - {quote}</li>',
        """<li id="comment-9"><a href="https://faces.example/"><img alt="Get a face" src="a.png"></a><div>9</div>
            <p>Pingback by {link}</p><p class="info">May 1, 2020</p><p>{quote}</p></li>""",
    ],
    ids=["in one line", "under its number"],
)
def test_a_pingback_has_its_page_and_its_excerpt(ping):
    ping = ping.format(link='<a href="https://far.example/a">Teas | Far</a>', quote="[…] as Eve wrote")
    [found] = read(f'<h3>Pingbacks</h3><ol class="commentlist">{ping}</ol>').comments
    assert (found.is_pingback, found.author, plain_text(found.blocks)) == (True, "Teas | Far", "[…] as Eve wrote")


@pytest.mark.parametrize(("shown", "name"), [("Sun", "Sun"), ("1001", "1001"), ("http://a.example Ann", "Ann")])
def test_a_name_may_look_like_part_of_a_date_or_follow_an_address(shown, name):
    one = THEMES["numbered, with a header"].format(n=101, d=14, link=shown, text="<p>Thanks!</p>", replies="")
    assert [each.author for each in read(f'<ol id="comments">{one}</ol>').comments] == [name]


def test_comments_with_no_date_are_found_by_the_names_of_their_boxes():
    one = '<div><div class="comment-author">{}</div><div class="comment-body">{}</div></div>'
    items = one.format("Ann", "Good point.") + one.format("Bob", "비공개 덧글입니다.") + one.format("Carla", "Thanks!")
    content = read(f'<div id="comments">{items}<a href="comments">6 more comments...</a></div>')

    assert [(each.author, plain_text(each.blocks)) for each in content.comments] == [
        ("Ann", "Good point."),
        ("Carla", "Thanks!"),
    ]
    assert content.comments_claimed == 2 + 6


PING_ADDRESS = '<div>Ping: <span class="time">https://example.org/tb/77</span><br>Write about this post</div>'
RECENT = "".join(
    f"""<li><div class="author">Ann</div>
        <p>May {day}, 2020 9:05 am on <a href="/other-{day}/#comment-{day}">Coffee</a></p>
    <p>I said this elsewhere.</p></li>"""
    for day in (1, 2, 3)
)
TEASERS = "".join(
    f'<div><h4><a href="/other-{day}/">Coffee</a></h4><div>By Eve, May {day}, 2020</div><p>It is brown.</p></div>'
    for day in (1, 2, 3)
)


@pytest.mark.parametrize(
    "parts",
    [
        {"after": f'<div id="comments">{FORM}</div>'},
        {"after": "", "side": f'<h3>Recent comments</h3><ul id="recentcomments">{RECENT}</ul>'},
        {"after": f'<ul class="comments">{RECENT}</ul>'},
        {"after": f'<h3>Comments</h3><div id="disqus_thread"></div><div>{TEASERS}</div>'},
        {"after": "", "inside": "<h2>Discussion</h2><p>We met on 3 May 2019 at 10:30.</p><p>It rained.</p>"},
        {"after": f'<div id="cmt77"><div class="comment">{PING_ADDRESS}</div></div>'},
    ],
    ids=["a form", "a widget", "an unnamed widget", "other posts", "a section of the post", "a trackback address"],
)
def test_what_only_looks_like_comments_is_none(parts):
    assert read(**parts).comments == []


@pytest.mark.parametrize(
    ("html", "count"),
    [
        ('<h3 id="comments">One thought on “5 comments”</h3>', 1),
        ("<h3>Kommentare (12)</h3>", 12),
        ("<h3>3件のコメント</h3>", 3),
        ('<p><a href="#disqus_thread">1,204 comments</a></p>', 1204),
        (f'<p><a href="{URL}#respond">No comments</a></p>', 0),
        ('<script type="application/ld+json">{"@type": "BlogPosting", "commentCount": 7}</script>', 7),
        ('<p><a href="/other/#comments">4 comments</a></p>', None),
        ('<div id="comments"><h3>Laisser un commentaire</h3></div>', None),
    ],
)
def test_the_number_that_a_page_claims(html, count):
    assert read(html).comments_claimed == count


def test_shuffled_markup_gives_parents_that_come_first():
    chance = random.Random(0)
    pieces = [piece + ">" for theme in THEMES for piece in thread(theme).split(">")]
    for _ in range(100):
        start = chance.randrange(len(pieces))
        some = [piece for piece in pieces[start : start + 150] if chance.random() < 0.8]
        comments = read(f'<div id="comments">{"".join(some)}</div>').comments
        assert all(each.parent is None or each.parent < place for place, each in enumerate(comments))


@pytest.mark.parametrize("theme", ["breaks only", "flat, signed below"])
def test_a_long_thread_is_read_whole(theme):
    many = "".join(thread(theme, 1).replace("101", str(number)) for number in range(1000))
    assert len(read(f'<div id="comments"><div>{many}</div></div>').comments) == 1000
