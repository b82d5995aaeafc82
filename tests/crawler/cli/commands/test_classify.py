import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.samples import blog_index, blog_post, shop_page
from tests.web import Reply, redirect


@pytest.fixture
def post(tmp_path):
    path = tmp_path / "rye.html"
    path.write_text(blog_post())
    return path


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def test_a_file_gets_a_verdict_with_its_evidence(cli, post):
    code, out, err = cli("classify", post)
    assert (code, err) == (0, "")
    assert out.startswith("rye.html (address unknown)\n  verdict    a blog post")
    assert "because" in out
    assert "generator: wordpress" in out


def test_json_is_the_page_record(cli, post):
    (record,) = records(cli("classify", post, "--json")[1])
    assert (record["label"], record["kind"], record["label_source"]) == ("blog", "post", "model")
    assert record["score"] > 0.5 > record["spam"]
    assert [entry["title"] for entry in record["entries"]] == ["Rye at last"]


def test_a_file_may_be_named_as_a_browser_names_it(cli, post):
    post = post.rename(post.with_name("my rye.html"))
    assert cli("classify", post.as_uri())[1].startswith("my rye.html (address unknown)")


def test_the_heuristic_gives_a_rule_and_no_score(cli, post):
    (record,) = records(cli("classify", post, "--json", "--detector", "heuristic")[1])
    assert (record["label"], record["score"], record["model"]) == ("blog", None, None)
    assert "because" not in cli("classify", post, "--detector", "heuristic")[1]


def test_addresses_and_files_are_judged_in_order_and_bad_ones_stop_nothing(cli, web, post, tmp_path):
    site = web({"/": redirect("/blog/"), "/blog/": blog_index()})
    closed = web({"/robots.txt": Reply("User-agent: *\nDisallow: /", headers={"Content-Type": "text/plain"})})
    (tmp_path / "empty.html").touch()
    code, out, err = cli(
        "classify", "--json", tmp_path / "gone.html", closed.url, post, tmp_path / "empty.html", site.url
    )
    assert code == 1
    assert [record["kind"] for record in records(out)] == ["post", "index"]
    assert records(out)[1]["url"] == site.at("/blog/")
    assert "neither a file nor a web address" in err
    assert "robots.txt forbids it" in err
    assert "the file is empty" in err
    assert closed.paths == []


def test_a_warc_files_pages_are_judged_and_the_rest_skipped(cli, tmp_path):
    responses = [
        ("https://ann.example/2024/03/rye/?utm_source=x", "200 OK", blog_post()),
        ("https://ann.example/gone", "404 Not Found", blog_post()),
        ("https://ann.example/deep", "200 OK", "<div>" * 400_000),
        ("https://acme.example/product/bin", "200 OK", shop_page()),
    ]
    with (tmp_path / "pages.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for url, status, html in responses:
            head = StatusAndHeaders(status, [("Content-Type", "text/html")], "HTTP/1.1")
            body = html.encode()
            writer.write_record(
                writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=head)
            )
    code, out, err = cli("classify", tmp_path / "pages.warc.gz", "--json")
    assert code == 0
    assert [(record["url"], record["label"]) for record in records(out)] == [
        ("https://ann.example/2024/03/rye/", "blog"),
        ("https://acme.example/product/bin", "non-blog"),
    ]
    assert "elements stay open" in err


def test_a_folder_is_judged_page_by_page(cli, post, tmp_path):
    (tmp_path / "shop.html").write_text(shop_page())
    assert [record["label"] for record in records(cli("classify", tmp_path, "--json")[1])] == ["blog", "non-blog"]


def test_with_nothing_to_judge_the_input_is_bad(cli, tmp_path):
    code, out, err = cli("classify", tmp_path)
    assert (code, out) == (2, "")
    assert "holds no page" in err


def test_a_title_with_terminal_escapes_stays_text(cli, post):
    post.write_text(blog_post(title="Rye\x1b[2J at last"))
    out = cli("classify", post)[1]
    assert "Rye" in out
    assert "\x1b" not in out


def test_the_text_can_be_markdown(cli, tmp_path):
    (tmp_path / "a.html").write_text("<article><p>It <em>rose</em> at last, after three flat loaves.</p></article>")
    assert "It *rose* at last" in cli("classify", tmp_path / "a.html", "--text", "markdown")[1]
