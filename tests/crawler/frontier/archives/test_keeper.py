import json
import time
from datetime import datetime
from urllib.request import urlopen

import pytest

from blogtrawl.crawler.actions.why import explain_url
from blogtrawl.crawler.folder.status import read_status
from tests.corpora import change, exported
from tests.platforms import (
    MISSING,
    ArchivedAtom,
    Bear,
    Blogger,
    Hatena,
    JsonFeed,
    PagedAtom,
    PlainWordPress,
    Post,
    Tumblr,
    WordPress,
)
from tests.web import Reply, page, prose

ONLY = {"entries_only": True, "scope": "seeds"}
COMMENT = Post(1, datetime(2021, 1, 1), "A reader's words.", datetime(2021, 1, 1))
FEW = 8  # posts' own pages, as samples and witnesses


@pytest.fixture(autouse=True)
def quick(brisk, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.visits.pages.RETRY_SECONDS", (0.01, 0.01))


def texts(crawl, **filters):
    entries = [each for each in exported([crawl.path], "entries", **filters)[0] if each["complete"]]
    assert len({each["url"] for each in entries}) == len(entries)
    return {each["url"]: each["text"] for each in entries}


def assert_whole(crawl, *blogs):
    expected = {url: text for blog in blogs for url, text in blog.texts.items()}
    assert texts(crawl) == expected
    assert read_status(crawl.folder).exported_posts == len(expected)


def read(crawl, *blogs):
    """Several at once, since a crawl takes longer to start than to run."""
    crawl.run(*(blog.url for blog in blogs), **ONLY)


def notes(crawl, url):
    return " ".join(explain_url(crawl.folder, url)[0].notes)


def always(part, answer):
    return lambda path: answer if part in path else None


def once(part, action):
    """Meddles with the first request that has this part."""
    left = [action]
    return lambda path: left.pop()() if part in path and left else None


def test_each_platform_gives_all_its_posts_without_their_pages(web, crawl):
    platforms = (WordPress, PlainWordPress, Blogger, Tumblr, Hatena, Bear, PagedAtom, ArchivedAtom, JsonFeed)
    blogs = [platform(web) for platform in platforms]
    for blog in blogs:
        blog.comments = [COMMENT]
    read(crawl, *blogs)

    assert_whole(crawl, *blogs)
    for blog in blogs:
        assert len(set(blog.posts_asked)) == len(blog.posts_asked) <= FEW, blog
        assert len(blog.site.paths) <= 16, blog
        assert any("comments" in path for path in blog.site.paths) == isinstance(blog, WordPress | Blogger)
        assert "has given 45 posts in bulk" in notes(crawl, blog.url)


def test_crowded_seconds_and_short_or_empty_pages_lose_nothing(web, crawl):
    blog = WordPress(web, 90)
    for each in blog.posts[15:70]:
        each.date = blog.posts[15].date
    blog.hidden = {88, *range(36, 56)}
    crawl.run(blog.url, **ONLY)

    assert_whole(crawl, blog)
    assert len(blog.posts_asked) <= FEW + len(blog.hidden)


def test_posts_that_come_or_go_during_paging_shift_none_out(web, crawl):
    def changing(platform, part, action):
        blog = platform(web, meddle=once(part, lambda: changed.setdefault(blog, blog.link(action(blog))) and None))
        return blog

    changed = {}
    blogs = [
        changing(platform, part, action)
        for platform, part in ((WordPress, "before="), (Blogger, "index=13"), (Tumblr, "start=12"))
        for action in (platform.publish, lambda blog: blog.posts.pop(5))
    ]
    read(crawl, *blogs)

    differing = texts(crawl).items() ^ {pair for blog in blogs for pair in blog.texts.items()}
    assert len(changed) == len(blogs)
    assert {url for url, _ in differing} <= {changed[blog] for blog in blogs[-2:]}  # Tumblr tells of no changes


def test_the_feed_takes_over_from_an_api_that_is_off_or_forbidden(web, crawl):
    answers = (Reply(status=401), Reply(status=403), MISSING, page("Notes"), Reply("[3]"), None)
    blogs = [WordPress(web, meddle=always("wp-json", answer)) for answer in answers]
    blogs[-1].robots = "User-agent: *\nDisallow: /wp-json/"
    read(crawl, *blogs)

    assert_whole(crawl, *blogs)
    asked = [sum("wp-json" in path for path in blog.site.paths) for blog in blogs]
    assert (asked[0], asked[-1]) == (1, 0)
    assert max(asked) <= 2  # what looks like a notice gets a second look
    for blog in blogs:
        assert len(blog.posts_asked) <= FEW
        assert "author,wp:term failed" in notes(crawl, blog.url)


def test_an_api_that_fails_half_way_goes_on_or_is_replaced(web, crawl):
    answers = [Reply(status=status) for status in (500, 429, 404)]
    passing = [WordPress(web, meddle=once("before=", lambda answer=answer: answer)) for answer in answers]
    lasting = [WordPress(web, meddle=always("before=", answer)) for answer in answers]
    read(crawl, *passing, *lasting)

    assert_whole(crawl, *passing, *lasting)
    assert not any("paged=" in path for blog in passing for path in blog.site.paths)


def test_a_paged_feed_that_fails_loses_nothing(web, crawl):
    def with_only_a_feed(meddle):
        return WordPress(web, meddle=lambda path: MISSING if "wp-json" in path else meddle(path))

    passing = with_only_a_feed(once("paged=3", lambda: MISSING))
    lasting = with_only_a_feed(always("paged=3", MISSING))
    repeating = with_only_a_feed(lambda path: "paged=" in path and repeating.atom(repeating.tens(1)))
    circling = with_only_a_feed(lambda path: "paged=" in path and circling.atom(circling.tens(1 + int(path[-1]) % 2)))
    cut = with_only_a_feed(lambda path: None)
    cut.has_summaries = True
    read(crawl, passing, lasting, repeating, circling, cut)

    assert_whole(crawl, passing, lasting, repeating, circling, cut)
    assert len(passing.posts_asked) <= FEW
    assert [sum("paged=" in path for path in blog.site.paths) for blog in (repeating, circling, cut)] == [3, 32, 1]


def test_protected_and_members_posts_are_not_taken_from_the_api(web, crawl):
    blog = WordPress(web)
    blog.posts[30].is_locked = True
    blog.posts[31].classes, blog.posts[31].teaser = ["members-only"], prose("teaser", 2)
    crawl.run(blog.url, **ONLY)

    assert texts(crawl) == blog.texts | {blog.link(blog.posts[31]): blog.posts[31].teaser}
    assert blog.posts[30].path not in blog.site.paths


def test_an_api_that_shows_more_than_the_pages_is_never_exported(web, crawl):
    blog = WordPress(web)
    for each in blog.posts:
        each.teaser, each.text = each.text, f"{each.text} {prose(-each.number, 20)} Secret."
    blog.has_summaries = True
    crawl.run(blog.url, **ONLY)

    assert texts(crawl) == {blog.link(each): each.teaser for each in blog.posts}
    assert read_status(crawl.folder).exported_posts == 45
    assert "shows more of a post" in notes(crawl, blog.url)


def test_an_api_is_not_exported_before_pages_have_borne_it_out(web, crawl):
    blog = WordPress(web)
    blog.hidden, blog.has_summaries = range(36, 46), True
    blog.robots = "User-agent: *\n" + "".join(f"Disallow: {each.path}\n" for each in blog.posts[10:])
    crawl.run(blog.url, **ONLY)

    assert crawl.query("SELECT count(*) FROM listed_posts WHERE way = 'api'") == [(35,)]
    assert len(texts(crawl, include_opted_out=True)) == 10


def test_a_mark_that_is_met_late_takes_back_what_came_in_bulk(web, crawl):
    blog = WordPress(web)
    blog.posts[40].head = blog.posts[41].head = '<meta name="robots" content="noindex">'
    crawl.run(blog.url, **ONLY)
    assert len(texts(crawl)) == 45

    crawl.run(blog.link(blog.posts[40]))

    del blog.posts[40:42]
    assert_whole(crawl, blog)
    assert "marks of their own" in notes(crawl, blog.url)


def test_tumblrs_opt_out_holds_for_its_api(web, crawl):
    blog = Tumblr(web)
    blog.robots = "".join(f"User-agent: {name}\nDisallow: /\n" for name in ("CCBot", "Google-Extended", "ClaudeBot"))
    crawl.run(blog.url, **ONLY)

    assert (texts(crawl), read_status(crawl.folder).exported_posts) == ({}, 0)
    assert texts(crawl, include_opted_out=True) == blog.texts


def test_bulk_comes_first_and_counts_for_until_posts_in_its_language(web, crawl):
    blog = WordPress(web, 80)
    for each in blog.posts[10:30]:
        each.text = f"Am Morgen {each.number} sind wir mit dem Zug in die Stadt gefahren, und es hat geregnet. " * 6
    status = crawl.run(blog.url, scope="seeds", until_posts=30, lang=("en",))

    assert 30 <= status.usable_posts == len(texts(crawl, lang=["en"])) < 60
    assert crawl.query("SELECT total FROM archives") == [(80,)]
    assert [each["coverage"]["known"] for each in exported([crawl.path], "blogs")[0]] == [80]


def test_each_post_of_an_answer_counts_in_its_own_language(web, crawl):
    blog = WordPress(web, 40)
    for each in blog.posts[8:20]:
        each.text = f"Am Morgen {each.number} sind wir mit dem Zug in die Stadt gefahren, und es hat geregnet. " * 6
    status = crawl.run(blog.url, **ONLY, lang=("en",))

    assert status.usable_posts == len(texts(crawl, lang=["en"])) == 28


def test_the_pages_follow_when_entries_only_is_switched_off(web, crawl):
    blog = WordPress(web)
    crawl.run(blog.url, **ONLY)
    crawl.run(entries_only=False)

    assert_whole(crawl, blog)
    assert sorted(blog.posts_asked) == sorted(each.path for each in blog.posts)


@pytest.mark.parametrize("budget", ["max_pages", "max_pages_per_site"])
def test_a_budget_of_pages_bounds_the_bulk_until_it_is_raised(web, crawl, budget):
    blog = WordPress(web, 200)
    assert crawl.run(blog.url, **ONLY, **{budget: 10}).pages == 10
    assert sum("wp-json" in path for path in blog.site.paths) <= 1
    assert "leave room" in notes(crawl, blog.url)

    crawl.run(**{budget: None})

    assert_whole(crawl, blog)
    assert len(blog.posts_asked) <= 10 + FEW


def test_following_finds_edits_deletions_and_comments_in_a_few_requests(web, crawl):
    blog = WordPress(web)
    crawl.run(blog.url, **ONLY, follow_every=0.3)
    stored = next(each for each in blog.posts if each.path in blog.posts_asked)
    blog.edit(stored, text=prose("longer", 40))
    blog.edit(blog.posts[30], text=prose("shorter", 4))
    blog.edit(blog.posts[31], is_locked=True)
    del blog.posts[32]
    blog.publish()
    blog.comments = [COMMENT]
    blog.site.log.clear()
    change(crawl.path, "UPDATE revisits SET due_at = 0")
    time.sleep(0.15)

    crawl.run(follow=True, until=lambda: crawl.query("SELECT 1 FROM pages WHERE heuristic_rule = 'comments'"))

    assert_whole(crawl, blog)
    assert len(blog.site.paths) <= 12


def test_following_drops_a_deleted_post_by_which_its_hosts_health_was_told(web, crawl):
    blog = WordPress(web)
    crawl.run(blog.url, **ONLY, follow_every=600)
    [(canary,)] = crawl.query("SELECT json_extract(health, '$.canaries[0][0]') FROM hosts")
    blog.posts.remove(next(each for each in blog.posts if blog.link(each) == canary))
    change(crawl.path, "UPDATE revisits SET due_at = 0")
    change(crawl.path, "UPDATE archives SET progress = json_set(progress, '$.began_at', 1)")

    crawl.run(follow=True, until=lambda: crawl.query("SELECT 1 FROM pages WHERE gone"))

    assert_whole(crawl, blog)
    assert blog.site.paths.count(canary.removeprefix(blog.url[:-1])) <= 4


def test_following_checks_the_pages_of_posts_that_came_from_a_paged_feed(web, crawl):
    blog = Bear(web, 25)
    crawl.run(blog.url, **ONLY, follow_every=0.001)
    blog.edit(blog.posts[15], text=prose("shorter", 6))
    blog.edit(blog.posts[16], is_locked=True)
    del blog.posts[17]
    change(crawl.path, "UPDATE revisits SET due_at = 0")
    change(crawl.path, "UPDATE archives SET progress = json_set(progress, '$.began_at', 1)")

    crawl.run(follow=True, until=lambda: len(set(blog.posts_asked)) == 25 and "waiting" not in crawl.fates.values())

    assert_whole(crawl, blog)


def test_answers_in_bulk_can_be_read_again_retried_and_removed(web, crawl, cli):
    blog = WordPress(web, meddle=always("before=", Reply(status=500)))
    crawl.run(blog.url, **ONLY)
    blog.meddle = lambda path: None

    for command in ("reread", "retry"):
        assert cli(command, crawl.path)[0] == 0
        crawl.run()
        assert_whole(crawl, blog)
    assert cli("remove", crawl.path, blog.url)[0] == 0
    assert json.loads(cli("status", crawl.path, "--json")[1])["posts"] == 0
    assert crawl.query("SELECT site_id FROM archives UNION SELECT site_id FROM listed_posts") == []


def test_answers_in_bulk_are_imported_from_a_warc(web, crawl, cli, tmp_path):
    blogs, records = (WordPress(web, 12), Tumblr(web, 12)), []
    for blog, path in zip(blogs, ("wp-json/wp/v2/posts?per_page=100", "api/read/json?num=50&start=0"), strict=True):
        for url in (blog.link(blog.posts[0]), blog.site.at(path)):
            with urlopen(url) as answer:
                block = (
                    f"HTTP/1.1 200 OK\r\nContent-Type: {answer.headers['Content-Type']}\r\n\r\n{answer.read().decode()}"
                )
            head = f"WARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2021-01-01T00:00:00Z"
            records.append(f"WARC/1.0\r\n{head}\r\nContent-Length: {len(block.encode())}\r\n\r\n{block}\r\n\r\n")
    (tmp_path / "blogs.warc").write_bytes("".join(records).encode())

    assert cli("import", crawl.path, tmp_path / "blogs.warc", "--detector", "heuristic", "--processes", 1)[0] == 0
    assert texts(crawl) == blogs[0].texts | blogs[1].texts
