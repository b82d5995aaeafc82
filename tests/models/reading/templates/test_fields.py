from blogtrawl.models.reading.templates.fields import Fields
from blogtrawl.storage.records import Content, Entry
from tests.models.samples import PROSE, post, read

DAYS = range(13, 19)


def page(day, byline="", head="", after=""):
    return read(post(byline, title=f"Walk {day}") + after, f"<title>Walk {day}</title>{head}").content


def taught(pages):
    fields = Fields([(each, None) for each in pages])
    return [fields.read_post(each) for each in pages]


def test_a_clear_post_is_returned_as_it_is():
    pages = [page(day, f"July {day}, 2019 by Ann Lee") for day in DAYS]
    assert all(after is before for after, before in zip(taught(pages), pages, strict=True))


def test_a_page_with_no_clues_keeps_its_fields():
    old = Content("A walk", "Text", "en", "2019-07-04", "Ann Lee")
    assert taught([old] * 5)[0] is old


def test_a_blogs_one_author_wrote_its_unsigned_posts():
    assert taught([page(1), *[page(day, "By Ann Lee") for day in DAYS]])[0].authors == ["Ann Lee"]


def test_a_group_blogs_unsigned_post_gets_no_guess():
    assert taught([page(1), page(2, "By Bo Wu"), *[page(day, "By Ann Lee") for day in DAYS]])[0].author is None


def test_a_guest_is_not_taken_for_the_blogs_author():
    assert taught([*map(page, DAYS), page(1, "By Bo Wu")])[0].author is None


def test_a_person_who_holds_the_copyright_of_an_unsigned_blog_is_its_author():
    for holder, author in (("Ann Lee", "Ann Lee"), ("Long Walks Ltd", None)):
        assert taught([page(day, after=f"<footer>© 2019 {holder}</footer>") for day in DAYS])[0].author == author


def test_the_date_of_the_build_is_no_posts():
    pages = [page(day, head='<meta name="date" content="2024-01-05">') for day in DAYS]
    assert (pages[0].published, taught(pages)[0].published) == ("2024-01-05", None)


def test_a_declared_date_that_never_changes_gives_way_to_one_that_does():
    head = '<meta property="article:published_time" content="2015-01-05">'
    assert taught([page(day, f"July {day}, 2019", head) for day in DAYS])[0].published == "2019-07-13"


def test_posts_may_all_be_of_one_day():
    assert taught([page(day, "July 4, 2019") for day in DAYS])[0].published == "2019-07-04"


def test_other_posts_tell_the_day_from_the_month():
    pages = [page(day, f"{day:02}/07/2019") for day in (4, *DAYS)]
    assert (pages[0].published, taught(pages)[0].published) == (None, "2019-07-04")


def test_the_sites_name_is_no_title():
    pages = [
        read(f"<h1>Boots</h1><div><h3>Walk {day}</h3>{PROSE}</div>", "<title>Boots</title>").content for day in DAYS
    ]
    assert (pages[0].title, taught(pages)[0].title) == ("Boots", "Walk 13")


def test_a_list_of_tags_on_every_post_is_the_sites():
    menu = " ".join(f'<a href="/tags/{tag}/">{tag}</a>' for tag in ("jam", "bread", "boats"))
    pages = [page(day, menu, f'<meta property="article:tag" content="day {day}">') for day in DAYS]
    assert taught(pages)[0].tags == ["day 13"]


def test_a_feed_shows_the_place_for_posts_that_it_no_longer_lists():
    pages = [page(day, head=f'<meta name="keywords" content="woods, day {day}">') for day in DAYS]
    items = [Entry(None, None, None, "", False, tags=["Woods", f"Day {day}"]) for day in DAYS[:2]]
    assert taught(pages)[-1].tags == []
    assert Fields(list(zip(pages, items, strict=False))).read_post(pages[-1]).tags == ["woods", "day 18"]


def test_a_page_that_lists_entries_has_a_date_once_it_is_read_as_a_post():
    entries = "".join(f'<h2><a href="/{day}">Walk {day}</a></h2><p>June {day}, 2019</p>{PROSE}' for day in DAYS)
    content = read(post("July 4, 2019 by Ann Lee", entries), url="https://example.org/").content
    as_post = Fields([]).read_post(content)
    assert content.listed and content.published is None
    assert (as_post.published, as_post.author) == ("2019-07-04", "Ann Lee")
