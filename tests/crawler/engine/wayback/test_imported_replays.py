import json
from itertools import permutations

from tests.wayback import PARKED, SPAM, blog_post
from tests.web import prose

TOOLBAR = "<!-- BEGIN WAYBACK TOOLBAR INSERT --><p>Seven captures of this page.</p><!-- END WAYBACK TOOLBAR INSERT -->"


def record(url, year, html):
    body = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{html.replace('<p>', TOOLBAR + '<p>', 1)}"
    address = f"https://web.archive.org/web/{year}0601120000/{url}"
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {address}\r\nWARC-Date: 2024-01-01T00:00:00Z\r\n"
    return f"{head}Content-Type: application/http\r\nContent-Length: {len(body)}\r\n\r\n{body}\r\n\r\n".encode()


def test_replays_are_stored_under_their_own_sites_and_the_best_wins_in_any_order(cli, tmp_path):
    def captures(slug, spoiled):
        link = '<a href="/web/20120601120000/http://seeds.example.net/">Edited</a>.'
        return (2010, blog_post(slug)[:700]), (2012, blog_post(slug, text=f"{prose(slug)} {link}")), (2015, spoiled)

    spoils = [PARKED, *(blog_post("beans", text=text) for text in (SPAM, "Gone.", prose("another", 12)))]
    orders = [order for spoiled in spoils for order in permutations(captures("beans", spoiled))]
    for name, places in (("first", [0]), ("rest", [1, 2])):
        records = [record(f"http://blog{n}.org/beans/", *order[at]) for n, order in enumerate(orders) for at in places]
        (tmp_path / name).with_suffix(".warc").write_bytes(b"".join(records))
        assert cli("import", tmp_path / "c", tmp_path / f"{name}.warc", "--detector", "heuristic")[0] == 0

    _, out, _ = cli("export", tmp_path / "c", "--unit", "entries", "--text", "markdown", "-o", "-")
    entries = [json.loads(line) for line in out.splitlines()]
    assert {(each["url"], each["site"]) for each in entries} == {
        (f"http://blog{n}.org/beans/", f"blog{n}.org") for n in range(len(orders))
    }
    assert {(each["fetched_at"][:4], each["text"].strip()) for each in entries} == {
        ("2012", f"{prose('beans')} [Edited](http://seeds.example.net/).")
    }
