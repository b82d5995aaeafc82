import asyncio

from tests.corpora import change, post, store
from tests.web import page, wait_for


async def test_rates_come_from_the_running_totals(dashboard, crawl):
    for step in range(4):
        change(crawl.path, "INSERT INTO history VALUES (?, ?, ?, ?, 7, 9)", 10 * step, 40 * step, 30 * step, 10 * step)
    points = (await dashboard.read("overview"))["points"]
    assert [(point["pages_per_second"], point["posts_per_request"]) for point in points] == [(3, 0.25)] * 3
    assert len((await dashboard.read("overview", seconds=10))["points"]) == 1


async def test_a_stop_is_no_part_of_a_rate_even_among_thinned_totals(dashboard, crawl):
    times = [*range(0, 600, 60), *range(40_000, 40_100), *range(40_130, 40_200)]
    pages = [*range(0, 6000, 600), *range(5900, 6900, 10), *range(6890, 7590, 10)]
    rows = ", ".join(f"({at}, {count}, {count}, 0, 7, 9)" for at, count in zip(times, pages, strict=True))
    change(crawl.path, f"INSERT INTO history VALUES {rows}")
    points = (await dashboard.read("overview"))["points"]
    assert {point["pages_per_second"] for point in points} == {10}
    assert points[-1]["clock"] == 540 + 99 + 69


async def test_errors_and_stalled_hosts_are_named(dashboard, crawl, web):
    site = web({"/": page("Home", "/missing")})
    await asyncio.to_thread(crawl.run, site.url)
    change(
        crawl.path,
        "INSERT INTO hosts (name, state, problem, trouble) VALUES ('slow.org', 'asleep', 'HTTP 429', 'refusing')",
    )
    overview = await dashboard.read("overview")
    assert [(row["fate"], row["count"]) for row in overview["fates"] if row["is_error"]] == [("not-found", 1)]
    assert [(row["host"], row["problem"]) for row in overview["status"]["troubled_hosts"]] == [("slow.org", "HTTP 429")]
    assert [row["site"] for row in overview["busiest"]] == [site.host]


async def test_seeds_are_added_and_bad_lines_reported(dashboard, crawl):
    answer = await dashboard.send("seeds", text="ann.org\r\n\r\nask Bob\r\nhttps://cat.org/blog")
    assert answer["problems"] == ['line 3: "ask Bob" is not a web address']
    assert len(crawl.query("SELECT * FROM seeds")) == 2
    assert "no web address" in await dashboard.refusal("seeds", text="nothing here")


async def test_a_site_is_blocked_by_any_of_its_addresses_and_unblocked(dashboard, crawl):
    await asyncio.to_thread(store, crawl.path, post("https://ann.org/a"), post("https://bob.org/b"))
    assert await dashboard.read("site", site="https://www.Ann.org/a") == {"site": "ann.org", "pages": 1}
    await dashboard.send("block", site="https://www.Ann.org/a")
    assert crawl.corpus == {"https://bob.org/b"}
    assert (await dashboard.read("overview"))["blocked"] == [{"site": "ann.org"}]
    await dashboard.send("unblock", site="ann.org")
    assert (await dashboard.read("overview"))["blocked"] == []


async def test_resume_says_what_to_type_when_a_budget_is_spent(dashboard, crawl, web):
    await asyncio.to_thread(crawl.run, web({"/": page("Home", "/a"), "/a": page("A")}).url, max_pages=1)
    assert "--max-pages none" in await dashboard.refusal("resume")
    assert "nothing to pause" in await dashboard.refusal("pause")


async def test_resume_starts_a_crawl_that_is_not_running(dashboard, crawl, web):
    first, second = web({"/": page("First")}), web({"/": page("Second")})
    await asyncio.to_thread(crawl.run, first.url)
    await dashboard.send("seeds", text=second.url)
    await dashboard.send("resume")
    await asyncio.to_thread(wait_for, lambda: second.url in crawl.corpus and crawl.folder.writer_pid() is None)
    assert (await dashboard.read("state"))["state"] == "finished"
