"""The dashboard in a real browser, served by `blogtrawl serve`."""

import html
import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.models.detector.examples import load_examples, save_examples
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.learning.gate import is_gate_site
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from tests.dashboards import answer, click, stat
from tests.web import page, post, wait_for


@pytest.fixture
def live_crawl(crawl, web):
    """A crawl that never ends by itself."""
    posts = {f"/2024/03/tea-{number}/": post(f"Tea {number}") for number in range(8)}
    blog = web({"/": page("Tea notes", "/missing", *posts), **posts})
    folder = Folder.create(crawl.path)
    folder.models.mkdir()
    save_examples(folder.models / "starter.npz", small_starter())
    with crawl.start(blog.url, "--detector", "model", "--follow", stderr=subprocess.DEVNULL) as process:
        yield crawl
        process.terminate()


def small_starter():
    """Quick to train on. Its one page for the gate is so plain a case that a new model ties, and so is promoted."""
    examples, model = load_examples()[::25], PageModel.load()
    for_gate = [each for each in examples if is_gate_site(each.site)]
    plainest = min(for_gate, key=lambda each: model.log_odds(each.vector)[0])
    return [plainest, *(each for each in examples if not is_gate_site(each.site))]


def test_from_a_live_crawl_through_labels_to_a_new_model_and_a_download(live_crawl, visit, web):
    tab = visit(live_crawl.path)
    _watch_and_steer(tab, web({"/": page("Shop")}))
    _look_at_a_blog(tab)
    labels = _label(tab)
    _train_and_roll_back(tab, live_crawl)

    click(tab, "Export", "link")
    tab.get_by_label("user", exact=True).check()
    tab.get_by_label("Texts").last.select_option("markdown")
    expect(tab.locator("pre")).to_contain_text("--label-source=user --text=markdown")
    click(tab, "Export")
    with tab.expect_download() as download:
        click(tab, "Download pages.jsonl", "link")
    records = map(json.loads, download.value.path().read_text().splitlines())
    assert {record["url"]: record["label"] for record in records} == labels


def _watch_and_steer(tab, shop):
    expect(stat(tab, "Pages")).to_have_text("9")
    expect(tab.locator(".chart svg")).to_have_count(4)
    expect(tab.get_by_text("the server has no such page")).to_be_visible()
    click(tab, "Pause")
    expect(tab.locator(".notice")).to_contain_text("Paused: by request")
    click(tab, "Add seeds")
    tab.get_by_label("Addresses").fill(shop.url)
    click(tab, "Add")
    expect(stat(tab, "Waiting")).to_have_text("1")
    assert shop.log == []
    click(tab, "Resume")
    expect(stat(tab, "Pages")).to_have_text("10")
    click(tab, f"Block {shop.host}")
    click(tab, "Delete and block")
    expect(stat(tab, "Pages")).to_have_text("9")


def _look_at_a_blog(tab):
    click(tab, "Blogs", "link")
    tab.get_by_label("Search blogs").fill("no such blog")
    expect(tab.get_by_text("Nothing matches")).to_be_visible()
    tab.get_by_label("Search blogs").fill("127.0.0")
    tab.locator("td a").click()
    expect(tab.get_by_title("2024-03: 8 entries")).to_be_visible()
    expect(tab.locator(".reasons li").first).to_be_visible()


def _label(tab):
    click(tab, "Label", "link")
    labels = {answer(tab, "b"): "blog"}
    skipped = answer(tab, "s")
    mistaken = answer(tab, "b")
    answer(tab, "u")
    assert answer(tab, "n") == mistaken != skipped
    labels[mistaken] = "non-blog"
    click(tab, "Random sample", "link")
    expect(tab.get_by_text("This crawl's accuracy")).to_be_visible()
    labels[answer(tab, "b")] = "blog"
    expect(tab.get_by_text("95% confidence interval")).to_be_visible()
    return labels


def _train_and_roll_back(tab, crawl):
    click(tab, "Learning", "link")
    click(tab, "Train now")
    expect(tab.get_by_text(re.compile("Training has finished with round|No round was pending"))).to_be_visible()
    expect(stat(tab, "In use")).to_have_text("Model 1")
    wait_for(lambda: crawl.query("SELECT DISTINCT model FROM pages") == [("round-1",)])
    click(tab, "Roll back to the shipped model")
    expect(stat(tab, "In use")).to_have_text("Shipped model")
    tab.get_by_label("Link text").fill("Baking rye bread")
    tab.keyboard.press("Enter")
    expect(tab.locator(".prediction")).to_contain_text(re.compile(r"\d+% chance of a blog post"))
    tab.get_by_label("Link text").fill("Как настроить сервер")
    tab.keyboard.press("Enter")
    expect(tab.locator(".prediction")).to_contain_text("too few pages in its language (ru)")
    expect(tab.locator(".words")).to_have_count(0)


def test_a_crawled_page_stays_text_and_loads_nothing(crawl, visit, web):
    elsewhere = web({})
    markup = f"<img src='{elsewhere.url}a' onerror='window.ran=1'><script>window.ran=1</script>"
    head = f"<link rel=stylesheet href='{elsewhere.url}b'>"
    head += "<link rel=alternate type=application/rss+xml href='javascript:1'>"
    body = post(
        html.escape(markup), head=head, text=f"{markup}{html.escape(markup)}<iframe src='{elsewhere.url}c'></iframe>"
    )
    document = Document("https://ann.org/2024/03/a", body.encode(), [("Content-Type", "text/html")])
    import_documents(Folder.create(crawl.path), [document], Settings(detector="heuristic", processes=1))

    tab = visit(crawl.path)
    click(tab, "ann.org", "link")
    expect(tab.get_by_role("link", name=markup)).to_be_visible()
    expect(tab.locator(".card", has_text="1 post known").locator("tbody tr")).to_have_text(re.compile(r"exported\s*1"))
    assert tab.locator("main a:not([href^='#/'], [href^='https://ann.org/'])").count() == 0
    click(tab, "Review", "link")
    expect(tab.locator(".masthead h2")).to_have_text(markup)
    assert tab.locator("main :is(img, script, iframe)").count() == 0
    assert (tab.evaluate("window.ran"), elsewhere.log) == (None, [])

    tab.keyboard.press("w")
    click(tab, "All non-blog")
    expect(tab.locator(".facts")).to_contain_text("non-blog from you")


def test_an_empty_crawl_behind_a_token_can_be_walked_by_keyboard(crawl, visit):
    token = "a-token-of-enough-length"
    tab = visit(Folder.create(crawl.path).path, token)
    tab.get_by_label("Token").fill("wröng")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("That token is wrong")).to_be_visible()
    tab.get_by_label("Token").fill(token)
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Not crawled yet.")).to_be_visible()
    for name, advice in {
        "Blogs": "No blogs yet",
        "Label": "No pages yet",
        "Learning": "No model has been tried",
    }.items():
        tab.get_by_role("link", name=name, exact=True).press("Enter")
        expect(tab.get_by_text(advice)).to_be_visible()
        expect(tab.locator("main")).to_be_focused()
    tab.get_by_role("button", name="Train now").press("Enter")
    expect(tab.get_by_text("No round was pending")).to_be_visible()
    tab.get_by_role("button", name="Dark theme").press("Space")
    tab.reload()
    expect(tab.locator("html")).to_have_css("color-scheme", "dark")


def test_the_printed_address_opens_it_and_another_port_of_the_host_learns_nothing(crawl, visit, web):
    tab = visit(Folder.create(crawl.path).path)
    expect(tab.get_by_text("Not crawled yet.")).to_be_visible()
    assert "token" not in tab.url
    second = tab.context.new_page()
    second.goto(tab.url)
    expect(second.get_by_text("Not crawled yet.")).to_be_visible()

    neighbour = web({"/": page("Another user's server")}, address="127.0.0.1")
    second.goto(neighbour.url)

    assert not {"Cookie", "Authorization"} & set(neighbour.log[0].headers)
    assert second.evaluate("localStorage.length") == 0
