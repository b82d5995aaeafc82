from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.hosts.yields import STALE_PER_PATTERN
from tests.web import Reply, page, post


def test_a_repeating_path_stops_within_a_few_dozen_requests(web, crawl):
    site = web({"*": lambda request: page(request.path, "a/", "b/")})

    status = crawl.run(site.url)

    assert status.fates["trap"]
    assert len(site.paths) < 60


def test_an_endless_calendar_is_cut_when_it_shows_nothing_new(web, crawl):
    def year(request):
        number = int(request.path.partition("=")[2] or 2000)
        return page(f"Events in {number}", f"/?year={number + 1}", text=f"There are no events in {number}.")

    site = web({"*": year, "/robots.txt": ""})

    assert crawl.run(site.url).fates["trap"] == 1
    assert len(site.paths) < 70


def test_tags_that_combine_without_end_are_cut_and_the_posts_kept(web, crawl):
    tags = ["red", "green", "blue", "cats", "dogs", "fish", "rain", "snow"]

    def tagged(request):
        chosen = parse_qs(urlsplit(request.path).query).get("tags", [""])[0].split()
        more = ["/list?tags=" + "+".join([*chosen, tag]) for tag in tags if tag not in chosen]
        return page(f"Tagged {' '.join(chosen)}", *more, *posts, text=f"Posts tagged {' and '.join(chosen)}.")

    posts = {f"/post-{n}": post(f"Post {n}") for n in range(5)}
    site = web({"*": tagged, "/robots.txt": ""} | posts)

    status = crawl.run(site.url)

    assert status.posts == 5
    assert len(site.paths) < STALE_PER_PATTERN + 45  # the rest are the posts, the first tags and the host's checks


def test_a_long_chain_of_real_pages_is_not_cut(web, crawl):
    def chapter(request):
        number = int(request.path.partition("=")[2] or 0)
        return page(f"Chapter {number}", *([f"/?page={number + 1}"] if number < 79 else []))

    assert crawl.run(web({"*": chapter, "/robots.txt": ""}).url).fates == {"stored": 80}


def bare(body):
    return f"<html><head><title>Light</title></head><body>{body}</body></html>"


def numbered(show):
    return {"*": lambda request: bare(show(int(request.path.partition("=")[2] or 0))), "/robots.txt": ""}


def day(number):
    return date(2015, 1, 1) - timedelta(number)


def test_a_calendar_of_days_is_cut_once_it_has_named_every_month(web, crawl):
    site = web(numbered(lambda n: f'<p>No events on {day(5 * n):%d %B %Y}.</p><a href="/?n={n + 1}"></a>'))

    assert crawl.run(site.url, until=lambda: len(site.log) > 500).fates["trap"] == 1


def test_photo_blogs_come_in_whole(web, crawl):
    def photo(number):
        shown = f'<img src="/i/{number}.jpg"><p>{day(number):%Y-%m-%d}</p>'
        return f'{shown}<a href="/?n={min(number + 1, 298)}">previous</a>'

    def thumbnails(number):
        shown = "".join(f'<a href="/{number}-{n}"><img data-src="/t/{number}-{n}.jpg"></a>' for n in range(2))
        return f'{shown}<a href="/?page={min(number + 1, 99)}">Older posts</a>'

    posts = {f"/{number}-{n}": post(f"Post {number} {n}") for number in range(100) for n in range(2)}
    photos, gallery = web(numbered(photo)), web(numbered(thumbnails) | posts)

    assert "trap" not in crawl.run(photos.url, gallery.url).fates
    assert photos.paths[-1] == "/?n=298"
    assert set(gallery.paths) > set(posts)


def test_a_rotating_banner_does_not_keep_a_calendar_going(web, crawl):
    banners = [
        lambda n: f'<img src="/i/{n % 5}.jpg"><p>No events on {day(n)}.</p>',
        lambda n: f'<img src="/i/top.jpg?r={n}"><p>No events on {day(n)}.</p>',
        lambda n: f'<header><img src="/i/{n}.jpg"></header><p>No events on {day(n)}.</p>',
        lambda n: f'<a href="/?n=0"><img src="/banners/{n}.jpg"></a><p>No events on {day(n)}.</p>',
        lambda n: f'<img src="/i/{n}.gif" width="468" height="60"><p>No events on {day(n)}.</p>',
        lambda n: f'<img src="/i/{n}.jpg"><p>No events in {2000 + n}.</p>',
        lambda n: f'<img src="/i/{n}.jpg"><p>No events on {day(-n - 20_000)}.</p>',
    ]
    link = '<a href="/?n={0}"><img src="next.gif"></a><a href="/?n={0}"><img src="on.gif"></a>'.format
    sites = [web(numbered(lambda n, banner=banner: banner(n) + link(n + 1))) for banner in banners]

    assert crawl.run(*(site.url for site in sites)).fates["trap"] == len(sites)
    assert max(len(site.paths) for site in sites) < 130


def test_endless_subdomains_end_after_a_few_stale_pages():
    parent = candidates.seed("http://a.example.org/")

    assert candidates.linked("http://b.example.org/", parent, 0.5, stale=2).fate == "waiting"
    assert candidates.linked("http://b.example.org/", parent, 0.5, stale=3).fate == "trap"
    assert candidates.linked("http://another.org/", parent, 0.5, stale=3).fate == "waiting"
    assert candidates.linked("http://a.example.org/next", parent, 0.5, stale=3).fate == "waiting"


def test_a_pattern_that_gives_only_errors_is_given_up_and_others_go_on(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.yields.MISSES_PER_PATTERN", 20)
    site = web({"/": page("Home", *(f"/dead/{n}" for n in range(900)), "/live"), "/live": post("Live")})

    status = crawl.run(site.url)

    assert status.posts == 1
    assert status.fates["fruitless"] > 600


def test_more_hosts_and_urls_than_the_window_holds_are_all_fetched(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.run.HOSTS_PER_PROCESS", 3)
    monkeypatch.setattr("blogtrawl.crawler.frontier.window.URLS_IN_MEMORY", 12)
    monkeypatch.setattr("blogtrawl.crawler.frontier.window.TURN_SECONDS", 0.1)
    sites = [web({"*": lambda request: page(request.path, *(f"/p{n}" for n in range(25)))}) for _ in range(8)]

    assert crawl.run(*(site.url for site in sites), delay=0.02).pages == 8 * 26
    assert all(len(site.paths) == 26 and min(site.gaps) >= 0.015 for site in sites)


def test_sitemaps_nest_but_not_without_end(web, crawl):
    def sitemap(request):
        number = int(request.path.partition("=")[2])
        entries = f"<sitemap><loc>{site.at(f'/map?n={number + 1}')}</loc></sitemap>"
        if number == 0:
            entries += f"<sitemap><loc>{site.at('/posts.xml')}</loc></sitemap>"
        return Reply(f"<sitemapindex>{entries}</sitemapindex>", headers={"Content-Type": "text/xml"})

    site = web({"*": sitemap, "/robots.txt": "", "/a": post("A")})
    site.routes["/posts.xml"] = f"<urlset><url><loc>{site.at('/a')}</loc></url></urlset>"

    assert crawl.run(site.at("/map?n=0")).posts == 1
    assert len(site.paths) < 70


def test_widening_a_setting_lets_in_no_file_and_no_trap(web, crawl):
    site = web({"/": page("Home", "/a", "/photo.jpg", "/a/b/a/b/a/b/a/b/", f"http://{'x' * 2100}/"), "/a": page("A")})
    crawl.run(site.url, max_depth=0, scope="seeds")

    crawl.run(max_depth=1)

    assert site.paths == ["/", "/a"]
