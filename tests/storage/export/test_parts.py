"""Posts that are not all on their page, from the responses to the export."""

import asyncio
import itertools

import pytest

from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import Job, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.outcomes import Outcome, write_outcomes
from blogtrawl.crawler.frontier.candidates import seed
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_counts
from blogtrawl.storage.queries.totals import usable_posts_in
from blogtrawl.storage.records import Document
from blogtrawl.storage.writing.database import open_database
from tests.corpora import change, exported
from tests.web import post, prose

BLOG = "https://boats.example"
PATHS = ["/oars/", "/oars/2/", "/oars/3/"]
WHOLE = "\n\n".join(prose(path) for path in PATHS)
FRAME = '<html><title>Boats</title><iframe src="/view?n=1"></iframe>'
PROMPT = '<input type="password" name="post_password">'
NOAI = '<meta name="robots" content="noai">'


def part(path, head="", text=None):
    pager = " ".join(f'<a href="{other}">{at}</a>' for at, other in enumerate(PATHS, 1) if other != path)
    return path, post("Oars", head=head, text=f"{text or prose(path)}</p><p>Pages: {pager}")


def feed(path):
    text = f"<content:encoded>{WHOLE}</content:encoded>"
    item = f"<item><title>Oars</title><link>{BLOG}{path}</link>{text}</item>"
    return "/feed", f'<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>{item}</channel></rss>'


def entries_after(path, pages, **filters):
    """Each page is committed alone. The totals must agree with the export."""
    folder = Folder.create(path)
    analyser = Analyser(Setup(str(path), Settings(detector="heuristic", order="breadth")))

    async def write():
        async with open_database(folder) as db:
            for at, (where, html) in enumerate(pages):
                job = Job(seed(BLOG + where), Document(BLOG + where, html.encode(), [], at), is_live=False)
                await write_outcomes(db, [Outcome(job.url, *analyser.analyse([job]))])
                await db.commit()

    asyncio.run(write())
    with folder.snapshot() as stored:
        assert usable_posts_in(read_counts(stored)) == len(exported([path], "entries")[0])
    records, _ = exported([path], "entries", **filters)
    return [(each["url"].removeprefix(BLOG), each["text"], each["complete"]) for each in records]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_the_parts_are_one_entry_in_any_order(tmp_path, order):
    assert entries_after(tmp_path, [part(PATHS[at]) for at in order], include_teasers=True) == [("/oars/", WHOLE, True)]
    pages = {page["url"]: page["entries"][0] for page in exported([tmp_path])[0]}
    assert [pages[BLOG + path]["complete"] for path in PATHS] == [True, False, False]


@pytest.mark.parametrize("kept", [PATHS[:2], PATHS[::2], PATHS[1:2]])
def test_it_is_a_teaser_while_a_part_is_missing(tmp_path, kept):
    found = entries_after(tmp_path, map(part, kept), include_teasers=True)
    assert found == [(kept[0], "\n\n".join(map(prose, kept)), False)]


def test_an_opt_out_on_one_part_covers_all_until_it_is_withdrawn(tmp_path):
    pages = [part(PATHS[2], NOAI), part(PATHS[0]), part(PATHS[1])]
    assert entries_after(tmp_path / "a", pages, include_teasers=True) == []
    assert exported([tmp_path / "a"]) == ([], {"opted_out": 3})
    assert entries_after(tmp_path / "b", [*pages, part(PATHS[2])]) == [("/oars/", WHOLE, True)]


def test_a_pager_whose_pages_repeat_the_post_is_the_comments(tmp_path):
    assert entries_after(tmp_path, [part(path, text=WHOLE) for path in PATHS[:2]])[0][2]


def test_pages_with_their_own_titles_and_days_are_a_series(tmp_path):
    def dated(path, day):
        head = f'<meta property="article:published_time" content="2021-06-0{day}">'
        return path, part(path, head)[1].replace("Oars", f"Day {day}")

    pages = [dated(path, day) for day, path in enumerate(PATHS, 1)]
    assert entries_after(tmp_path, pages) == [(path, prose(path), True) for path in PATHS]


def test_a_framed_post_is_one_entry_under_the_outer_address(tmp_path):
    pages = [("/oars/", FRAME), ("/view?n=1", post("Oars")), feed("/oars/")]
    for at, order in enumerate(itertools.permutations(pages[:2])):
        assert entries_after(tmp_path / str(at), [*order, pages[2]]) == [("/oars/", prose("Oars"), True)]


def test_what_a_private_page_frames_is_private(tmp_path):
    path = "/oars/?token=Zx81kQp07LmWv3Ty55ab"
    entries_after(tmp_path, [(path, FRAME), ("/view?n=1", post("Oars"))])
    change(tmp_path, "INSERT INTO seeds SELECT url, site_id, site_id, NULL FROM pages WHERE url LIKE '%token%'")
    assert exported([tmp_path], "entries") == ([], {"private": 1})


def test_a_feed_does_not_open_a_gate(tmp_path):
    gated = post("Oars", text=f"{prose(1)}</p><p>This post is for paid subscribers")
    pages = [("/oars/", gated), feed("/oars/")]
    assert entries_after(tmp_path, pages, include_teasers=True) == [("/oars/", prose(1), False)]
    assert exported([tmp_path], "entries") == ([], {"teaser": 1})


def test_a_feed_does_not_open_a_locked_post(tmp_path):
    pages = [("/about/", post("About")), feed("/oars/"), ("/oars/", post("Oars", text=PROMPT))]
    assert [url for url, *_ in entries_after(tmp_path, pages, include_teasers=True)] == ["/about/"]
    assert exported([tmp_path], "entries")[1] == {"locked": 1}


def test_a_crawl_fetches_parts_and_frames_at_its_depth_limit_and_walks_through_locked_posts(web, crawl):
    def locked(next_path):
        return post("Private", next_path, text=PROMPT)

    chain = {f"/private-{letter}": locked(f"/private-{chr(ord(letter) + 1)}") for letter in "abcdefgh"}
    site = web({**dict(map(part, PATHS)), "/framed": FRAME, "/view?n=1": post("Framed"), **chain})
    site.routes |= {"/": post("Home", "/oars/", "/framed", *chain)}

    status = crawl.run(site.url, max_depth=1)

    texts = {each["url"]: each["text"] for each in exported([crawl.path], "entries")[0]}
    assert (texts[site.at("/oars/")], texts[site.at("/framed")]) == (WHOLE, prose("Framed"))
    assert {crawl.fates[site.at(path)] for path in chain} == {"locked"} and site.at("/private-i") in crawl.fates
    assert all(site.paths.count(path) == 1 for path in chain) and not status.troubled_host_count
