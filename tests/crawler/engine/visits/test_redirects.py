from tests.web import Reply, page, post, redirect


def with_cookie(target, cookie="seen=1"):
    return Reply(status=302, headers={"Location": target, "Set-Cookie": f"{cookie}; Path=/"})


def gated(body, gate):
    return lambda request: body if "seen=1" in request.headers.get("Cookie", "") else gate


def test_a_redirect_that_sets_a_cookie_and_leads_back_gives_its_page(web, crawl):
    posts = [f"/p{n}" for n in range(8)]
    home = page("Home", *posts)
    by_way_of = web({"/": gated(home, redirect("/set")), "/set": with_cookie("/")})
    by_way_of.routes |= {path: gated(post(path), redirect(f"/set?next={path}")) for path in posts}
    by_way_of.routes |= {f"/set?next={path}": with_cookie(path) for path in posts}
    to_itself = web({path: gated(home if path == "/" else post(path), with_cookie(path)) for path in ["/", *posts]})
    one_gate = web({"/": home, "/set": lambda request: with_cookie(request.headers["Cookie"].removeprefix("to="))})
    one_gate.routes |= {path: gated(post(path), with_cookie("/set", f"to={path}")) for path in posts}
    sites = (by_way_of, to_itself, one_gate)

    crawl.run(*(site.url for site in sites))

    assert crawl.corpus == {site.at(path) for site in sites for path in ["/", *posts]}
    assert not any(b"seen=1" in file.read_bytes() for file in crawl.path.iterdir())


def test_cookies_stay_within_their_chain_and_their_host(web, crawl):
    other = web({"/": page("Other")})
    site = web(
        {"/": with_cookie("/in"), "/in": page("In", "/a", "/out"), "/a": page("A"), "/out": with_cookie(other.url)}
    )

    crawl.run(site.url)

    assert [request.path for request in site.log + other.log if "Cookie" in request.headers] == ["/in"]


def test_robots_txt_behind_a_cookie_is_obeyed(web, crawl):
    rules = gated("User-agent: *\nDisallow: /a", with_cookie("/robots.txt"))
    site = web({"/robots.txt": rules, "/": page("Home", "/a")})

    crawl.run(site.url)

    assert site.paths == ["/"]


def test_a_true_loop_is_a_failure(web, crawl, brisk):
    plain = web({"/": redirect("/a"), "/a": redirect("/b"), "/b": redirect("/")})
    baking = web({"/": with_cookie("/a"), "/a": with_cookie("/")})
    spinning = web({"/": with_cookie("/")})

    status = crawl.run(plain.url, baking.url, spinning.url)

    looping = {url.split("/")[2] for url, fate in crawl.fates.items() if fate == "too-many-redirects"}
    assert looping == {plain.host, baking.host, spinning.host}
    assert status.requests < 100


def test_under_scope_seeds_a_seed_is_followed_to_its_new_home_but_not_to_a_notice(web, crawl):
    new = web({"/blog/": page("Home", "/a"), "/a": post("A")})
    between = web({"/": redirect(new.at("/blog/"), 301), "/x": page("X")})
    new.routes["/a"] = post("A", between.at("/x"))
    old = web({"/": redirect(between.url, 301)})
    hoster = web({"*": page("Buy hosting", "/prices")})
    closed = web({"/": redirect(hoster.at("/closed"))})

    crawl.run(old.url, closed.url, scope="seeds")

    assert crawl.corpus == {new.at("/blog/"), new.at("/a")}
    assert hoster.log == []
