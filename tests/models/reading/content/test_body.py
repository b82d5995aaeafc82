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
