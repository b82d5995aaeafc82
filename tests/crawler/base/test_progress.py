import sys
import threading

import pytest

from blogtrawl.crawler.base import progress
from blogtrawl.crawler.base.progress import ProgressView, reporting, watching


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_goes_to_standard_error_and_stays_text(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "FIRST_LINE_SECONDS", 0.01)
    monkeypatch.setattr(progress, "LIVE_SECONDS", 0.01)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    looks = threading.Semaphore(0)

    def read():
        looks.release()
        return ProgressView("2 of 5\x07", 2, 5)

    with watching(read):
        assert looks.acquire(timeout=30)

    printed = capsys.readouterr()
    assert (printed.out, "2 of 5\\u0007" in printed.err) == ("", True)


def test_a_display_that_is_cleared_early_gives_the_cursor_back(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    looks = threading.Semaphore(0)

    def read():
        looks.release()
        return ProgressView("2 of 5", 2, 5)

    with watching(read) as clear:
        assert looks.acquire(timeout=30) and looks.acquire(timeout=30)
        clear()
        assert "\x1b[?25h" in capsys.readouterr().err


def test_a_short_job_shows_nothing(capsys):
    with reporting("Starting") as report:
        report(ProgressView("Done"))

    assert capsys.readouterr() == ("", "")
