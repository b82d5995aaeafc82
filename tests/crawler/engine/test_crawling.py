import json

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from tests.web import Reply, page, post, redirect


def test_a_crawl_stores_each_page_once_and_routes_it(web, crawl):
    site = web({"/": page("Home", "/a", "/b", "/gone", "/x.png"), "/a": post("A", "/", "/b"), "/b": page("B", "/a")})

    status = crawl.run(site.url)

    assert sorted(site.paths[:4]) == ["/", "/a", "/b", "/gone"]
    assert site.paths[4:] in (["/gone"], ["/a", "/gone"])  # a second look, after a probe if the miss came last
    assert (status.state, status.ending, status.pages, status.posts) == ("finished", "nothing-left", 3, 1)
    assert status.fates == {"stored": 3, "not-found": 1, "not-html": 1, "site-file": 1}
    assert crawl.query("SELECT url FROM blog_pages") == [(site.at("/a"),)]
    assert len(crawl.query("SELECT url FROM non_blog_pages")) == 2


def test_a_finished_crawl_stays_finished(web, crawl):
    site = web({"/": page("Home", "/a"), "/a": post("A")})
    crawl.run(site.url)
    asked = len(site.log)

    assert crawl.run(site.url).state == "finished"
    assert len(site.log) == asked


def test_the_user_agent_names_us_and_the_contact_and_no_cookie_goes_back(web, crawl):
    site = web({"/": Reply(page("Home", "/a"), headers={"Set-Cookie": "id=1"}), "/a": page("A")})

    crawl.run(site.url, contact="ann@example.org")

    assert all(request.headers["User-Agent"].startswith("blogtrawl/") for request in site.log)
    assert all("ann@example.org" in request.headers["User-Agent"] for request in site.log)
    assert not any("Cookie" in request.headers for request in site.log)


def test_scope_seeds_stays_home_until_the_other_host_becomes_a_seed(web, crawl):
    other = web({"/": page("Other"), "/linked": page("Linked")})
    site = web({"/": page("Home", other.at("/linked"), "/away"), "/away": redirect(other.at("/linked"))})

    crawl.run(site.url, scope="seeds")
    assert other.log == []
    assert crawl.fates[other.at("/linked")] == "out-of-scope"

    crawl.run(other.url)
    assert sorted(other.paths) == ["/", "/linked"]


def test_patterns_filter_links_and_changing_them_lets_the_rest_in(web, crawl):
    paths = ["/blog/a", "/blog/tag/x", "/shop"]
    site = web({"/": page("Home", *paths)} | {path: page(path) for path in paths})

    crawl.run(site.url, include="/blog/", exclude="/tag/")
    assert site.paths == ["/", "/blog/a"]

    crawl.run(include=None, exclude=None)
    assert sorted(site.paths) == ["/", *paths]


def test_depth_is_that_of_the_shortest_way(web, crawl):
    site = web({"/": page("Home", "/a", "/b"), "/a": page("A", "/b"), "/b": page("B", "/c"), "/c": page("C", "/d")})

    crawl.run(site.url, max_depth=2, order="learned")

    assert sorted(site.paths) == ["/", "/a", "/b", "/c"]
    assert crawl.fates[site.at("/d")] == "too-deep"


def test_the_page_budget_is_exact_and_counts_across_restarts(web, crawl):
    sites = [web({"*": lambda request: page(request.path, *(f"/p{n}" for n in range(40)))}) for _ in range(3)]
    seeds = [site.url for site in sites]

    assert crawl.run(*seeds, max_pages=10).pages == 10
    assert crawl.run(*seeds, max_pages=10).ending == "max-pages"
    assert crawl.run(max_pages=25).pages == 25
    assert sum(len(site.paths) for site in sites) == 25


def test_each_site_has_its_own_budget(web, crawl):
    sites = [web({"*": lambda request: page(request.path, *(f"/p{n}" for n in range(9)))}) for _ in range(2)]

    status = crawl.run(*(site.url for site in sites), max_pages_per_site=4)

    assert [len(site.paths) for site in sites] == [4, 4]
    assert status.fates == {"stored": 8, "site-budget": 12}


def test_until_posts_counts_only_posts_that_an_export_gives(web, crawl):
    hidden = '<meta name="robots" content="noindex">'
    posts = {f"/p{n}": post(f"Post {n}", head=hidden if n % 2 else "") for n in range(20)}
    site = web({"/": page("Home", *posts)} | posts)

    status = crawl.run(site.url, until_posts=4)

    assert (status.ending, status.usable_posts) == ("until-posts", 4)


def test_the_time_and_disk_budgets_end_a_crawl(web, crawl):
    site = web({"*": lambda request: page(request.path, f"/{len(site.log)}x")})

    assert crawl.run(site.url, delay=0.1, max_time=1).ending == "max-time"
    assert crawl.run(max_time=None, max_disk="10kB").ending == "max-disk"


def test_noindex_is_followed_but_not_exported_and_nofollow_is_not_followed(web, crawl, cli):
    site = web(
        {
            "/": page("Home", "/a", head='<meta name="robots" content="noindex">'),
            "/a": page("A", "/b", head='<meta name="robots" content="nofollow">'),
        }
    )

    crawl.run(site.url)

    assert site.paths == ["/", "/a"]
    _, output, _ = cli("export", crawl.path, "-o", "-")
    assert [json.loads(line)["url"] for line in output.splitlines()] == [site.at("/a")]


def test_drop_unlike_keeps_blogs_and_what_looked_promising(web, crawl):
    promising = page("About", head='<meta name="generator" content="WordPress 6.4">')
    site = web({"/": page("Home", "/a", "/about"), "/a": post("A"), "/about": promising})

    crawl.run(site.url, drop_unlike=True)

    assert crawl.fates[site.url] == "no-resemblance"
    assert crawl.corpus == {site.at("/a"), site.at("/about")}
    assert crawl.query("SELECT promising FROM non_blog_pages") == [(1,)]


def test_sitemaps_in_robots_and_a_seed_feed_lead_to_pages(web, crawl):
    xml = {"Content-Type": "application/xml"}
    blog = web({"/": page("Home"), "/unlinked": post("Unlinked"), "/robots.txt": "Sitemap: /map.xml"})
    blog.routes["/map.xml"] = Reply(f"<urlset><url><loc>{blog.at('/unlinked')}</loc></url></urlset>", headers=xml)
    burner = web({"/f": Reply(f"<rss><channel><title>T</title><link>{blog.url}</link></channel></rss>", headers=xml)})

    crawl.run(burner.at("/f"), scope="seeds")

    assert crawl.corpus == {blog.url, blog.at("/unlinked")}


def test_links_are_read_as_a_browser_reads_them_and_bad_ones_counted(web, crawl):
    links = ["http://example.org]", "javascript:go()", "a\nb", "c?utm_source=x#comments", "c?replytocom=12", "?p=12"]
    site = web({"/": page("Home", *links, head='<base href="/dir/">'), "*": lambda request: page(request.path)})

    status = crawl.run(site.url, scope="seeds")

    assert sorted(site.paths) == ["/", "/dir/?p=12", "/dir/ab", "/dir/c"]
    assert status.bad_links == 1


def test_dropped_pages_count_against_their_sites_budget_across_restarts(web, crawl):
    site = web({"*": lambda request: page(request.path, *(f"/p{n}" for n in range(9)))})

    crawl.run(site.url, drop_unlike=True, max_pages_per_site=3)
    crawl.run(max_pages_per_site=5)

    assert len(site.paths) == 5


def test_a_page_that_was_imported_can_still_be_crawled(web, crawl):
    site = web({"/": page("Home", "/a"), "/a": page("A", "/b"), "/b": page("B")})
    saved = [Document(site.at(path), site.routes[path].encode()) for path in ("/", "/a")]
    import_documents(Folder.create(crawl.path), saved, Settings(detector="heuristic", processes=1))

    assert crawl.run(site.url).pages == 3
