"""Blogs that fail for a while, in each of the ways that hosts do."""

import time
import uuid

from tests.web import Reply, page, post, redirect


def notice(title, text=""):
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1><p>{text}</p></body></html>"


def _maintenance(request):
    if request.path == "/pause.html":
        return notice("Hetkinen", "Sivustoa huolletaan parhaillaan.")
    return redirect("/pause.html")


FAULTS = {
    "404": lambda _: Reply("gone", 404),
    "403": lambda _: Reply("no", 403),
    "500": lambda _: Reply("oops", 500),
    "503": lambda _: Reply("later", 503),
    "dropped": lambda _: None,
    "maintenance": _maintenance,
    "moved-to-notice": lambda request: Reply("", 404) if request.path == "/closed" else redirect("/closed", 301),
    "database": lambda _: notice("Database Error", "Error establishing a database connection"),
    "suspended": lambda _: notice("Account Suspended", "This account has been suspended."),
    "unknown-notice": lambda request: notice("Virhe", f"Sivua {request.path} ei voi näyttää. {uuid.uuid4()}"),
    "long-notice": lambda _: notice("Acme", "Palvelimia siirretään tänä yönä uuteen saliin. " * 40),
    "empty": lambda _: Reply(""),
    "sorry": lambda request: redirect(f"/sorry/?continue={request.path}"),
    "cloudflare": lambda _: Reply("", 403, {"cf-mitigated": "challenge"}),
    "aws": lambda _: Reply("", 202, {"x-amzn-waf-action": "challenge"}),
}


class Blog:
    """A front page that links to every post. `fail` makes the whole site fail from some request on."""

    def __init__(self, web, posts=15, dead=0, robots="", **options):
        self.pages = {f"/p{n}": post(f"Post {n}", "/") for n in range(posts)}
        self.pages["/"] = page("Home", *self.pages, *(f"/dead{n}" for n in range(dead)))
        self.pages["/robots.txt"] = robots
        self.site = web({"*": self._answer}, **options)
        self.posts = {self.site.at(f"/p{n}") for n in range(posts)}
        self.failed = 0
        self.fail(None)

    def fail(self, fault, after=0, seconds=1e9, requests=1e9):
        self._fault, self._after, self._seconds, self._requests, self.began = fault, after, seconds, requests, None
        return self

    def _answer(self, request):
        if self._fault and len(self.site.log) > self._after:
            self.began = self.began or time.monotonic()
            if time.monotonic() < self.began + self._seconds and self.failed < self._requests:
                self.failed += 1
                return FAULTS[self._fault](request)
        return self.pages.get(request.path, Reply("not here", 404))
