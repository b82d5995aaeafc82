import gzip

import pytest

from blogtrawl.storage.records import UserError
from blogtrawl.storage.sources import read_documents


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def urls(path, skipped=None):
    return [page.url for page in read_documents(path, ([] if skipped is None else skipped).append)]


@pytest.mark.parametrize(
    "html",
    [
        "<!-- saved from url=(0026)http://example.org/a?b=1&c -->\n<link rel=canonical href=http://example.org/x>",
        "<html><!--\n Page saved with SingleFile \n url: http://example.org/a?b=1&c \n saved date: x\n-->",
        "<!-- Mirrored from example.org/a?b=1&c by HTTrack Website Copier -->",
        "<LINK href='http://example.org/a?b=1&amp;c' rel='canonical'>",
        '<meta property="og:url" content="http://example.org/a?b=1&amp;c">'.encode("utf-16"),
    ],
)
def test_a_page_gives_its_own_address(tmp_path, html):
    save(tmp_path, {"page.html": html})
    assert urls(tmp_path / "page.html") == ["http://example.org/a?b=1&c"]


def test_a_mirror_gives_addresses_by_its_layout_from_any_level(tmp_path):
    page = '<html><link rel="canonical" href="https://example.org/">'
    names = ["index.html", "a b#.html", "blog/post", "view.php?p=1.html"]
    save(tmp_path / "www/example.org", dict.fromkeys(names, page) | {"index.html.gz": gzip.compress(page.encode())})
    expected = [f"https://example.org/{path}" for path in ("a%20b%23.html", "", "view.php?p=1", "blog/post")]
    assert urls(tmp_path) == urls(tmp_path / "www/example.org") == expected
    assert urls(tmp_path / "www/example.org/blog/post") == expected[-1:]


def test_a_page_without_an_address_gets_one_that_survives_a_move(tmp_path):
    save(tmp_path, {"ann.li/saved/a.html": "<p>One", "notes.old/a.html.gz": gzip.compress(b"<p>One")})
    [url] = urls(tmp_path / "ann.li/saved")
    assert url.endswith(".invalid/a.html")
    assert urls(tmp_path / "notes.old") == [url]


@pytest.mark.parametrize("canonical", ["https://example.org/", "https://example.org/blog/"])
def test_pages_that_claim_one_address_are_all_kept(tmp_path, canonical):
    save(tmp_path, {f"{n}.html": f'<link rel="canonical" href="{canonical}">{n}' for n in range(3)})
    assert len(set(urls(tmp_path))) == 3


def test_what_is_no_page_is_left_out_and_reported(tmp_path):
    save(tmp_path, {"private.html": "<p>Private"})
    folder, skipped = tmp_path / "saved", []
    save(folder, {"a.html": "<p>A", "a_files/frame.html": "<p>Ad", "._a.html": "x", "b.html": "", "c.css": "p {}"})
    save(folder, {"d.html.gz": gzip.compress(b"<p>D" * 9999)[:-20]})
    (folder / "e.html").symlink_to(tmp_path / "private.html")
    assert len(urls(folder, skipped)) == 1
    assert [message.split(": ", 1)[1] for message in skipped] == [
        "the file is empty",
        "the file is cut short",
        "a link that leads out of the folder",
        "files that are neither HTML nor WARC: 1",
    ]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.html: No such file"):
        urls(tmp_path / "gone.html")
