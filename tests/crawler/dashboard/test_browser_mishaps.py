"""The dashboard under slips of the hand, slow replies and cut connections. A test walks one server through several."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from playwright.sync_api import expect

from blogtrawl.crawler.actions.labelling import list_labels
from blogtrawl.crawler.folder.control import see_queue_applied
from blogtrawl.models.detector.model import SHIPPED
from blogtrawl.storage import rounds
from tests.corpora import change, post, store
from tests.dashboards import click, stat
from tests.web import page, wait_for


def aside(function, *arguments):
    """Playwright's event loop has this thread."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(function, *arguments).result()


def hurried(tab):
    """Polls come ten times as often. Messages stay as long as ever."""
    tab.evaluate("() => { const wait = setTimeout; setTimeout = (run, ms) => wait(run, ms > 2000 ? ms : ms / 10) }")
    return tab


def labels(crawl):
    return {each.url: each.label for each in list_labels(crawl.folder)}


@contextmanager
def failing(tab, path, arrives):
    """Requests get no reply, whether or not they reach the server. The block ends when one has failed."""
    tab.route(f"**/api/{path}", lambda route: (arrives and route.fetch(), route.abort()))
    with tab.expect_event("requestfailed"):
        yield
    tab.unroute(f"**/api/{path}")


def test_no_label_is_lost_or_made_by_accident(crawl, visit):
    aside(store, crawl.path, *(post(f"https://ann.org/{n}", title=f"Post {n}", score=0.6) for n in range(8)))
    tab = hurried(visit(crawl.path))
    click(tab, "Label", "link")
    given = _slip(tab)
    assert labels(crawl) == given
    _lose_the_connection(tab, crawl, given)
    _withdraw_after_a_reload(tab, crawl, given)


def _slip(tab):
    address = tab.locator(".address")
    first = address.inner_text()
    blog = tab.get_by_role("button", name="Blog", exact=True)
    blog.click()
    expect(address).not_to_have_text(first)
    second = address.inner_text()
    tab.keyboard.press("Space")
    expect(tab.locator(".reading")).to_be_focused()
    blog.dispatch_event("click", {"detail": 2})
    tab.locator("body").dispatch_event("keydown", {"key": "ç", "code": "KeyB"})  # a Latin layout has its own B
    tab.locator("body").dispatch_event("keydown", {"key": "т", "code": "KeyN"})
    expect(address).not_to_have_text(second)
    return {first: "blog", second: "non-blog"}


def _lose_the_connection(tab, crawl, given):
    address = tab.locator(".address")
    third = address.inner_text()
    for key, path, arrives in ("b", "label", True), ("b", "label", True), ("u", "undo", False), ("u", "undo", True):
        assert labels(crawl).items() >= given.items()
        with failing(tab, path, arrives):
            tab.keyboard.press(key)
        expect(tab.locator(".last-step")).to_contain_text(f"not confirmedblogPost {third[-1]}")
    tab.keyboard.press("u")
    expect(tab.locator(".last-step")).to_contain_text("non-blog")
    assert labels(crawl) == given

    tab.context.set_offline(True)
    tab.keyboard.press("s")
    expect(tab.get_by_text("The page cannot be loaded")).to_be_visible()
    expect(tab.locator("#state")).to_have_text("Unknown")
    tab.context.set_offline(False)
    expect(address).not_to_have_text(third)


def _withdraw_after_a_reload(tab, crawl, given):
    held = []
    tab.route("**/api/label-site", lambda route: held.append(route))
    tab.keyboard.press("w")
    click(tab, "All non-blog")
    tab.keyboard.press("Escape")
    expect(tab.locator("dialog")).to_have_count(0)
    held[0].continue_()
    expect(tab.get_by_text("Nothing is left to label")).to_be_visible()
    click(tab, "Your labels", "link")
    tab.reload()
    tab.get_by_role("button", name="Withdraw ann.org").dblclick(delay=100)
    expect(tab.locator("tbody tr")).to_have_count(2)
    assert labels(crawl) == given
    tab.get_by_label("Labels shown").select_option("all")
    click(tab, "Undo ann.org")
    expect(tab.get_by_role("button", name="Withdraw ann.org")).to_be_visible()
    assert labels(crawl) == given | {"ann.org": "non-blog"}


def test_a_chosen_model_holds_against_a_second_click_and_the_next_round(crawl, visit):
    aside(store, crawl.path, post("https://ann.org/a", score=0.6))
    crawl.folder.models.mkdir()
    with crawl.folder.control() as control:
        for number in (1, 2):
            shutil.copy(SHIPPED, crawl.path / rounds.model_file(number))
            rounds.add_model(control, rounds.Model(number, number - 1))
            rounds.use_model(control, number, "promoted")
    aside(see_queue_applied, crawl.folder)
    tab = hurried(visit(crawl.path))
    click(tab, "Label", "link")
    tab.get_by_role("button", name="Blog", exact=True).click()
    wait_for(lambda: labels(crawl))
    click(tab, "Learning", "link")
    with tab.expect_request("**/api/roll-back") as sent:
        tab.get_by_role("button", name="Roll back to model 1").dblclick(delay=100)
    assert tab.request.fetch(sent.value).status == 400  # as from a second tab
    expect(tab.get_by_text("Model 1 is pinned")).to_be_visible()
    expect(stat(tab, "Rounds")).to_have_text("1")
    expect(stat(tab, "Models tried")).to_have_text("0")
    click(tab, "Roll back to the shipped model")
    expect(stat(tab, "In use")).to_have_text("Shipped model")
    click(tab, "Unpin")
    click(tab, "Pin the shipped model")
    expect(tab.get_by_text("pinned: none is promoted")).to_be_visible()


def test_the_overview_says_only_what_happened(crawl, visit, web):
    site = web({"/": page("Home")})
    with crawl.start(site.url, "--min-free-disk", "900TB", stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: crawl.folder.settings_file.exists())
            tab = hurried(visit(crawl.path))
            click(tab, "Resume")
            expect(tab.locator(".toast")).to_contain_text("cannot go on yet; paused: the disk has")
            expect(tab.locator(".heading")).to_contain_text("Paused")
            _overtake_a_poll(tab)
        finally:
            process.terminate()
    _fail_and_finish(tab, crawl)
    _paste_seeds(tab)

    tab.goto(tab.url + "?token=an-old-bookmark")
    expect(tab.locator(".toast")).to_contain_text("That token is wrong")
    assert "token" not in tab.url
    change(crawl.path, "DELETE FROM history")
    for at in (0, 1, 2, 40_000, 40_001):
        change(crawl.path, "INSERT INTO history VALUES (?1, 0, 10 * (?1 % 39998), 0, 0, 0)", at)
    tab.reload()
    expect(tab.locator(".readout").first).to_have_text("10")


def _overtake_a_poll(tab):
    held = []
    tab.route("**/api/overview?*", lambda route: held.append(route), times=1)
    with tab.expect_request("**/api/overview?*"):
        tab.get_by_label("Time shown").select_option("300")
    tab.get_by_label("Time shown").select_option("3600")
    with tab.expect_response("**/api/overview?seconds=3600"):
        held[0].continue_()


def _fail_and_finish(tab, crawl):

    expect(tab.locator(".heading")).to_contain_text("Interrupted")  # so the polls have gone on
    with crawl.folder.writer_lock():
        click(tab, "Resume")
        expect(tab.get_by_text("The crawl failed")).to_be_visible()
    aside(lambda: crawl.run(min_free_disk=1))
    expect(tab.locator(".heading")).to_contain_text("Finished")
    expect(tab.get_by_text("The crawl failed")).to_have_count(0, timeout=1)


def _paste_seeds(tab):
    click(tab, "Block a site")
    tab.get_by_label("Site").last.fill("b.example")
    click(tab, "Continue")
    click(tab, "Delete and block")
    click(tab, "Add seeds")
    for text, said in {
        "x..example\nhttps://my blog.example/": 'line 2: "https://my blog.example/" is not a web address',
        "b.example": "No seed was added. b.example is blocked",
        "a.example, b.example, oops, c.example": "Added 2 seeds.b.example is blocked: unblock it, then add it again"
        'line 1: "oops" is not',
    }.items():
        tab.get_by_label("Addresses").fill(text)
        click(tab, "Add")
        expect(tab.locator("dialog")).to_contain_text(said)
