"""Authors' wishes from the response to every export, the totals and `why`."""

import gzip
import itertools
import json

import pytest

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.models.formats.tdmrep import TDMREP_PATH
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from tests.corpora import change, exported, urls
from tests.web import Reply, page, post, prose, redirect

SETTINGS = Settings(detector="heuristic", processes=1)
ANN = "https://ann.org"
BAN = "User-agent: GPTBot\nDisallow: /"
NOAI = '<meta name="robots" content="noai">'
RESERVED = '[{"location": "/", "tdm-reservation": 1}]'


def answer(url, body, at=1, status=200, headers=None):
    return Document(url, body.encode(), list(({"Content-Type": "text/html"} | (headers or {})).items()), at, status)


def feed(origin, *names):
    items = "".join(
        f"<item><title>{name}</title><link>{origin}/2024/03/{name}</link>"
        "<pubDate>Fri, 15 Mar 2024 10:00:00 GMT</pubDate>"
        f"<content:encoded>{prose(name)}</content:encoded></item>"
        for name in names
    )
    namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    return f'<rss version="2.0" {namespace}><channel><title>Ann</title>{items}</channel></rss>'


def index(*names, linked=True):
    articles = "".join(
        f'<article class="post"><h2>{f"<a href=/2024/03/{name}>{name}</a>" if linked else name}</h2>'
        f'<time datetime="2024-03-1{day}">March 1{day}, 2024</time><p>{prose(name)}</p></article>'
        for day, name in enumerate(names)
    )
    return f'<html lang="en"><head><meta name="generator" content="WordPress"></head><body><main>{articles}</main>'


def blog(origin, *names, head="", at=1):
    return [answer(f"{origin}/2024/03/{name}", post(name, head=head), at) for name in names]


def take(path, *answers):
    import_documents(Folder.create(path), answers, SETTINGS)
    return path


def names(folders):
    return {url.rpartition("/")[2] for url in urls(exported(folders, "entries")[0])}


def usable(path):
    return read_status(Folder.open(path)).usable_posts


def wishes(origin):
    """For each way to state a wish: the answer that states it at time 2, and one that withdraws it at time 3."""
    robots, tdmrep = f"{origin}/robots.txt", f"{origin}/.well-known/tdmrep.json"
    return {
        "robots_ai_agents": (answer(robots, BAN, 2), answer(robots, "", 3, 404)),
        "robots_content_signal": (answer(robots, "Content-Signal: ai-train=no", 2), answer(robots, "# none", 3)),
        "robots_content_usage": (answer(robots, "Content-Usage: train-ai=n", 2), answer(robots, "Allow: /", 3)),
        "robots_disallow": (answer(robots, "User-agent: *\nDisallow: /", 2), answer(robots, "", 3)),
        "tdmrep": (answer(tdmrep, RESERVED, 2), answer(tdmrep, "[]", 3)),
        "noai": (answer(f"{origin}/", page("Home", head=NOAI), 2), answer(f"{origin}/", page("Home"), 3)),
        "content_usage": (
            answer(f"{origin}/", page("Home"), 2, headers={"Content-Usage": "train-ai=n"}),
            answer(f"{origin}/", page("Home"), 3),
        ),
    }


SIGNALS = list(wishes(ANN))


def steps():
    """The answers of a site for each signal: its posts, its wish, and the wish's withdrawal."""
    origins = {signal: f"https://site{number}.org" for number, signal in enumerate(SIGNALS)}
    posts = [each for origin in origins.values() for each in blog(origin, "rye")]
    return posts, *map(list, zip(*(wishes(origin)[signal] for signal, origin in origins.items()), strict=True))


def test_a_later_wish_covers_earlier_posts_and_everything_says_by_which_signal(tmp_path, cli):
    posts, stated, _ = steps()
    folder = take(tmp_path / "crawl", *posts)
    assert usable(folder) == len(SIGNALS)
    take(folder, *stated)
    assert (usable(folder), names(folder), exported(folder, "blogs")[0]) == (0, set(), [])
    assert len(exported(folder, "entries", include_opted_out=True)[0]) == len(SIGNALS)

    summary = json.loads(cli("export", folder, "--unit", "entries", "-o", tmp_path / "set", "--json")[1])
    assert (summary["left_out"], summary["opt_outs"]) == ({"opted_out": len(SIGNALS)}, dict.fromkeys(SIGNALS, 1))
    in_words = "by a robots.txt that shuts out AI-training agents"
    assert in_words in (tmp_path / "set/README.md").read_text()
    assert in_words in cli("export", folder, "-o", tmp_path / "a.csv")[1]
    assert f"{in_words}, which keeps out 1 of" in cli("why", folder, posts[0].url)[1]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0), (0, 2, 1)])
def test_the_latest_answer_counts_in_any_order_and_across_folders(tmp_path, order):
    expected = len(SIGNALS) if 2 in order else 0
    for step in order:
        take(tmp_path / "all", *steps()[step])
    apart = [take(tmp_path / str(step), *steps()[step]) for step in order]
    assert usable(tmp_path / "all") == expected
    assert len(exported(tmp_path / "all", "entries")[0]) == len(exported(apart, "entries")[0]) == expected


def test_a_refusal_or_a_challenge_in_place_of_robots_txt_withdraws_nothing(tmp_path):
    robots = f"{ANN}/robots.txt"
    troubles = [answer(robots, "", 3, 403), answer(robots, "", 4, 503), answer(robots, page("Just a moment"), 5)]
    assert names(take(tmp_path, *blog(ANN, "rye"), answer(robots, BAN, 2), *troubles)) == set()


def test_of_copies_with_the_same_text_the_newest_ones_marks_count(tmp_path):
    copies = {1: "", 2: NOAI, 3: ""}
    orders = [*itertools.permutations([1, 2]), *itertools.permutations([1, 2, 3])]
    for turn in range(3):
        sent = [(number, order[turn]) for number, order in enumerate(orders) if turn < len(order)]
        take(
            tmp_path, *(blog(f"https://s{number}.org", f"p{number}", head=copies[at], at=at)[0] for number, at in sent)
        )
    assert names(tmp_path) == {f"p{number}" for number, order in enumerate(orders) if 3 in order}


def test_noindex_on_the_front_page_and_the_new_posts_covers_the_old_ones(tmp_path):
    head = '<meta name="robots" content="noindex">'
    take(tmp_path, *blog(ANN, "rye"), answer(f"{ANN}/", page("Home", head=head), 2))
    assert names(tmp_path) == {"rye"}
    take(tmp_path, answer(f"{ANN}/2024/04/tea", post("tea", date="2024-04-01", head=head), 3))
    assert (usable(tmp_path), exported(tmp_path, "entries")[1]) == (0, {"noindex": 2})


def test_a_copys_mark_keeps_the_post_out_until_the_copy_changes(tmp_path):
    copy = f"{ANN}/2024/03/rye-once-more"
    take(tmp_path, *blog(ANN, "rye"), answer(copy, post("rye", head=NOAI)))
    assert names(tmp_path) == set()
    take(tmp_path, answer(copy, post("tea", head=NOAI), 2))
    assert names(tmp_path) == {"rye"}


def test_a_shared_hosts_file_covers_all_its_blogs_and_a_blogs_mark_only_its_own(tmp_path):
    ann, bob = "https://medium.com/@ann", "https://medium.com/@bob"
    others = [
        *blog("https://a.ann.org", "a"),
        *blog("https://b.ann.org", "b"),
        answer("https://a.ann.org/robots.txt", BAN),
    ]
    take(tmp_path, *blog(ann, "rye"), *blog(bob, "tea"), answer(ann, page("Ann", head=NOAI)), *others)
    assert names(tmp_path) == {"tea", "b"}
    assert names(take(tmp_path, answer("https://medium.com/robots.txt", BAN))) == {"b"}


@pytest.mark.parametrize(
    "header",
    [
        {"X-Robots-Tag": "noai"},
        {"TDM-Reservation": "1"},
        {"Content-Signal": "ai-train=no"},
        {"Content-Usage": "train-ai=n"},
    ],
)
def test_a_mark_in_a_feeds_headers_keeps_its_entries_out(tmp_path, header):
    take(tmp_path, *blog(ANN, "rye"), answer(f"{ANN}/feed", feed(ANN, "rye", "tea"), headers=header))
    assert (names(tmp_path), exported(tmp_path, "entries")[1]) == ({"rye"}, {"opted_out": 1})


def test_no_export_holds_the_text_of_a_post_that_is_left_out(tmp_path, cli):
    shown = ("rye", "marked", "forbidden")
    folder = take(
        tmp_path / "crawl",
        *blog(ANN, "rye"),
        *blog(ANN, "marked", head=NOAI),
        answer(f"{ANN}/robots.txt", "User-agent: *\nDisallow: /2024/03/forbidden"),
        answer(f"{ANN}/", index(*shown)),
        answer(f"{ANN}/page/2", index("marked", "old", "older", linked=False)),
        answer(f"{ANN}/about", page("About", text=f"{prose('marked')[:200]}… Read more")),
        *blog("https://bob.org", "tea"),
        answer("https://bob.org/robots.txt", "User-agent: *\nDisallow: /2024/03/forbidden"),
        answer("https://bob.org/feed", feed("https://bob.org", "forbidden", "fed")),
    )
    assert {"rye", "fed"} <= names(folder)
    outputs = [("a.jsonl", "pages"), ("b.jsonl", "entries"), ("c.csv", "links"), ("d.warc.gz", "pages")]
    for name, unit in outputs:
        for options, is_there in [((), False), (("--include-opted-out",), unit != "links")]:
            assert cli("export", folder, "-o", tmp_path / name, "--unit", unit, *options)[0] == 0
            written = (tmp_path / name).read_bytes()
            text = (gzip.decompress(written) if name.endswith(".gz") else written).decode()
            assert [prose(each)[:60] in text for each in shown[1:]] == [is_there] * 2, (name, options)
    summary = json.loads(cli("export", folder, "-o", tmp_path / "e.warc", "--json")[1])
    assert summary["left_out"] == {"shows_withheld": 3, "opted_out": 1}


def text(body, status=200):
    return Reply(body, status, {"Content-Type": "text/plain"})


def routes(name, **more):
    return {"/": page("Home", f"/2024/03/{name}"), f"/2024/03/{name}": post(name)} | more


def test_tdmrep_json_may_redirect_to_another_file_of_its_host(web, crawl):
    site = web(routes("rye", **{TDMREP_PATH: redirect("/static/tdm.json", 301), "/static/tdm.json": text(RESERVED)}))

    assert crawl.run(site.url).opted_out_posts == {"tdmrep": 1}


def test_a_crawl_asks_each_blog_once_for_tdmrep_json_whatever_its_limits(web, crawl, cli):
    answers = [text(RESERVED), text("", 404), text("", 403), page("Any"), redirect("/login")]
    sites = [web(routes(f"p{number}", **{TDMREP_PATH: each})) for number, each in enumerate(answers)]
    shop = web({"/": page("Shop"), TDMREP_PATH: text(RESERVED)})
    limits = {"scope": "seeds", "max_depth": 1, "include": ["2024"], "max_pages_per_site": 2}
    status = crawl.run(*(site.url for site in [*sites, shop]), **limits)
    assert [sum(request.path == TDMREP_PATH for request in site.log) for site in [*sites, shop]] == [1] * 5 + [0]
    assert status.fates == {"stored": 11, "site-file": 5}
    assert (status.usable_posts, status.opted_out_posts) == (4, {"tdmrep": 1})
    assert "1 post opted out by a reservation in /.well-known/tdmrep.json" in cli("status", crawl.path)[1]


def test_a_crawl_that_ends_on_its_budget_still_asks_for_tdmrep_json(web, crawl):
    site = web(routes("rye", **{TDMREP_PATH: text(RESERVED)}))
    status = crawl.run(site.at("/2024/03/rye"), max_pages=1)
    assert (status.ending, status.fates["stored"], status.opted_out_posts) == ("max-pages", 1, {"tdmrep": 1})


def test_a_front_pages_mark_covers_the_blogs_other_address(tmp_path):
    fronts = [answer(url, page(url, head=NOAI)) for url in ("https://ann.tumblr.com/", "https://medium.com/@cy")]
    posts = {"rye": "https://www.tumblr.com/ann", "oat": "https://cy.medium.com", "tea": "https://www.tumblr.com/bob"}
    take(tmp_path, *(each for name, origin in posts.items() for each in blog(origin, name)))
    assert names(tmp_path) == set(posts)
    assert names(take(tmp_path, *fronts)) == {"tea"}


def test_a_crawl_follows_robots_txt_as_it_changes_and_forgets_no_wish_for_a_refusal(web, crawl):
    site = web(routes("rye", **{"*": lambda request: page(request.path)}))
    crawl.run(site.url)
    turns = [(text("Content-Signal: ai-train=no"), 0), (text("", 404), 1), (text(BAN), 0), (text("Denied", 403), 0)]
    for number, (robots, usable_posts) in enumerate(turns):
        site.routes["/robots.txt"] = robots
        change(crawl.path, "UPDATE robots SET fetched_at = 0")
        assert crawl.run(site.at(f"/more{number}")).usable_posts == len(names(crawl.path)) == usable_posts


def test_until_posts_does_not_count_what_robots_txt_opts_out(web, crawl):
    def chain(request):
        number = int(request.path.rpartition("/p")[2])
        return post(f"{request.headers['Host']} {number}", f"/2024/03/p{number + 1}")

    closed, opened = web({"*": chain, "/robots.txt": text(BAN)}), web({"*": chain, "/robots.txt": ""})
    status = crawl.run(closed.at("/2024/03/p0"), opened.at("/2024/03/p0"), until_posts=4)
    assert (status.ending, len(names(crawl.path))) == ("until-posts", 4)
    assert status.opted_out_posts["robots_ai_agents"] == status.posts - 4
