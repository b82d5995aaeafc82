import pytest

from blogtrawl.storage.ids import name_id, url_id
from tests.corpora import change, entry, exported, page, post, store, urls

POST = "https://ann.org/post"


def index(*entries, **details):
    return page("https://ann.org/", "index", listed=entries, **details)


def feed(*entries, **details):
    return page("https://ann.org/feed.xml", "feed", listed=entries, **details)


def redirect(folder, url, target):
    change(
        folder,
        "INSERT INTO urls (id, url, host_id, fate, detail) VALUES (?, ?, 0, 'redirected', ?)",
        url_id(url),
        url,
        target,
    )


def test_an_entry_seen_in_three_places_comes_once_from_its_own_page(tmp_path):
    longer = entry("http://www.ann.org/post/", "A much longer text than the post's own page has")
    store(tmp_path, index(longer), feed(entry(POST)), post(POST, text="Own"))
    [record], left_out = exported(tmp_path, "entries")
    assert (record["url"], record["text"], record["seen_in"], left_out) == (POST, "Own", "post", {})


def test_without_its_own_page_a_complete_text_beats_a_longer_teaser(tmp_path):
    store(tmp_path, index(entry(POST, "A long teaser that goes on", False)), feed(entry(POST, "Whole")))
    [record], _ = exported(tmp_path, "entries")
    assert (record["text"], record["seen_in"], record["page_url"]) == ("Whole", "feed", "https://ann.org/feed.xml")
    assert (record["label"], record["label_source"], record["score"]) == ("blog", "heuristic", None)


def test_an_entry_keeps_its_id_when_its_own_page_arrives(tmp_path):
    [listed], _ = exported(store(tmp_path, index(entry(POST))), "entries")
    [own], _ = exported(store(tmp_path, post(POST)), "entries")
    assert listed["id"] == own["id"]
    assert listed["text"] != own["text"]


def test_teasers_are_left_out_unless_asked_for(tmp_path):
    store(tmp_path, index(entry(POST, complete=False)))
    assert exported(tmp_path, "entries") == ([], {"teaser": 1})
    [record], _ = exported(tmp_path, "entries", include_teasers=True)
    assert record["complete"] is False


def test_a_post_with_no_text_takes_the_feeds_or_is_left_out(tmp_path):
    store(tmp_path, post(POST, text=""), post(f"{POST}2", text=""), feed(entry(POST, "From the feed")))
    records, left_out = exported(tmp_path, "entries")
    assert ([record["text"] for record in records], left_out) == (["From the feed"], {"empty": 1})
    assert len(exported(tmp_path, "entries", min_length=0)[0]) == 2


def test_a_filter_never_brings_back_a_poorer_form(tmp_path):
    store(tmp_path, index(entry(POST, "Short")), post(POST, text="The long, true text"))
    assert exported(tmp_path, "entries", max_length=10) == ([], {"max_length": 1})


@pytest.mark.parametrize(
    ("mark", "reason"),
    [
        ({"noai": True}, "opted_out"),
        ({"tdm_reserved": True}, "opted_out"),
        ({"content_signal": "search=yes, AI-train = no"}, "opted_out"),
        ({"noindex": True}, "noindex"),
    ],
)
def test_a_page_that_opted_out_stays_out_wherever_it_is_shown(tmp_path, mark, reason):
    shown = entry(POST, "Not for reuse")
    store(tmp_path, post(POST, **mark), index(shown, text="Welcome\nNot for reuse"), feed(shown))
    assert exported(tmp_path, "entries") == ([], {reason: 1})
    [front], left_out = exported(tmp_path)
    assert (front["text"], front["entries"], left_out) == ("Welcome", [], {reason: 1})
    assert urls(exported(tmp_path, "entries", **{f"include_{reason}": True})[0]) == {POST}


def test_a_signal_that_allows_training_leaves_nothing_out(tmp_path):
    store(tmp_path, post(POST, content_signal="ai-train=yes, ai-input=no"))
    assert urls(exported(tmp_path)[0]) == {POST}


def test_a_feed_does_not_hand_out_what_the_blogs_pages_opted_out_of(tmp_path):
    store(tmp_path, post(POST, noai=True), feed(entry("https://ann.org/unfetched")))
    assert exported(tmp_path, "entries") == ([], {"opted_out": 2})


def test_a_noindex_archive_does_not_hide_an_entry_that_the_front_page_shows(tmp_path):
    archive = page("https://ann.org/tag/x", "index", listed=[entry(POST, "The longer of the two")], noindex=True)
    [record], _ = exported(store(tmp_path, archive, index(entry(POST, "Short"))), "entries")
    assert record["text"] == "Short"


def test_a_listed_entry_whose_page_is_no_blog_stays_out(tmp_path):
    store(tmp_path, index(entry(POST)), page(POST), page("https://ann.org/unlisted"))
    assert exported(tmp_path, "entries") == ([], {"not_blog": 1})


def test_the_feed_of_a_site_without_blog_pages_gives_nothing(tmp_path):
    store(tmp_path, page("https://ann.org/"), feed(entry(POST)))
    assert exported(tmp_path, "entries") == ([], {})
    assert urls(exported(tmp_path)[0]) == {"https://ann.org/"}


def test_an_entry_listed_under_an_address_that_redirects_is_its_post(tmp_path):
    store(tmp_path, post(POST), feed(entry("https://proxy.org/1")))
    redirect(tmp_path, "https://proxy.org/1", "https://ann.org/?p=1")
    redirect(tmp_path, "https://ann.org/?p=1", POST)
    assert urls(exported(tmp_path, "entries")[0]) == {POST}


def test_dead_posts_that_redirect_to_the_front_page_stay_apart(tmp_path):
    dead = {"https://ann.org/a", "https://ann.org/b"}
    store(tmp_path, index(*map(entry, dead)))
    for url in dead:
        redirect(tmp_path, url, "https://ann.org/")
    assert urls(exported(tmp_path, "entries")[0]) == dead


def test_an_entry_listed_under_a_duplicates_address_is_its_post(tmp_path):
    copy = "https://ann.org/copy-of-the-post"
    same = {"text": "The same words. " * 30, "fingerprint": 1}
    store(tmp_path, post(POST, **same), post(copy, **same), index(entry(copy)))
    assert urls(exported(tmp_path, "entries")[0]) == {POST}


@pytest.mark.parametrize("noai", [False, True])
def test_a_feed_with_stale_links_does_not_repeat_the_posts(tmp_path, noai):
    text = "We baked rye bread today, and it rose well."
    stale = entry("https://ann.org/old-place", f"{text} Share", published="2020-01-01T23:30:00Z", title="Ann’s bread")
    namesake = entry("https://ann.org/other", "Quite another loaf", published="2020-01-02", title="Ann's bread")
    store(
        tmp_path, post(POST, title="Ann's Bread", text=text, published="2020-01-02", noai=noai), index(stale, namesake)
    )
    assert urls(exported(tmp_path, "entries")[0]) == {namesake.url} | (set() if noai else {POST})


@pytest.mark.parametrize("published", [None, "2020-03-01"])
def test_a_post_does_not_stand_for_a_series_with_its_title_and_formula(tmp_path, published):
    text = "This week the club ran along the river and back through the park. We were {} runners."
    runs = [
        entry(f"https://ann.org/run-{day}", text.format(day), published=f"2020-03-{day:02}", title="Weekly run")
        for day in (1, 8, 15)
    ]
    store(tmp_path, post(POST, title="Weekly run", text=text.format(1), published=published), feed(*runs))
    assert urls(exported(tmp_path, "entries")[0]) >= {POST, runs[1].url, runs[2].url}


def test_a_post_that_shows_no_date_is_known_in_a_feed_by_its_title_and_opening(tmp_path):
    text = "We baked a loaf of rye, and it did not rise."
    item = entry("https://ann.org/bread/", text, published="2020-01-02", title="Ann's bread")
    store(tmp_path, post("https://ann.org/?p=12", title="Ann's Bread", text=text, published=None), feed(item))

    assert urls(exported(tmp_path, "entries")[0]) == {"https://ann.org/?p=12"}


def test_entries_that_scrolled_off_an_index_page_are_kept(tmp_path):
    store(tmp_path, index(entry("https://ann.org/old")))
    store(tmp_path, index(entry("https://ann.org/new")))
    records, _ = exported(tmp_path, "entries")
    [front], _ = exported(tmp_path)
    assert urls(records) == {"https://ann.org/old", "https://ann.org/new"}
    assert {(record["seen_in"], record["page_id"]) for record in records} == {("index", front["id"])}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = store(
        tmp_path_factory.mktemp("mixed"),
        post("https://ann.org/a", score=0.95, published="2020-03-31T23:00:00", model_author_type="personal", spam=0.1),
        post("https://ann.org/b", score=0.6, published="2020-04-01", text="x" * 100, licence="CC0-1.0"),
        page("https://ann.org/c", "index", lang="de"),
        post("https://firm.org/d", score=0.7, spam=0.9, model_author_type="organisation", published="2019-12-31"),
        page("https://shop.org/e", score=0.02, lang=None),
        page("https://shop.org/f", score=0.4),
    )
    change(folder, "UPDATE pages SET user_label = 'non-blog' WHERE url LIKE '%/f'")
    change(folder, "INSERT INTO seeds VALUES ('https://ann.org/', ?, 'ann.org', NULL)", name_id("ann.org"))
    return folder


@pytest.mark.parametrize(
    ("name", "value", "kept"),
    [
        ("label", "blog", "abcd"),
        ("label", "Non-Blog", "ef"),
        ("kind", "index", "c"),
        ("author_type", "organization", "d"),
        ("min_confidence", "0.9", "aef"),
        ("label_source", "user, heuristic", "cf"),
        ("lang", "DE-at,fr", "c"),
        ("published_from", "2020", "ab"),
        ("published_from", "2020/4/1", "b"),
        ("published_to", "2020-03", "ad"),
        ("published_to", "2020-03-31", "ad"),
        ("site", "https://WWW.Ann.org/any/page", "abc"),
        ("not_site", ["ann.org", "shop.org"], "d"),
        ("min_length", 100, "b"),
        ("max_length", 99, "acdef"),
        ("no_spam", True, "abcef"),
        ("no_seeds", True, "def"),
        ("licensed", True, "b"),
    ],
)
def test_each_filter_keeps_what_it_says_and_counts_the_rest(mixed, name, value, kept):
    records, left_out = exported(mixed, **{name: value})
    assert "".join(record["url"][-1] for record in records) == kept
    assert left_out == {name: 6 - len(kept)}


def test_a_record_is_counted_under_one_filter_only(mixed):
    records, left_out = exported(mixed, label="blog", lang="en", max_per_site=1)
    assert (len(records), left_out) == (2, {"label": 2, "lang": 1, "max_per_site": 1})


def test_balancing_samples_the_larger_class(mixed):
    records, left_out = exported(mixed, balanced=True)
    assert sorted(record["label"] for record in records) == ["blog", "blog", "non-blog", "non-blog"]
    assert left_out == {"balanced": 2}


def test_a_sites_sample_does_not_depend_on_the_order_of_arrival(tmp_path):
    posts = [post(f"https://ann.org/{number}") for number in range(20)]
    one, _ = exported(store(tmp_path / "one", *posts), "entries", max_per_site=5)
    other, _ = exported(store(tmp_path / "other", *posts[::-1]), "entries", max_per_site=5)
    assert len(one) == 5
    assert urls(one) == urls(other)


@pytest.mark.parametrize(("listed", "is_entry"), [(3, False), (1, True)])
def test_a_feed_item_that_leads_to_a_list_of_posts_is_no_entry(tmp_path, listed, is_entry):
    posts = [entry(f"{POST}{number}") for number in range(listed)]
    store(tmp_path, page("https://ann.org/blog/", "index", listed=posts), feed(entry("https://ann.org/blog")))
    assert ("https://ann.org/blog" in urls(exported(tmp_path, "entries")[0])) == is_entry


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs"])
def test_what_other_sites_withhold_is_counted_under_the_site_filter(tmp_path, unit):
    store(tmp_path, post(POST), post("https://bob.org/a", noai=True), post("https://eve.org/a", noindex=True))
    assert exported(tmp_path, unit, site="ann.org")[1] == {"site": 2}


@pytest.mark.parametrize(
    ("published", "other_day", "noai"), [(None, 3, False), (None, 3, True), (None, 20, True), ("2019-06-01", 20, True)]
)
def test_stale_links_of_two_days_neither_repeat_a_post_nor_undo_its_opt_out(tmp_path, published, other_day, noai):
    rye = {"text": "We baked a loaf of rye, and it did not rise.", "title": "Rye"}
    stale = [entry(f"https://ann.org/old/{day}", published=f"2020-01-{day:02}", **rye) for day in (2, other_day)]
    store(tmp_path, post(POST, published=published, noai=noai, **rye), feed(*stale))
    assert urls(exported(tmp_path, "entries")[0]) == (set() if noai else {POST})
