import io
import json
import os
import pty
import sys
from pathlib import Path

import pytest

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.cli.main import build_parser
from tests.web import Reply, page, post, redirect

QUICK = ("--delay", "0", "--no-workers", "--processes", "1")


def test_seeds_come_from_arguments_files_urls_standard_input_and_the_config(web, crawl, cli, tmp_path, monkeypatch):
    site = web({"*": lambda request: page(request.path), "/robots.txt": ""})
    site.routes["/list.txt"] = Reply(site.at("/remote"), headers={"Content-Type": "text/plain"})
    (tmp_path / "seeds.csv").write_text(f"My blogs\nname;address\nA;{site.at('/file')}\nB;ask Ann\n", "utf-16")
    (tmp_path / "crawl.toml").write_text('seeds = "seeds.csv"\nmax-pages = 50\nscope = "seeds"\n')
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(site.at("/piped").encode())))
    lists = ("--seeds", "-", "--seeds", site.at("/list.txt"), "--config", tmp_path / "crawl.toml")

    code, output, said = cli("crawl", crawl.path, *QUICK, site.at("/typed"), *lists, "--max-pages", "9")

    assert (code, output) == (0, "")
    assert "line 4" in said and f"Next: blogtrawl export {crawl.path}" in said
    assert crawl.corpus == {site.at(path) for path in ("/typed", "/file", "/remote", "/piped")}
    assert (load_settings(crawl.folder).max_pages, load_settings(crawl.folder).scope) == (9, "seeds")


def test_a_crawl_that_stored_nothing_says_why_and_fails(web, crawl, cli):
    site = web({"/robots.txt": "User-agent: *\nDisallow: /"})

    code, _, said = cli("crawl", crawl.path, f"http://ann:hunter2@{site.host}/", *QUICK)

    assert code == 1
    assert f"{site.url}: robots.txt rules it out" in said
    assert "hunter2" not in said and not any(b"hunter2" in file.read_bytes() for file in crawl.path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crawl"], "needs seeds"),
        (["crawl", "not a url"], "not a web address"),
        (["crawl", "--seeds", "missing.txt"], "missing.txt"),
        (["crawl", "example.org", "--delay", "soon"], "delay cannot be 'soon'"),
        (["crawl", "example.org", "--config", "missing.toml"], "no settings file"),
        (["resume"], "not a crawl folder"),
        (["import", "missing.warc"], "missing.warc"),
    ],
)
def test_bad_input_is_named_and_makes_no_folder(crawl, cli, arguments, message):
    code, _, said = cli(arguments[0], crawl.path, *arguments[1:])

    assert code == 2 and message in said
    assert not crawl.path.exists()


def test_status_and_why_tell_what_happened_and_keep_escapes_as_text(web, crawl, cli):
    odd = Reply(headers={"Content-Type": "audio/\x9b31m"})
    site = web({"/": page("Home", "/old", "/odd"), "/old": redirect("/new"), "/new": post("New"), "/odd": odd})
    crawl.run(site.url)

    assert json.loads(cli("status", crawl.path, "--json")[1])["fates"] == {
        "stored": 2,
        "redirected": 1,
        "not-html": 1,
        "site-file": 1,
    }
    assert "1 blog, 1 non-blog" in cli("status", crawl.path)[1]
    story = cli("why", crawl.path, site.at("/old#top"))[1]
    assert "redirected" in story and "label: blog (post)" in story and f"reached from {site.url}" in story
    assert "\x9b" not in cli("why", crawl.path, site.at("/odd"))[1]
    assert "unknown" in cli("why", crawl.path, site.at("/never"))[1]


def test_a_label_finds_its_page_by_any_address_that_leads_to_it(web, crawl, cli, tmp_path):
    site = web({"/": page("Home", "/old", "/b/"), "/old": redirect("/a"), "/a": post("A"), "/b/": post("B")})
    crawl.run(site.url)
    table = tmp_path / "labels.tsv"
    table.write_text(f"url\tlabel\n{site.at('/old')}\tno\n{site.at('/b')}\tindex\n{site.url}\tunsure\nb.org/\tyes\n")

    code, output, _ = cli("label", crawl.path, table)

    assert code == 0 and "Labelled 2 pages" in output and "1 row as unsure" in output and "Kept 1 label" in output
    labelled = crawl.query("SELECT url, label, kind FROM pages WHERE label_source = 'user' ORDER BY url")
    assert labelled == [(site.at("/a"), "non-blog", None), (site.at("/b/"), "blog", "index")]


def test_a_removed_site_leaves_no_trace_and_stays_out_until_unblocked(web, crawl, cli):
    gone = web({"/": post("Gone", "/secret-diary"), "/secret-diary": post("Diary")})
    kept = web({"/": post("Kept"), "/more": post("More", gone.url)})
    crawl.run(gone.url, kept.url)

    assert "2 pages" in cli("remove", crawl.path, gone.at("/anything"))[1]
    assert not any(b"secret-diary" in file.read_bytes() for file in crawl.path.iterdir())
    gone.log.clear()
    cli("add", crawl.path, kept.at("/more"))
    status = crawl.run()
    assert (status.pages, status.sites, gone.log, crawl.fates[gone.url]) == (2, 1, [], "blocked")

    cli("unblock", crawl.path, gone.url)
    assert crawl.run().pages == 4


def test_a_terminal_gets_a_live_display(web, crawl):
    site = web({"*": lambda request: page(request.path, f"/{len(site.log)}x")})
    ours, theirs = pty.openpty()

    process = crawl.start(site.url, "--max-pages", 5, "--delay", 0.3, stderr=theirs, env=os.environ | {"TERM": "xterm"})

    assert process.wait(60) == 0
    assert b"of 5 pages" in b"".join(iter(lambda: _read_waiting(ours), b""))


def _read_waiting(descriptor):
    os.set_blocking(descriptor, False)
    try:
        return os.read(descriptor, 65_536)
    except BlockingIOError:
        return b""


def test_the_demo_ends_in_an_export_and_replaces_only_itself(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    (tmp_path / "notes.txt").touch()
    assert cli("demo", tmp_path)[0] == 2

    code, output, _ = cli("demo", tmp_path / "demo")

    entries = [json.loads(line) for line in (tmp_path / "demo/entries.jsonl").read_text().splitlines()]
    assert code == 0 and "2026-03-03  de  Mein Winterrad darf bleiben" in output
    assert len(entries) == 7


def test_every_command_and_setting_is_in_the_docs():
    docs = "".join(file.read_text() for file in Path(__file__).parents[4].glob("docs/*.md"))
    commands = build_parser()._subparsers._group_actions[0].choices
    options = [action.option_strings[0] for action in commands["crawl"]._actions[1:] if action.option_strings]

    assert [name for name in commands if f"blogtrawl {name}" not in docs] == []
    assert [option for option in options if option not in docs] == []
