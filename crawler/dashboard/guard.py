"""Who may ask: the holder of the token, and never another web page.

There is no cookie: a browser would send it to every port of localhost, and so to the machine's other users.
"""

import hmac
import ipaddress
import time
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

INDEX = Path(__file__).with_name("static") / "index.html"
TICKET_SECONDS = 300

# With Trusted Types required and no policy allowed, the browser refuses to read any string as markup.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # or the browser looks up every crawled host that a page links to
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def guard(token: str, is_on_loopback: bool) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        _refuse_other_pages(request)
        if _is_public(request, is_on_loopback) or _holds_token(request, token) or _holds_ticket(request, token):
            return await handler(request)
        return _locked(request)

    return check


def issue_ticket(token: str) -> dict[str, str]:
    """A query that opens the download alone, for a few minutes."""
    until = str(int(time.time()) + TICKET_SECONDS)
    return {"until": until, "ticket": _signature(token, until)}


def _refuse_other_pages(request: web.Request) -> None:
    origin = request.headers.get("Origin")
    # The scheme is left out, since a proxy in front may speak HTTPS.
    is_foreign = origin is not None and origin.partition("://")[2].lower() != request.host.lower()
    # Browsers send no Origin with a picture or a script, but they do say where the request comes from.
    is_embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.path != "/"
    if is_foreign or is_embedded:
        raise web.HTTPForbidden(text="Only the dashboard's own pages may send it requests.")
    if request.method == "POST" and request.content_type != "application/json":  # which no form can send
        raise web.HTTPUnsupportedMediaType(text="Send JSON, with Content-Type: application/json.")


def _is_public(request: web.Request, is_on_loopback: bool) -> bool:
    route = request.match_info.route.name
    if route == "metrics":
        return is_on_loopback and _names_loopback(request)
    return route in ("health", "static")


def _names_loopback(request: web.Request) -> bool:
    """A page whose own name has been pointed at this machine counts as same-origin, but still sends that name."""
    try:
        return is_loopback(request.url.host or "")
    except ValueError:
        return False


def _holds_token(request: web.Request, token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return _matches(given if scheme.lower() == "bearer" else request.query.get("token", "").strip(), token)


def _holds_ticket(request: web.Request, token: str) -> bool:
    until, ticket = request.query.get("until", ""), request.query.get("ticket", "")
    is_ours = request.match_info.route.name == "download" and _matches(ticket, _signature(token, until))
    return is_ours and time.time() < int(until)


def _signature(token: str, text: str) -> str:
    return hmac.digest(token.encode(), text.encode(errors="replace"), "sha256").hex()


def _matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _locked(request: web.Request) -> web.StreamResponse:
    headers = {"WWW-Authenticate": "Bearer"}
    if request.path == "/":  # which holds no data. Its script uses the token that the browser has kept, or asks for it.
        return web.Response(body=INDEX.read_bytes(), status=401, content_type="text/html", headers=headers)
    text = "The token is missing or wrong. Open the address that `blogtrawl serve` printed, or send it as a bearer."
    return web.Response(text=text, status=401, headers=headers)
