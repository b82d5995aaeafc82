import asyncio
import json

import pytest

import blogtrawl
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.wayback import surveys
from blogtrawl.crawler.engine.wayback.lists import family_of
from blogtrawl.crawler.fetching import wayback
from blogtrawl.models.formats import cdx
from blogtrawl.storage.records import Document, Refused
from tests.wayback import BLOG, PARKED, SPAM, Archive, blog_post, front
from tests.web import QUICK, Reply, page, prose

NAME = "Notes from the allotment"


@pytest.fixture
def archive(web):
    archive = Archive(web)
    archive.add(2010, "/", front(NAME, "beans", "leeks"))
    for slug in ("beans", "leeks"):
        archive.add(2010, f"/{slug}/", blog_post(slug))
    return archive


def entries(cli, crawl):
    _, out, _ = cli("export", crawl.path, "--unit", "entries", "--include-teasers", "-o", "-")
    return {each["url"].removeprefix(BLOG): each for each in map(json.loads, out.splitlines())}


def test_each_post_is_its_last_good_capture_and_the_next_owner_is_left_out(archive, crawl, cli):
    spoiled = {
        "parked": PARKED,
        "spammed": blog_post("spammed", text=f"{prose('spammed')}</p><p>{SPAM}"),
        "emptied": blog_post("emptied", text="Gone."),
        "cut": blog_post("cut")[:700],
        "replaced": blog_post("replaced", text=prose("another", 20)),
    }
    for slug, body in spoiled.items():
        archive.add(2010, f"/{slug}/", blog_post(slug))
        archive.add(2012, f"/{slug}/", body)
    for year in (2011, 2012, 2013):
        archive.add(year, "/beans/", blog_post("beans", text=f"{prose('beans')} Edited in {year}."))
    archive.add(2014, "/beans/", PARKED)
    archive.add(2009, "/leeks/", blog_post("leeks")[:700])
    archive.add(2010, "/beans/?replytocom=5", blog_post("beans"))
    archive.add(2010, "/missing/", Reply("no", 404))
    archive.add(2018, "/", front("Gadget Reviews", "phones", "drones"))
    archive.add(2018, "/phones/", blog_post("phones", site="Gadget Reviews"))
    archive.add(2018, "/robots.txt", "User-agent: *\nDisallow: /")

    status = crawl.run("https://www.ann.example.org/", **archive.options)

    found = entries(cli, crawl)
    assert {url: each["text"] for url, each in found.items()} == {
        **{f"/{slug}/": prose(slug) for slug in (*spoiled, "leeks")},
        "/beans/": f"{prose('beans')} Edited in 2013.",
    }
    assert (found["/beans/"]["site"], found["/beans/"]["fetched_at"][:16]) == ("example.org", "2013-06-01T12:00")
    assert crawl.fates[f"{BLOG}/phones/"] == "other-owner"
    assert "/beans/?replytocom=5" not in archive.replayed
    assert status.requests == len(archive.site.log)
    assert "the capture of 2013-06-01" in cli("why", crawl.path, f"{BLOG}/beans/")[1]


def test_a_post_is_kept_whose_only_capture_has_no_end_or_a_tracking_parameter(archive, crawl, cli):
    archive.add(2010, "/endless/", blog_post("endless").removesuffix("</body></html>"))
    side_bar = f"<div id=sidebar><h3>About me</h3><p>{prose('me', 2)}</p><p>Fatal error: out of memory"
    archive.add(2010, "/crashed/", blog_post("crashed").replace("</body></html>", side_bar))
    archive.add(2010, "/tracked/?utm_source=feedburner", blog_post("tracked"))
    archive.add(2010, "/cut/", blog_post("cut")[:700])
    crawl.run(BLOG + "/", **archive.options)
    assert {url: each["text"] for url, each in entries(cli, crawl).items()} == {
        f"/{slug}/": prose(slug) for slug in ("beans", "leeks", "endless", "crashed", "tracked")
    }
    assert crawl.fates[f"{BLOG}/cut/"] == "unreadable"


@pytest.mark.parametrize(("path", "is_list"), [("/page/2/", True), ("/posts/1234/", False), ("/?cat=3&p=44", False)])
def test_what_may_be_a_post_is_never_given_up_as_a_list(path, is_list):
    assert bool(family_of(BLOG + path)) is is_list


def test_a_blog_with_a_new_name_and_theme_is_known_by_its_old_posts(archive, crawl):
    archive.add(2018, "/", front("Ann grows things", "kale", "figs"))
    for slug in ("beans", "kale"):
        archive.add(2018, f"/{slug}/", blog_post(slug, site="Ann grows things"))
    crawl.run(f"{archive.site.url}web/20100601120000/{BLOG}", **archive.options)
    assert f"{BLOG}/kale/" in crawl.corpus


def test_exclusions_and_captured_wishes_hold_also_for_what_a_list_shows(archive, crawl, cli):
    archive.add(2010, "/", front(NAME, "beans", "leeks", "private", "marked", "lost"))
    archive.add(2010, "/private/", blog_post("private"))
    archive.add(2010, "/marked/", blog_post("marked"))
    archive.add(2011, "/marked/", Reply(blog_post("marked") + " ", headers={"X-Robots-Tag": "noai"}))
    archive.add(2009, "/robots.txt", "User-agent: *\nDisallow:")
    archive.add(2015, "/robots.txt", "User-agent: *\nDisallow: /private/")
    archive.excluded |= {"ann.example.org/leeks/", "barred.example.net/"}
    crawl.run(BLOG + "/", "http://barred.example.net/", wayback_to=2012, **archive.options)
    assert set(entries(cli, crawl)) == {"/beans/", "/lost/"}
    assert "/private/" not in archive.replayed
    assert crawl.fates[f"{BLOG}/leeks/"] == crawl.fates["http://barred.example.net/"] == "withheld"


@pytest.mark.parametrize("is_pywb", [False, True])
def test_a_long_list_is_read_in_pages_across_a_stop_and_no_site_is_asked(web, crawl, monkeypatch, is_pywb):
    monkeypatch.setattr(cdx, "ROWS", 4)
    monkeypatch.setattr(surveys, "ADMITTED_AT_ONCE", 5)
    archive, live = Archive(web, is_pywb), web({"*": page("Live")})
    posts = {live.at(f"/post-{number}/") for number in range(11)}
    for number, url in enumerate(sorted(posts)):
        archive.add(2008 + number % 2, url, blog_post(url))
    for number in range(9):
        archive.add(2009, live.at(f"/tag/t{number}/"), page(f"Tag {number}"))
    assert crawl.run(live.url, max_pages=3, **archive.options).pages == 3
    status = crawl.run(max_pages=None)
    assert posts < crawl.corpus
    assert len(archive.replayed) == len(set(archive.replayed))
    assert (status.fates["not-needed"], status.fates["not-archived"]) == (4, 1)
    assert live.connections == []


def test_dates_limit_the_captures_and_may_be_widened(archive, crawl):
    archive.add(2013, "/kale/", blog_post("kale"))
    archive.add(2013, "/beans/", PARKED)
    archive.add(2013, "/leeks/", blog_post("leeks")[:700])
    blogtrawl.crawl(crawl.path, BLOG, wayback_from="2011-02", **archive.options, **QUICK)
    assert crawl.corpus == {f"{BLOG}/kale/"}
    assert blogtrawl.resume(crawl.path, wayback_from=None).pages == 4
    with pytest.raises(blogtrawl.UserError, match="holds pages from a web archive"):
        blogtrawl.resume(crawl.path, wayback=False)


def test_a_pause_that_the_archive_asks_for_holds_for_all_sites_and_across_a_restart(archive, crawl, monkeypatch):
    monkeypatch.setattr(wayback, "LONGEST_PAUSE", 0.01)
    monkeypatch.setattr("blogtrawl.crawler.engine.wayback.visits.RETRY_SECONDS", (0, 0))
    monkeypatch.setattr(wayback, "PAUSE_WHEN_THROTTLED", 0.02)
    monkeypatch.setattr("blogtrawl.crawler.engine.session.GRACE_SECONDS", 0.01)
    monkeypatch.setattr("blogtrawl.crawler.fetching.responses.retry_after", lambda reply: 0.3 * (reply.status == 503))
    archive.interruptions = [Reply("", 503), Reply("", 429), None, Reply("", 502)]
    archive.interruptions += [Reply("", 504)] * 6
    crawl.run(BLOG + "/", "http://other.example.net/", until=lambda: archive.site.log, **archive.options)
    assert crawl.run().pages == 3
    assert archive.site.gaps[0] >= 0.3
    assert archive.site.gaps[1] >= 0.02
    assert any("limit=5000" in path for path in archive.site.paths)


def test_the_internet_archive_gets_its_minute_after_a_429_whatever_it_says():
    replies = [Document("", b"", [("Retry-After", "1")], 0, 429), Document("", b"", [], 0, 404)]

    class Unsent(wayback.Wayback):
        async def _send(self, url, limit):
            return replies.pop(0)

    archive = Unsent(Settings(), None, paused_until=0, is_proven=True)
    with pytest.raises(Refused, match="404"):
        asyncio.run(archive.fetch(BLOG, 0))
    assert archive.paused_until > now() + 55


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--wayback", "--wayback-from", "2009-02-30"], "such as 2009, 2009-06"),
        (["--wayback", "--wayback-from", "2012", "--wayback-to", "2009"], "is after --wayback-to"),
        (["--wayback-to", "2009"], "need --wayback"),
        (["--wayback", "--follow"], "Leave one of them out"),
        (["--wayback", "--entries-only"], "cannot use --entries-only"),
        (["--wayback", "--shards", "2"], "Leave out --ray"),
    ],
)
def test_bad_options_are_refused_before_a_folder_is_made(archive, cli, crawl, options, message):
    code, _, err = cli("crawl", crawl.path, archive.site.url, "--wayback-server", archive.site.url, *options)
    assert code and message in err and not crawl.path.exists()


def test_a_server_that_is_no_cdx_server_is_named_and_can_be_corrected(archive, crawl, web):
    with pytest.raises(blogtrawl.UserError, match="/x/cdx is no CDX server"):
        crawl.run(BLOG + "/", wayback=True, wayback_server=web({"*": page("Welcome")}).at("/x"))
    assert crawl.run(**archive.options).pages == 3


def test_no_connection_is_used_again_that_the_archive_was_asked_to_close(archive, crawl):
    answer = archive.site.routes["*"]

    def close_late(request):
        request.close_connection = False
        return answer(request)

    archive.site.routes["*"] = close_late
    status = crawl.run(BLOG + "/", **archive.options)
    assert {request.headers["Connection"] for request in archive.site.log} == {"close"}
    assert len(archive.site.connections) == status.requests > 3
