"""Who may ask: this machine alone or the holder of the token, and never another web page."""

import hashlib
import hmac
import ipaddress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

LOCKED_PAGE = Path(__file__).with_name("static") / "locked.html"
COOKIE_SECONDS = 30 * 86400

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


def guard(token: str | None) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        _refuse_other_pages(request)
        if token is None:
            _refuse_other_names(request)
        elif request.path == "/" and _matches(request.query.get("token", "").strip(), token):
            return _sign_in(token)
        elif not (_is_public(request) or _holds(request, token)):
            return _locked(request)
        return await handler(request)

    return check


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


def _refuse_other_names(request: web.Request) -> None:
    """A page whose own name has been pointed at this machine counts as same-origin, but still sends that name."""
    try:
        name = request.url.host or ""
    except ValueError:
        name = ""
    if not is_loopback(name):
        raise web.HTTPForbidden(text="Open the dashboard as localhost. For any other name, set BLOGTRAWL_TOKEN.")


def _is_public(request: web.Request) -> bool:
    return request.match_info.route.name == "health" or request.path.startswith("/static/")


def _holds(request: web.Request, token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return _matches(given, token)
    return _matches(request.cookies.get(_cookie_name(token), ""), _pass(token))


def _matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _pass(token: str) -> str:
    return hashlib.sha256(f"pass {token}".encode()).hexdigest()


def _cookie_name(token: str) -> str:
    """All of a host's ports share its cookies, so each dashboard needs a name of its own."""
    return f"blogtrawl-{_pass(token)[:8]}"


def _sign_in(token: str) -> web.Response:
    """Trade the token for a cookie, and take it out of the address bar."""
    response = web.Response(status=303, headers={"Location": "/"})
    response.set_cookie(_cookie_name(token), _pass(token), max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def _locked(request: web.Request) -> web.StreamResponse:
    headers = {"WWW-Authenticate": "Bearer"}
    if request.path == "/":
        return web.Response(body=LOCKED_PAGE.read_bytes(), status=401, content_type="text/html", headers=headers)
    text = "The token is missing or wrong. Open the address that `blogtrawl serve` printed, or send it as a bearer."
    return web.Response(text=text, status=401, headers=headers)
