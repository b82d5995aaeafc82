import pytest

from blogtrawl.models.screening.captures import Version, carries_on, is_open, updates
from blogtrawl.storage.records import Content, Wishes
from tests.wayback import SPAM
from tests.web import prose

OPENING, MIDDLE, END = prose("opening", 20), "We met at the gate by the old mill.", prose("end", 20)
WHOLE = f"{OPENING}\n{MIDDLE}\n{END}"


def version(text, noindex=False, **fields):
    content = Content(**{"title": "Beans", "site_title": "Ann", "text": text} | fields)
    return Version(0, "post", content, Wishes(noindex=noindex))


@pytest.mark.parametrize(
    ("later", "if_alive", "if_dead"),
    [
        pytest.param(version(WHOLE.replace("gate", "bridge")), True, True, id="corrected"),
        pytest.param(version(WHOLE.replace("old mill", "mill")), True, True, id="a word struck out"),
        pytest.param(version(f"{OPENING}\n{END}"), True, False, id="a line lost"),
        pytest.param(version(OPENING[:300]), True, False, id="shortened"),
        pytest.param(version(prose("new", 8), published="2021-01-01"), True, False, id="rewritten and dated anew"),
        pytest.param(version(f"{WHOLE}\nTwo slots are free, and more slots follow."), True, False, id="innocent words"),
        pytest.param(version("Withdrawn.", noindex=True), True, True, id="withdrawn"),
        pytest.param(version("Nothing here.", noindex=True, title="Oops"), False, False, id="a notice"),
        pytest.param(version("Gone."), False, False, id="emptied"),
        pytest.param(version(OPENING, is_open=True), False, False, id="cut short"),
        pytest.param(version(OPENING, complete=False), False, False, id="a teaser"),
        pytest.param(version(f"{WHOLE}\n{SPAM}"), False, False, id="spammed"),
        pytest.param(version(prose("new", 8), title="Drones", site_title="Gadgets"), False, False, id="a stranger's"),
    ],
)
def test_whether_a_later_capture_replaces_a_post(later, if_alive, if_dead):
    assert (updates(version(WHOLE), later), carries_on(version(WHOLE), later)) == (if_alive, if_dead)


@pytest.mark.parametrize(
    ("html", "breaks_off"),
    [
        (b"<div><p>Beans.</html>", False),
        (b"<DIV><p>Beans.</div>\n", False),
        (b"<div><p>Beans.</p>", True),
        (b"<p>Bea", True),
    ],
)
def test_html_may_end_without_its_last_tags(html, breaks_off):
    assert is_open(html) is breaks_off
