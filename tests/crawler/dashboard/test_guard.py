import pytest

from blogtrawl.crawler.dashboard import guard
from blogtrawl.crawler.dashboard.serving import choose_token
from blogtrawl.storage.records import UserError
from tests.dashboards import TOKEN, serving


@pytest.fixture
async def locked(crawl):
    async with serving(crawl.path, holds_token=False) as client:
        yield client


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("[::1]:9000", 200),
        ("other.test", 401),
        ("localhost.other.test", 401),
        ("127.0.0.1.other.test", 401),
        ("localhost:port", 401),
    ],
)
async def test_metrics_need_no_token_under_a_loopback_name(locked, host, status):
    assert (await locked.get("/metrics", headers={"Host": host})).status == status


async def test_metrics_need_the_token_where_other_machines_can_connect(crawl):
    async with serving(crawl.path, holds_token=False, is_on_loopback=False) as dashboard:
        assert (await dashboard.get("/metrics")).status == 401
        assert (await dashboard.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})).status == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_another_page_can_neither_read_nor_command(dashboard, crawl, headers):
    assert (await dashboard.get("/api/overview", headers=headers)).status == 403
    assert (await dashboard.post("/api/block", json={"site": "ann.org"}, headers=headers)).status == 403
    assert crawl.query("SELECT * FROM blocked_sites") == []


async def test_a_link_from_elsewhere_opens_the_dashboard(dashboard):
    assert (await dashboard.get("/", headers={"Sec-Fetch-Site": "cross-site"})).status == 200


async def test_what_a_form_could_send_is_refused(dashboard):
    assert (await dashboard.post("/api/block", data='{"site": "ann.org"}')).status == 415


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/state", "/api/blog", "/nothing"])
async def test_every_answer_carries_the_policy(dashboard, path):
    policy = (await dashboard.get(path)).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy


async def test_every_address_but_health_metrics_and_the_static_files_needs_the_token(locked):
    for route in locked.app.router.routes():
        path = route.resource.canonical
        if path not in ("/health", "/metrics", "/static"):
            response = await locked.request(route.method, path, json={}, headers={"Authorization": "Bearer wröng"})
            assert response.status == 401, path
    assert (await locked.get("/health")).status == 200


async def test_the_token_opens_it_in_the_address_and_is_never_traded_for_a_cookie(locked):
    assert (await locked.get("/", params={"token": "wrong"})).status == 401
    opened = await locked.get("/", params={"token": TOKEN})
    assert opened.status == 200 and "Set-Cookie" not in opened.headers
    assert (await locked.get("/api/state")).status == 401


async def test_a_ticket_opens_only_the_download_and_only_for_a_while(locked, monkeypatch):
    ticket = await locked.read("ticket", token=TOKEN)
    assert "No export is ready" in await (await locked.get("/api/export/file", params=ticket)).text()
    assert (await locked.get("/api/state", params=ticket)).status == 401
    assert (await locked.get("/api/export/file", params=ticket | {"until": "9" * 12})).status == 401
    monkeypatch.setattr(guard, "TICKET_SECONDS", -1)
    assert (await locked.get("/api/export/file", params=await locked.read("ticket", token=TOKEN))).status == 401


def test_each_start_has_a_new_token(monkeypatch):
    monkeypatch.delenv("BLOGTRAWL_TOKEN", raising=False)
    assert choose_token() != choose_token()


def test_the_users_token_holds_unless_it_is_weak(monkeypatch):
    monkeypatch.setenv("BLOGTRAWL_TOKEN", TOKEN)
    assert choose_token() == TOKEN
    monkeypatch.setenv("BLOGTRAWL_TOKEN", "short")
    with pytest.raises(UserError, match="16 to 200"):
        choose_token()
