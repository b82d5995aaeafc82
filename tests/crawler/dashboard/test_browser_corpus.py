"""What the dashboard shows of the corpus, in a real browser: rows, entries and downloads."""

import asyncio
import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from benchmarks.agreement import disagreements
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from tests.clusters import linked_pair
from tests.dashboards import click, page_id
from tests.web import post, prose

PLUG = "If you liked this post, subscribe to my newsletter and tell your friends."
MARKUP = "<img src=x onerror='window.ran=1'>"


def blog_of(path, elsewhere):
    structure = f"""🙂 <em>Rye <a href="{elsewhere}a">bread</a></em> {html.escape(MARKUP)}</p><h2>Steps</h2>
        <ol><li>Mix</li><li>Bake</li></ol><blockquote><p>Wait a day.</p></blockquote><pre>bake  --hot</pre>
        <table><tr><th>Flour</th><th>Water</th></tr><tr><td>500</td><td>350</td></tr></table>
        <p><img src="{elsewhere}b.png" alt="A loaf"> {prose("first")}"""
    pages = {
        f"2024/03/{number}/": post(f"Loaf {number}", text=f"{prose(number) if number else structure}</p><p>{PLUG}")
        for number in range(8)
    }
    pages["2024/03/9/"] = post("Hidden", head='<meta name="robots" content="noindex">')
    headers = [("Content-Type", "text/html; charset=utf-8")]
    documents = [Document(f"https://blog.ann.org/{name}", body.encode(), headers) for name, body in pages.items()]
    import_documents(Folder.create(path), documents, Settings(detector="heuristic", processes=1))
    return path


def test_from_a_search_to_an_entry_with_its_structure_and_its_template(crawl, visit, web):
    elsewhere = web({})
    tab = visit(blog_of(crawl.path, elsewhere.url))
    click(tab, "Blogs", "link")
    expect(tab.get_by_label("Search blogs")).to_be_visible()
    tab.locator("body").dispatch_event("keydown", {"key": ".", "code": "Slash"})  # as on a Russian layout
    expect(tab.get_by_label("Search blogs")).to_be_focused()
    with tab.expect_response("**/api/blogs?text=WWW*"):
        tab.get_by_label("Search blogs").fill("WWW.blog.ann.org:8443/2024/")
    expect(tab.locator("td.number").nth(1)).to_have_text("8")
    tab.locator("td a").click()
    click(tab, "Loaf 0", "link")

    text = tab.locator(".entry > .card .prose")
    expect(text.locator("p").first).to_have_text(f"🙂 Rye bread {MARKUP}")
    parts = {"em a": ["bread"], "h3": ["Steps"], "[data-mark='2.']": ["Bake"], "blockquote": ["Wait a day."]}
    for selector, texts in (parts | {"pre": ["bake  --hot"], "td": ["500", "350"]}).items():
        assert text.locator(selector).all_inner_texts() == texts
    expect(text).to_contain_text("[image: A loaf]")
    expect(text).not_to_contain_text(PLUG)
    expect(tab.locator(".card", has_text="Taken off").locator(".prose")).to_have_text(PLUG)
    assert (tab.locator("main img").count(), tab.evaluate("window.ran"), elsewhere.log) == (0, None, [])

    tab.goto(f"{tab.url.partition('#')[0]}#/label?page={page_id('https://blog.ann.org/2024/03/9/')}")
    expect(tab.locator(".masthead")).to_contain_text("noindex, not exported")


def test_a_download_stays_under_its_own_command(crawl, visit):
    tab = visit(blog_of(crawl.path, "https://bob.org/"))
    click(tab, "Export", "link")
    tab.get_by_label("Records").select_option("entries")
    expect(tab.locator("pre")).to_contain_text("--unit=entries")
    click(tab, "Export")
    expect(tab.get_by_text("Download entries.jsonl")).to_be_visible()
    earlier = tab.locator(".card", has_text="An earlier export")
    expect(earlier).to_have_count(0)
    for change in (lambda: tab.get_by_label("Languages").fill("de"), tab.reload):
        change()
        expect(earlier).to_contain_text("Download entries.jsonl")
        expect(earlier.locator("pre")).to_have_text(re.compile("--unit=entries$"))


def test_a_clusters_folder_is_browsed_and_exported_as_one(cluster, visit, web):
    first, second = linked_pair(web)
    with ThreadPoolExecutor() as pool:  # the browser's event loop has this thread
        pool.submit(asyncio.run, cluster.run(first.url)).result()
        assert pool.submit(list, disagreements(cluster.folder)).result() == []
    tab = visit(cluster.path)
    click(tab, "Blogs", "link")
    expect(tab.locator("td:nth-child(4)")).to_have_text(["3", "3"])
    tab.locator("tr", has_text=second.host).locator("a").click()
    click(tab, f"Post 1 of {second.host}", "link")
    expect(tab.locator(".entry > .card .prose")).to_have_text(prose(f"Post 1 of {second.host}"))
    click(tab, "Review", "link")
    expect(tab.locator(".address")).to_have_text(second.at("/1"))
    with tab.expect_response("**/api/label"):
        tab.keyboard.press("n")
    click(tab, "Export", "link")
    tab.get_by_label("Records").select_option("entries")
    click(tab, "Export")
    with tab.expect_download() as download:
        click(tab, "Download entries.jsonl", "link")
    urls = {json.loads(line)["url"] for line in download.value.path().read_text().splitlines()}
    assert urls == {site.at(f"/{number}") for site in (first, second) for number in range(3)} - {second.at("/1")}
