import pytest

from tests.models.samples import MENU, PROSE, read

STORY = read(PROSE).content.text
OTHER = "<p>Somebody else wrote this long remark, which has nothing at all to do with the post beside it.</p>"


@pytest.mark.parametrize(
    "around",
    [
        f"<aside>{OTHER * 9}</aside>",
        f'<div id="comments">{OTHER * 30}</div>',
        f'<div class="relatedPosts">{OTHER}</div><footer>{OTHER}</footer>',
        f'<div style="display:none">{OTHER}</div>',
        f"<form>{OTHER}</form>",
    ],
    ids=["side", "comments", "related", "hidden", "form"],
)
def test_a_post_is_cut_from_what_surrounds_it(around):
    assert read(f'{MENU}<div><h1>A walk</h1><p class="byline">By Ann</p>{PROSE}</div>{around}').content.text == STORY


@pytest.mark.parametrize("names", ["content-sidebar-wrap", "has-sidebar", "post hentry cuisine-popular", "tag-social"])
def test_a_misleading_name_does_not_hide_the_post(names):
    assert read(f'<div class="{names}"><h1>A walk</h1>{PROSE}</div><footer>{OTHER}</footer>').content.text == STORY


def test_unmarked_comments_are_cut_at_their_heading():
    assert read(f"<h1>A walk</h1>{PROSE}<h3>2 comments</h3>{OTHER * 2}").content.text == STORY


def test_a_heading_after_the_comments_is_no_part_of_the_post():
    rest = '<div class="comments"><h2>Talk</h2><p>Closed</p></div><div><h3>Latest four notes</h3></div>'
    assert read(f'<h1>A walk</h1><div class="post_content">{PROSE}{rest}</div>').content.text == STORY


def test_a_post_in_several_boxes_is_whole_and_a_copy_for_small_screens_is_not_repeated():
    part = '<div class="rich-text">{}</div>'.format
    assert read(f"<div>{part(PROSE)}{part(OTHER * 2)}</div>").content.text.count("\n\n") == 5
    assert read(f"<div>{part(PROSE)}{part(PROSE)}</div>").content.text == STORY


def test_each_line_has_its_place():
    reading = read(f'<nav>Home</nav><main>{OTHER * 2}</main><aside>Tags</aside><ol class="commentlist"><li>Hi</ol>')
    assert reading.places == ["navigation", "main", "main", "side", "comments"]


def test_the_language_is_that_of_the_prose_and_not_of_the_code_or_the_markup():
    prose = "<p>Heute zeige ich euch, wie man eine Datei öffnet und danach wieder sauber schließt.</p>"
    code = "<pre>" + "open the file and then read all of the lines\n" * 30 + "</pre>"
    assert read(prose + code, lang="en").content.lang == "de"


LINKS = "".join(f'<li><a href="https://site{n}.example/">A piece worth reading, number {n}</a></li>' for n in range(5))
LAST = "<p>That was all that we did on that day, and on the next one it rained.</p>"


@pytest.mark.parametrize("names", ["entry-content", "x7"])
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"<p>Hi all,</p>{PROSE}<p>Ann</p>", ["Hi all,\n\nWe", "late.\n\nAnn"]),
        (f"{PROSE}<h2>Links</h2><ul>{LINKS}</ul>", ["number 4"]),
        (f"{PROSE}<figure><img src=a.png><figcaption>The old oak</figcaption></figure>", ["The old oak"]),
        (f'{PROSE}<footer class="footnotes"><ol><li id="fn:1">Leek, in fact.</ol></footer>', ["1. Leek, in fact."]),
        (f'{PROSE}<div id="social-life"><h2>Social life</h2>{LAST}</div>', ["Social life", "it rained"]),
        (f"<h2>Soup</h2>{PROSE}<h2>Comments</h2>{LAST}", ["Comments", "it rained"]),
        (f'{PROSE}<div class="spoiler" style="display:none">{LAST}</div>{PROSE}', ["it rained"]),
        (
            f'{PROSE}<div class="with-menu toolbar"><pre>ls</pre><div class="toolbar">Copy</div></div>{PROSE}',
            ["ls\n\nWe"],
        ),
        (f"{PROSE}<aside>{LAST}</aside>{PROSE}", ["it rained"]),
        (f"{PROSE}<blockquote>Walk on.<footer>A sign</footer></blockquote>", ["A sign"]),
        (f"{PROSE * 3}</div>{LAST}<div>", ["it rained"]),
        ("<p>Oak<br>and ash</p><p>Elm<br>and thorn</p>", ["Oak\nand ash\n\nElm\nand thorn"]),
    ],
    ids="greeting links caption notes section heading panel code aside source stray-end poem".split(),  # noqa: SIM905
)
def test_all_that_is_in_the_box_is_the_authors(names, text, kept):
    page = f'{MENU}<article><h1>A walk</h1><p class="meta">By Ann</p><div class="{names}">{text}</div></article>'
    found = read(page).content.text
    assert [snippet for snippet in kept if snippet not in found] == []
    assert "By Ann" not in found


@pytest.mark.parametrize(
    "furniture",
    [
        '<div class="sharedaddy"><h3>Share this:</h3><a href="https://a.example/">Post it</a></div>',
        f'<div class="toc"><ul>{LINKS}</ul></div>',
        '<h3>Related posts</h3><ul><li><a href="/hills/">Another walk, in the hills</a></li></ul>',
        '<p class="postmetadata">This was written on 4 July and filed with the other walks of that year.</p>',
        f'<div hidden>{PROSE}</div><p class="sr-only">Skip this long stretch of text, which no one can see.</p>',
    ],
    ids=["sharing", "contents", "related", "byline", "copy"],
)
def test_furniture_in_the_box_is_not(furniture):
    assert read(f'<h1>A walk</h1><div class="entry-content">{PROSE}{furniture}</div>').content.text == STORY


def test_a_lead_belongs_to_the_post_and_a_subtitle_to_its_title():
    head = "<header><h1>A walk</h1><p>A few words on why we went, and on what we saw there.</p></header>"
    text = read(f'{head}<div class="intro">{LAST}</div><div class="post-body">{PROSE}</div>').content.text
    assert text == f"{read(LAST).content.text}\n\n{STORY}"


def test_a_short_section_is_kept_beside_a_long_one():
    sections = f'<div class="part"><h2>Before</h2><pre>ls</pre></div><div class="part"><h2>After</h2>{PROSE * 4}</div>'
    assert read(f"<div><h1>A walk</h1>{sections}</div>").content.text.startswith("Before\n\nls\n\nAfter")


def test_a_post_of_one_line_is_not_traded_for_a_longer_text_beside_it():
    assert read(f'<h1>A walk</h1><div class="post-content"><p>Off!</p></div><div>{OTHER}</div>').content.text == "Off!"
