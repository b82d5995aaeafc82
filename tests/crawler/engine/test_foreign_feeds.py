import pytest

from tests.corpora import exported
from tests.web import Reply, page, post, prose, redirect


def advertising(feed_url, title="First", *links):
    return post(title, *links, head=f'<link rel="alternate" type="application/atom+xml" href="{feed_url}">')


def feed(blog, *names, older=None, media_type="application/atom+xml"):
    entries = "".join(
        f"""<entry><title>{name}</title><link href="{blog.at(name)}"/><published>2020-03-04</published>
        <content>{prose(name)}</content></entry>"""
        for name in names
    )
    links = f'<link href="{blog.url}"/>' + (f'<link rel="next" href="{older}"/>' if older else "")
    return Reply(f"<feed>{links}{entries}</feed>", headers={"Content-Type": media_type})


def titles(crawl, site):
    records, _ = exported([crawl.path], "entries")
    return sorted(record["title"] for record in records if record["site"] in (site.host, site.host.partition(":")[0]))


@pytest.mark.parametrize("scope", ["seeds", "web"])
def test_a_feed_on_another_domain_gives_its_entries_to_its_blog(web, crawl, scope):
    burner, direct, redirecting, paged = web({}), web({}), web({}), web({})
    direct.routes["/"] = advertising(burner.at("/direct"))
    redirecting.routes |= {"/": advertising("/feed"), "/feed": redirect(burner.at("/redirected"))}
    paged.routes |= {
        "/": advertising("/feed"),
        "/feed": feed(paged, "c1", older=burner.at("/2"), media_type="binary/octet-stream"),
    }
    burner.routes |= {
        "/direct": feed(direct, "a", media_type="application/x-download"),
        "/redirected": feed(redirecting, "b"),
        "/2": feed(paged, "c2", older=burner.at("/3")),
        "/3": feed(paged, "c3"),
    }

    crawl.run(direct.url, redirecting.url, paged.url, scope=scope)

    assert titles(crawl, direct) == ["First", "a"]
    assert titles(crawl, redirecting) == ["First", "b"]
    assert titles(crawl, paged) == ["First", "c1", "c2", "c3"]
    assert sorted(path for path in burner.paths if ".well-known" not in path) == ["/2", "/3", "/direct", "/redirected"]


def test_a_feed_and_a_blog_must_each_name_the_other(web, crawl):
    burner, blog, stranger = web({}), web({"/": post("First")}), web({})
    stranger.routes["/"] = advertising(burner.at("/planted"), "Stranger")
    burner.routes["/planted"] = feed(blog, "planted")

    crawl.run(blog.url, stranger.url)

    assert sorted(record["title"] for record in exported([crawl.path], "entries")[0]) == ["First", "Stranger"]


@pytest.mark.parametrize("first", ["the feed", "a stranger", "a plain link"])
def test_a_feed_that_was_met_earlier_still_goes_to_its_blog(web, crawl, first):
    burner, blog = web({}), web({})
    blog.routes["/"] = advertising(burner.at("/feed"))
    burner.routes["/feed"] = feed(blog, "a")
    seeds = {
        "the feed": burner.at("/feed"),
        "a stranger": web({"/": advertising(burner.at("/feed"), "Stranger")}).url,
        "a plain link": web({"/": page("Links", burner.at("/feed"))}).url,
    }
    crawl.run(seeds[first], scope="seeds")

    crawl.run(blog.url)
    crawl.run(web({"/": advertising(burner.at("/feed"), "Latecomer")}).url)

    assert titles(crawl, blog) == ["First", "a"]
    assert burner.paths.count("/feed") <= 2


def test_a_page_that_is_named_as_a_feed_stays_out_of_scope(web, crawl):
    other = web({"/": post("Other", "/more")})
    blog = web({"/": advertising(other.url)})

    crawl.run(blog.url, scope="seeds")

    assert crawl.fates == {blog.url: "stored", other.url: "out-of-scope"}
