"""Bot challenges that a response's head gives away. We take one as a refusal, and never try to pass it."""

import re

from blogtrawl.storage.records import Document, Fate, Refused

# A header, and the values with which it marks a challenge or a block.
_HEADERS = {
    "cf-mitigated": ("challenge",),  # Cloudflare
    "x-amzn-waf-action": ("challenge", "captcha"),  # AWS WAF
    "x-vercel-mitigated": ("challenge", "deny"),
    "sg-captcha": ("challenge",),  # SiteGround
}
_LOCATION = re.compile(
    r"""/sorry/(?:index)?\?(?:.*&)?continue=  # Google, and so Blogger
    | /cdn-cgi/(?:l/chk_|challenge)           # Cloudflare
    | /\.well-known/(?:sg)?captcha            # SiteGround
    | /\.within\.website/                     # Anubis
    | /showcaptcha\?                          # Yandex
    | //validate\.perfdrive\.com/             # Radware""",
    re.VERBOSE,
)


def challenge_in(response: Document) -> Refused | None:
    for name, value in response.headers:
        name = name.lower()
        if name in _HEADERS and value.strip().lower() in _HEADERS[name]:
            return Refused(Fate.BOT_CHALLENGE, f"a bot challenge (status {response.status} with {name})")
        if name == "location" and _LOCATION.search(value[:2048]):
            return Refused(Fate.BOT_CHALLENGE, "a redirect to a bot challenge")
    return None
