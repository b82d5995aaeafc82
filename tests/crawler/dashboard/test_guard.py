import pytest

from blogtrawl.crawler.dashboard.serving import choose_token
from blogtrawl.storage.records import UserError
from tests.dashboards import serving

TOKEN = "a-token-of-enough-length"


@pytest.fixture
async def locked(crawl):
    async with serving(crawl.path, TOKEN) as client:
        yield client


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("[::1]:9000", 200),
        ("other.test", 403),
        ("localhost.other.test", 403),
        ("127.0.0.1.other.test", 403),
        ("localhost:port", 403),
    ],
)
async def test_without_a_token_only_loopback_names_are_served(dashboard, host, status):
    assert (await dashboard.get("/api/state", headers={"Host": host})).status == status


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


async def test_every_address_but_health_and_the_static_files_needs_the_token(locked):
    for route in locked.app.router.routes():
        path = route.resource.canonical
        if path not in ("/health", "/static"):
            response = await locked.request(route.method, path, json={}, headers={"Authorization": "Bearer wröng"})
            assert response.status == 401, path
    assert (await locked.get("/health")).status == 200


async def test_the_token_opens_it_as_a_bearer_or_in_the_address(locked):
    assert (await locked.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})).status == 200
    assert (await locked.get("/", params={"token": "wrong"})).status == 401
    opened = await locked.get("/", params={"token": TOKEN})
    assert (opened.status, opened.url.query_string) == (200, "")
    assert (await locked.get("/api/state")).status == 200
    assert (await locked.post("/api/pause", json={}, headers={"Origin": "https://other.test"})).status == 403


def test_a_token_is_made_beyond_loopback(monkeypatch):
    monkeypatch.delenv("BLOGTRAWL_TOKEN", raising=False)
    assert [choose_token(host) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    assert len({choose_token(host) for host in ("0.0.0.0", "::", "", "name.test")} - {None}) == 4


def test_the_users_token_holds_everywhere_unless_it_is_weak(monkeypatch):
    monkeypatch.setenv("BLOGTRAWL_TOKEN", TOKEN)
    assert choose_token("127.0.0.1") == TOKEN
    monkeypatch.setenv("BLOGTRAWL_TOKEN", "short")
    with pytest.raises(UserError, match="16 to 200"):
        choose_token("127.0.0.1")
