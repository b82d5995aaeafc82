import io
from urllib.parse import quote

import pyarrow.parquet
import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.formats import FORMATS
from blogtrawl.storage.export.secrets import Secrets
from tests.corpora import exported, urls
from tests.web import Crawl, Reply, Site, post, prose, redirect

TOKEN, SIGNATURE, PASS, PASSWORD = "tok3nOfTheSeed%2B1", "9fK2mQ7xLp0aZ4vB", "passOfOnePost9", "passw0rdOfAnn"


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A blog whose private feed is reached by a redirect, and whose public post repeats the seed's token."""
    site = Site({})
    seed, feed = f"/private/feed?token={TOKEN}", f"/s/{SIGNATURE}"
    links = {"Public": "/public", "Members": f"/members?access_token={PASS}", "Only here": "/gone"}
    items = "".join(
        f"""<item><title>{title}</title><link>{site.at(path)}</link><pubDate>Fri, 15 Mar 2024 10:00:00 GMT</pubDate>
        <content:encoded>{prose(title)} Leave at {site.at(seed)}</content:encoded></item>"""
        for title, path in links.items()
    )
    rss = f"""<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
        xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>Ann, for {TOKEN}</title><link>{site.url}</link>
        <atom:link rel="self" href="{site.at(seed)}"/>{items}</channel></rss>"""
    head = f'<link rel="alternate" type="application/rss+xml" href="{seed}">'
    public = post("Public", seed, f"/share?u={quote(seed, safe='')}", head=head, text=f"{prose('Public')} {TOKEN}")
    comment = f'<li id="comment-7"><b>Bo</b> on May 1, 2024<p>See <a href="{seed}">{TOKEN}</a> and more.</p></li>'
    public = public.replace("<nav>", f'<ol class="comments">{comment}</ol><nav>')
    site.routes |= {
        seed: redirect(feed),
        feed: Reply(rss, headers={"Content-Type": "application/rss+xml"}),
        "/public": Reply(public, headers={"Link": f"<{feed}>; rel=alternate"}),
        links["Members"]: post("Members"),
    }
    crawl = Crawl(tmp_path_factory.mktemp("private"))
    typed = site.at(seed).replace("://", f"://ann:{PASSWORD}@")
    crawl.start(typed, "--exclude", f"{TOKEN}&page").communicate()
    site.stop()
    return crawl.path, site


@pytest.mark.parametrize("include_private", [False, True])
def test_no_secret_reaches_any_unit_in_any_format(private, tmp_path, include_private):
    for name, format in FORMATS.items():
        for unit in () if name.endswith((".gz", ".zst")) else format.units:
            summary = export(
                private[0],
                tmp_path / f"{unit}.{name}",
                unit=unit,
                format=name,
                filters=Filters(include_private=include_private),
            )
            assert summary.records or unit in ("comments", "citations")

    for file in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        data = file.read_bytes()
        if file.suffix == ".parquet":
            data = str(pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()).encode()
        secrets = (TOKEN.partition("%")[0], SIGNATURE, PASS, PASSWORD)
        assert not [secret for secret in secrets if secret.lower().encode() in data.lower()], file


def test_what_only_the_secret_opens_is_left_out_unless_asked_for(private):
    folder, site = private

    entries, left_out = exported(folder, "entries")

    assert (urls(entries), left_out) == ({site.at("/public")}, {"private": 2})
    assert len(exported(folder, "entries", include_private=True)[0]) == 3
    assert [blog["feed"] for blog in exported(folder, "blogs")[0]] == [None]


def test_a_short_secret_is_redacted_only_with_its_name():
    assert Secrets(["key=1x"]).redact("1x ?key=1x&a key%3D1x key=1xyz") == "1x ?REDACTED&a REDACTED key=1xyz"
