import json
from itertools import permutations

from tests.wayback import PARKED, SPAM, blog_post, front
from tests.web import prose

TOOLBAR = "<!-- BEGIN WAYBACK TOOLBAR INSERT --><p>Seven captures of this page.</p><!-- END WAYBACK TOOLBAR INSERT -->"


def record(url, year, html, is_replay=True):
    body = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{html.replace('<p>', TOOLBAR * is_replay + '<p>', 1)}"
    address = f"https://web.archive.org/web/{year}0601120000/{url}" if is_replay else url
    day = f"{2024 if is_replay else year}-01-01"
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {address}\r\nWARC-Date: {day}T00:00:00Z\r\n"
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


def imported(cli, tmp_path, *records):
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    assert cli("import", tmp_path / "c", tmp_path / "a.warc", "--detector", "heuristic")[0] == 0
    _, out, _ = cli("export", tmp_path / "c", "--unit", "entries", "--include-teasers", "-o", "-")
    return {each["url"]: each["text"] for each in map(json.loads, out.splitlines())}


def test_an_imported_notice_of_exclusion_holds_for_other_captures_and_for_lists(cli, tmp_path):
    notice = "<div>This URL has been excluded from the Wayback Machine.</div>"
    found = imported(
        cli,
        tmp_path,
        record("http://ann.org/", 2010, front("Ann", "beans", "leeks", "kale")),
        record("http://ann.org/beans/", 2010, blog_post("beans")),
        *(record(f"http://ann.org/{slug}/", 2012, notice) for slug in ("beans", "leeks")),
    )
    assert set(found) == {"http://ann.org/kale/"}


def test_an_ordinary_import_takes_a_post_as_its_author_shortened_it(cli, tmp_path):
    texts = {2020: f"{prose('beans')}</p><p>{prose('more', 30)}", 2021: prose("beans")}
    records = [
        record("http://ann.org/beans/", year, blog_post("beans", text=text), False) for year, text in texts.items()
    ]
    assert imported(cli, tmp_path, *records) == {"http://ann.org/beans/": prose("beans")}
