"""What one chain of redirects carries from hop to hop, in memory only: cookies, and a session id in the address."""

from aiohttp import CookieJar
from yarl import URL

from blogtrawl.storage.records import Document

MOST_COOKIE_BYTES = 8192  # of one response


class Chain:
    def __init__(self) -> None:
        self.address: str | None = None  # the spelling of the next URL that the server insists on
        self._jar: CookieJar | None = None

    @property
    def has_cookies(self) -> bool:
        return bool(self._jar)

    def take_cookies(self, redirect: Document) -> None:
        cookies = [value for name, value in redirect.headers if name.lower() == "set-cookie"]
        if cookies and sum(map(len, cookies)) <= MOST_COOKIE_BYTES:
            self._jar = self._jar or CookieJar(unsafe=True, quote_cookie=False)  # "unsafe" admits hosts that are IPs
            self._jar.update_cookies_from_headers(cookies, URL(redirect.url, encoded=True))

    def headers_for(self, url: str) -> dict[str, str]:
        cookies = self._jar.filter_cookies(URL(url, encoded=True)).values() if self._jar else ()
        pairs = [f"{cookie.key}={cookie.coded_value}" for cookie in cookies]
        header = "; ".join(pair for pair in pairs if pair.isascii() and pair.isprintable())
        return {"Cookie": header} if header else {}
