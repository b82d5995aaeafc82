import ast
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.formats.robots import MAX_ROBOTS_BYTES, Robots, robots_text

HOST = "https://example.org"


def allowed(text, *paths, token="blogtrawl"):
    robots = Robots(text, token)
    return [path for path in paths if robots.allows(HOST + path)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rules_hold_after_a_byte_order_mark(encoding):
    assert allowed(robots_text("User-agent: *\nDisallow: /a".encode(encoding)), "/a", "/b") == ["/b"]


def test_the_longest_match_wins():
    text = "User-agent: *\rDisallow: /\rAllow: /public/\rDisallow: /public/*.php$"
    paths = ["/", "/public/a", "/public/a.php", "/public/a.php?b", "/robots.txt"]
    assert allowed(text, *paths) == ["/public/a", "/public/a.php?b", "/robots.txt"]


def test_punctuation_in_a_rule_counts_as_one_character():
    assert allowed("User-agent: *\nAllow: /*?\nDisallow: /own", "/own?a") == []
    assert allowed("User-agent: *\nDisallow: /*?\nAllow: /tag", "/tag?a") == ["/tag?a"]


@pytest.mark.parametrize(("agent", "is_us"), [("BlogTrawl/1.0", True), ("blog", False), ("blogtrawler", False)])
def test_only_our_whole_token_names_us(agent, is_us):
    text = f"User-agent: *\nDisallow: /\nUser-agent: {agent}\nDisallow:"
    assert bool(allowed(text, "/")) == is_us


def test_a_delay_does_not_end_a_group_and_belongs_to_the_agents_above_it():
    robots = Robots("User-agent: *\nCrawl-delay: 0,5\nUser-agent: other\nCrawl-delay: 60\nDisallow: /a")
    assert (robots.delay, robots.allows(HOST + "/a")) == (0.5, False)


@pytest.mark.parametrize(("value", "delay"), [("3600", 3600), ("10s", 10), (".5", 0.5), ("nan", None), ("-1", None)])
def test_a_delay_is_never_shortened(value, delay):
    assert Robots(f"User-agent: *\nDisallow: /a\nCrawl-delay: {value}").delay == delay


def test_content_signals_go_by_path():
    robots = Robots(
        "User-agent: *\nContent-Signal: Search=yes,ai-train = no\nContent-Signal: /open/ ai-train=yes\nAllow: /\n"
        "User-agent: other\nContent-Signal: search=no\nAllow: /\nUser-agent: blogtrawl\nDisallow: /a"
    )
    assert robots.content_signal(HOST + "/") == "search=yes, ai-train=no"
    assert robots.content_signal(HOST + "/open/a") == "search=yes, ai-train=yes"
    assert Robots("").content_signal(HOST + "/") is None


def test_a_rule_cut_by_the_size_limit_is_dropped_whole():
    start = b"User-agent: *\nDisallow: /\n".ljust(MAX_ROBOTS_BYTES - len(b"\nAllow: /p"), b"#")
    assert allowed(robots_text(start + b"\nAllow: /public\n"), "/private") == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["User-agent", "Allow", "Crawl-delay", "Content-Signal", *": *$/%9é#\n\x85\0"])))
def test_no_text_above_our_group_cancels_its_rule(pieces):
    robots = Robots("".join(pieces) + "\nUser-agent: blogtrawl\nDisallow: /secret")
    assert not robots.allows(HOST + "/secret")
    assert robots.delay is None


def google_cases(folder):
    """(file, robots.txt, URL, agent, allowed) from Google's text protocol buffers."""
    field = re.compile(r'(robotstxt|testurl|useragent):((?:\s*"(?:[^"\\]|\\.)*")+)|expected_outcome: (\w+)')
    for path in sorted(folder.glob("*.textproto")):
        case = {}
        for name, strings, outcome in field.findall(path.read_text(encoding="latin-1")):
            if name:
                case[name] = ast.literal_eval(f"({strings})").encode("latin-1")
            else:
                url, agent = case["testurl"].decode(), case["useragent"].decode()
                yield path.stem, case["robotstxt"], url, agent, outcome == "ALLOWED"


def test_googles_cases_pass_but_for_those_documented(shared):
    cases = list(google_cases(shared / "data/formats/robots/google-spec"))
    differing = [
        (name, url, agent)
        for name, body, url, agent, expected in cases
        if Robots(robots_text(body), agent).allows(url) != expected
    ]
    assert len(cases) == 146
    assert [(name, url.removeprefix("http://foo.")) for name, url, _ in differing] == [
        ("index-page", "com/allowed-slash/"),
        ("non-ascii-paths", "bar/foo/bar/ツ"),
        ("non-ascii-paths", "bar/foo/bar/ツ"),
        ("non-ascii-paths", "bar/foo/bar/baz"),
    ]


@pytest.mark.parametrize(
    ("name", "token", "open_paths", "closed_paths"),
    [
        ("rfc9309-example-simple-robots", "x", "/publications/a", "/a.gif /example/a"),
        ("rfc9309-example-simple-robots", "foobot", "/example/page.html /example/allowed.gif", "/"),
        ("rfc9309-example-simple-robots", "bazbot", "/a.gif", "/example/page.html"),
        ("rfc9309-example-simple-robots", "quxbot", "/a.gif /example/", ""),
        ("rfc9309-example-longest-match-robots", "foobot", "/example/page/", "/example/page/disallowed.gif"),
        ("rfc9309-example-rule-group-merging", "examplebot", "/", "/foo /bar /baz"),
        ("crawl-delay-group-merging", "mybot", "/", "/private/"),
        ("extensions-group-merging", "mybot", "/", "/private/ /login/"),
        ("extensions-group-merging", "x", "/llms.txt", "/"),
        ("merge-rules", "wget", "/foo/bar", "/tmp/bar"),
        ("precedence-of-rules", "testy", "/foo/bar", "/foo /foo/b"),
        ("directive-typos-robots", "bot1", "/", "/desallow/ /dissalow/"),
        ("format-errors-robots", "bot1", "/", "/whitespace-before-colon/ /no-colon/"),
        ("format-errors-robots", "bot2", "/no-colon/", "/no-colon-useragent/"),
        ("malformed-path", "x", "/wiki/", "/wiki/Wikipedia_talk:Mediation_Committee/"),
        ("robots-with-utf8-bom", "x", "/", "/profile"),
        ("robots-with-utf16le-bom", "x", "/", "/profile"),
        ("robots-with-utf16be-bom", "x", "/", "/profile"),
    ],
)
def test_crawler_commons_rules(shared, name, token, open_paths, closed_paths):
    text = robots_text((shared / f"data/formats/robots/crawler-commons/{name}.txt").read_bytes())
    assert allowed(text, *open_paths.split(), *closed_paths.split(), token=token) == open_paths.split()


def test_crawler_commons_extensions(shared):
    def read(name, token="blogtrawl"):
        return Robots((shared / f"data/formats/robots/crawler-commons/{name}.txt").read_text(), token)

    assert [read("crawl-delay-group-merging", token).delay for token in ("mybot", "yourbot", "x")] == [10, None, 30]
    assert read("sitemap-robots-dedup").sitemaps == ["http://example.org/sitemap.xml"]
    assert read("relative-sitemap-robots").sitemaps == ["/sitemap.xml"]
    assert read("extensions-group-merging").content_signal(HOST + "/") == "search=yes, ai-train=yes, ai-input=yes"


def test_on_real_files_each_rule_decides_its_own_path(shared):
    texts = [robots_text(path.read_bytes()) for path in (shared / "data/formats/robots/protego-real").iterdir()]
    rules = {rule for text in texts for rule in re.findall(r"llow: *(/[^\s#]*)", text)[:20]} - {"/robots.txt"}
    assert len(rules) > 1000
    for rule in rules:
        path = rule.replace("*", "x").removesuffix("$")
        assert not allowed(f"User-agent: *\nDisallow: {rule}", path)
        assert allowed(f"User-agent: *\nDisallow: /\nAllow: {rule}", path)
