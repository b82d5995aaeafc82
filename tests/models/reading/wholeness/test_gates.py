import pytest

from blogtrawl.models.reading.page import read_page
from blogtrawl.models.reading.wholeness.gates import screen_listed
from blogtrawl.models.screening.walls import refuse_walls
from blogtrawl.storage.records import Document, Entry, Fate, Refused
from tests.web import prose

OPENING = prose("opening", 3)
SHELL = '<script src="/app.js"></script>'


def page(body, after="", head="", encoding="utf-8"):
    html = f"""<title>Sanding the oars</title>{head}<nav><a href="/">Boats</a> <a href="/login">Log in</a></nav>
        <article><h1>Sanding the oars</h1><time datetime="2021-06-02">2 June 2021</time>
        <div class="post-content">{body}</div>{after}</article><footer>Made by the lake</footer>"""
    headers = [("Content-Type", "text/html; charset=utf-8")]
    reading = read_page(Document("https://boats.example/oars/", html.encode(encoding), headers))
    refuse_walls(reading)
    return reading.content


GATES = [
    '<aside class="gh-post-upgrade-cta"><h2>Want the rest?</h2><a href="#/portal">Upgrade your account</a></aside>',
    '<div class="pmpro_content_message">The harbour club, whose members pay for this page, may read all of it.</div>',
    '<section><h3>There is more</h3><p>The rest of this post is for my patrons.</p><a href="/join">Join</a></section>',
    "<p>This content is for members only.</p>",
    '<p>Dieser Beitrag ist nur für Abonnenten. <a href="/konto">Anmelden</a></p>',
    "<h2>Subscribe to continue reading</h2><p>A subscription opens every post that I have written since the spring.</p>"
    '<a href="/plans">See the plans</a>',
    '<div class="paywall"><h3>Vain tilaajille</h3><a href="/tilaa">Tilaa nyt</a></div>',
    '<div><h2>Subscribe to Boats Plus to read the rest.</h2><a href="/upgrade">Upgrade</a></div>',
    "<div><h2>More?</h2><p>Pay the harbour fee to keep reading this exclusive post.</p><button>Pay</button></div>",
    "<p>Exclusivo para suscriptores</p>",
    '<form><p>Enter the password to read on.</p><input type="password" name="key"></form>',
]


@pytest.mark.parametrize("is_inside", [True, False])
@pytest.mark.parametrize("gate", GATES)
def test_an_opening_before_a_gate_is_a_teaser_without_the_gates_words(gate, is_inside):
    content = page(f"<p>{OPENING}</p>{gate * is_inside}", gate * (not is_inside))
    assert (content.text, content.complete) == (OPENING, False)


def test_a_page_may_declare_its_gate_and_show_none():
    head = '<script type="application/ld+json">{"@graph": [%s]}</script>'
    head %= '{"@type": "Event", "isAccessibleForFree": false}, {"@type": "Article", "isAccessibleForFree": "%s"}'
    gated = page(f"<p>Member-only story</p><p>{OPENING}</p>", head=head % "False")
    assert (gated.text, gated.complete) == (OPENING, False)
    assert page(f"<p>{OPENING}</p>", head=head % "True").complete


def test_a_gate_with_no_opening_leaves_no_text():
    content = page(GATES[2])
    assert (content.text, content.complete) == ("", False)


@pytest.mark.parametrize(
    "ending",
    [
        '<div class="subscribe"><p>Subscribe to get new posts.</p><a href="/subscribe">Subscribe</a></div>',
        '<p>And then it said “this post is for paid subscribers”, so I <a href="/join">joined</a>.</p>',
        '<p>The boathouse is restricted to members, so <a href="/join">join the club</a> before May.</p>',
        '<p>Die Regatta ist nur für Mitglieder. <a href="/anmelden">Anmelden</a></p>',
        '<p>You must be a member to comment. <a href="/login">Log in</a></p>',
        '<p>To keep reading my notes, <a href="/subscribe">subscribe</a>.</p>',
        '<div class="read-next"><a href="/keel/">The keel</a><p>This post is for paid subscribers</p></div>',
        '<div class="paywall" hidden><p>Subscribe to continue reading</p><a href="/join">Join</a></div>',
        "<blockquote><p>This post is for paid subscribers</p></blockquote>",
        f"<h2>This content is for members only</h2><p>{prose('more', 2)}</p>",
        "<p>I am glad that no post is for paid subscribers here, and that none ever will be.</p>",
        f'<p class="paywall">{prose("paid", 2)} We are members.</p>',
        '<div><p>Subscribe now to continue reading and get access to the full archive.</p><a href="/join">Go</a></div>',
    ],
)
def test_a_subscribe_box_or_talk_of_paywalls_is_no_gate(ending):
    assert page(f"<p>{OPENING}</p>{ending}").complete


@pytest.mark.parametrize(
    ("body", "fate"),
    [
        ('<form><p>Salasana, kiitos</p><input type="password" name="post_password"></form>', Fate.LOCKED),
        ('<p>Only my crew may see this. Enter the password:</p><input type="password">', Fate.LOCKED),
        (f"<p>Loading…</p>{SHELL}", Fate.EMPTY_SHELL),
        (f"<p>Please enable JavaScript to see this page.</p>{SHELL}", Fate.EMPTY_SHELL),
        (f'<div id="app"></div>{SHELL}', Fate.EMPTY_SHELL),
        ("<p>Вёсла я шкурил два вечера подряд, а потом покрыл их лаком.</p>", Fate.GARBLED),
    ],
)
def test_what_stands_in_for_the_text_is_no_post(body, fate):
    with pytest.raises(Refused) as refusal:
        page(body, encoding="cp1251" if fate is Fate.GARBLED else "utf-8")
    assert refusal.value.fate is fate


def test_short_posts_a_login_form_and_lost_accents_stay():
    login = '<form>Enter your password <input name="user"><input type="password"></form>'
    assert page("<p>Back on Monday.</p>", login).complete
    assert page(f"<p>Loading the boat took us all day.</p>{SHELL}").text
    assert page("<p>Un été à côté de la rivière, près du moulin.</p>", encoding="latin-1").text


def test_a_feed_or_an_index_does_not_pass_off_a_gate_as_text():
    texts = ["This content is password protected.", f"{OPENING}\n\nThis post is for paid subscribers", OPENING]
    entries = [Entry(None, None, None, text, True) for text in texts]
    screen_listed(entries)
    assert [(entry.text, entry.complete) for entry in entries] == [("", False), (OPENING, False), (OPENING, True)]
