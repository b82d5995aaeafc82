import pytest

from blogtrawl.models.screening.walls import refuse_walls
from blogtrawl.storage.records import Fate, Refused
from tests.models.samples import MENU, PROSE, post, read

BANNER = '<div class="cookie-banner"><p>We use cookies to improve this site.</p><button>Accept all</button></div>'
ASKING = "<p>We use cookies and share data with our partners to show you ads.</p><form><button>Accept</button></form>"

WALLS = [
    (Fate.SOFT_NOT_FOUND, "Page not found | Ann", f"{MENU}<h1>Oops! That page can’t be found.</h1>"),
    (Fate.SOFT_NOT_FOUND, "Ann", f"{MENU}<h1>404</h1><p>Sorry, the page you are looking for has gone.</p>"),
    (Fate.SOFT_NOT_FOUND, "404", "<h1>404</h1>"),
    (Fate.SOFT_NOT_FOUND, "404 Not Found", "<h1>Not Found</h1><hr>nginx"),
    (Fate.SOFT_NOT_FOUND, "Fehler 404 – Seite nicht gefunden", f"{MENU}<p>Bitte nutze die Suche.</p>"),
    (Fate.SOFT_NOT_FOUND, "Ann", f"{MENU}<h1>ページが見つかりません</h1>"),
    (Fate.SOFT_NOT_FOUND, "Страница не найдена", MENU),
    (Fate.BOT_CHALLENGE, "Just a moment...", "<noscript>Enable JavaScript and cookies to continue</noscript>"),
    (Fate.BOT_CHALLENGE, "example.org", "<h1>example.org</h1><p>Checking your browser before you go on.</p>"),
    (Fate.BOT_CHALLENGE, "example.org", '<script src="https://ct.captcha-delivery.com/c.js"></script>'),
    (Fate.BOT_CHALLENGE, "Проверка", "<p>Подтвердите, что вы не робот</p>"),
    (Fate.PARKED, "example.org", f"<h1>example.org</h1><p>This domain may be for sale!</p>{MENU}"),
    (Fate.PARKED, "example.org is for sale", f"<h1>example.org is for sale</h1>{PROSE}<a href=/x>Buy this domain</a>"),
    (Fate.PARKED, "example.org", "<p>Diese Domain steht zum Verkauf.</p>"),
    (Fate.PARKED, "", '<script>window.onload=function(){window.location.href="/lander"}</script>'),
    (Fate.CONSENT_WALL, "Before you continue", f"<h1>Before you continue</h1>{ASKING}"),
    (Fate.CONSENT_WALL, "The Daily Walk", ASKING),
    (Fate.CONSENT_WALL, "The Daily Walk", f'<div id="consent"><h1>We value your privacy</h1>{ASKING}</div>'),
    (Fate.CONSENT_WALL, "Zeitung", "<p>Wir verwenden Cookies. Bitte stimmen Sie zu, um weiterzulesen.</p>"),
]

KEPT = [
    ("404 Not Found", post(title="404 Not Found", text="<p>The page you are looking for is my new song.</p>")),
    ("How to fix page not found", f"<h1>How to fix page not found</h1>{PROSE}"),
    ("404 Not Found - HTTP", f"<h1>404 Not Found</h1><p>It says the page does not exist.</p>{PROSE * 5}"),
    ("Not found", f"<h1>Not found</h1>{PROSE}"),
    ("404", '<h1>404</h1><img src="room-404.jpg">'),
    ("Just a moment", f"<h1>Just a moment</h1>{PROSE}"),
    ("Challenges", "<h1>Challenges</h1><p>Look for <code>_cf_chl_opt</code> in the source.</p>"),
    ("For sale", post(title="For sale", text="<p>This domain is for sale, so I am moving.</p>")),
    ("We use cookies", post(title="We use cookies", text=ASKING)),
    ("Cookie policy", f"<h1>Cookie policy</h1>{ASKING}"),
    ("Contact", f"<h1>Contact</h1><p>Write to Ann.</p>{BANNER}"),
    ("Sunset", f'<h1>Sunset</h1><img src="sunset.jpg">{BANNER}'),
    ("Contact", f"{MENU}<p>Can't find what you're looking for? Write to Ann.</p>"),
    ("", ""),
]


@pytest.mark.parametrize("path", ["walk", "2019/07/04/walk/"])
@pytest.mark.parametrize(("fate", "title", "body"), WALLS, ids=range(len(WALLS)))
def test_a_wall_is_refused_with_its_own_fate(fate, title, body, path):
    with pytest.raises(Refused) as refusal:
        refuse_walls(read(body, f"<title>{title}</title>", f"https://example.org/{path}"))
    assert refusal.value.fate == fate


@pytest.mark.parametrize("path", ["walk", "2019/07/04/walk/"])
@pytest.mark.parametrize(("title", "body"), KEPT, ids=range(len(KEPT)))
def test_a_page_that_only_speaks_of_walls_is_kept(title, body, path):
    assert refuse_walls(read(body, f"<title>{title}</title>", f"https://example.org/{path}")) is None


def test_a_consent_wall_that_keeps_the_posts_metadata_is_refused():
    head = '<title>A walk</title><meta property="article:published_time" content="2019-07-04">'
    with pytest.raises(Refused) as refusal:
        refuse_walls(read(ASKING, head))
    assert refusal.value.fate == Fate.CONSENT_WALL
