import pytest

from tests.models.samples import PROSE, read

BANNER = '<h1><a href="/">Ann’s notes</a></h1>'


@pytest.mark.parametrize(
    ("head_title", "body"),
    [
        ("A walk | Ann’s notes", f"{BANNER}<h2>A walk</h2>{PROSE}"),
        ("Ann’s notes: A walk", f"{BANNER}<h3>A walk</h3>{PROSE}"),
        ("Ann’s notes: A walk - All about my days and nights", f"{BANNER}<h3>A walk</h3>{PROSE}"),
        ("Ann’s notes", f"{BANNER}<h2>A walk</h2>{PROSE}<h1>A later section</h1>{PROSE}"),
        ("A walk - Ann’s notes", f"<table><tr><td><b>A walk</b><br>{PROSE}</table>"),
        ("A walk » Ann’s notes", f"{BANNER}<h1><time>4 July</time> A walk</h1>{PROSE}"),
    ],
    ids=["site last", "site first", "with a motto", "site alone", "no heading", "date inside"],
)
def test_the_title_is_told_from_the_sites(head_title, body):
    content = read(body, f"<title>{head_title}</title>").content
    assert (content.title, content.site_title) == ("A walk", "Ann’s notes")


def test_a_title_keeps_its_own_dashes():
    content = read(f"<h1>Tea – a history</h1>{PROSE}", "<title>Tea - a history | Notes</title>").content
    assert (content.title, content.site_title) == ("Tea – a history", "Notes")
