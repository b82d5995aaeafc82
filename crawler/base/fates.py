"""Each fate in plain words, with the user's next step where there is one."""

from blogtrawl.storage.records import Fate

_RETRY = "`blogtrawl retry` queues it again"

EXPLANATIONS = {
    Fate.WAITING: "waiting for its turn",
    Fate.RETRYING: "failed, and will be tried again",
    Fate.STORED: "stored",
    Fate.LISTING: "a feed, sitemap or blogroll, read for its links and entries",
    Fate.SITE_FILE: "a place where a site may state its wishes: tdmrep.json, or an imported robots.txt",
    Fate.DUPLICATE: "the same page as another, which stands for it in the corpus",
    Fate.REDIRECTED: "redirects to another URL",
    Fate.NO_RESEMBLANCE: "bears no resemblance to a blog, and was dropped (--drop-unlike)",
    Fate.ROBOTS: "robots.txt rules it out",
    Fate.OUT_OF_SCOPE: "not on a seed's host; add it as a seed, or use --scope web",
    Fate.EXCLUDED: "ruled out by --include or --exclude",
    Fate.TOO_DEEP: "further from a seed than --max-depth",
    Fate.SITE_BUDGET: "its site had reached --max-pages-per-site",
    Fate.BLOCKED: "its site is blocked; `blogtrawl unblock` lifts that",
    Fate.PRIVATE_ADDRESS: "leads to a private address; --allow-private permits that",
    Fate.TRAP: "part of an endless run of URLs; add it as a seed to fetch it anyway",
    Fate.FRUITLESS: f"its host gave only errors or repeats; {_RETRY}",
    Fate.NOT_HTML: "no web page",
    Fate.NOT_FOUND: "the server has no such page",
    Fate.HTTP_ERROR: f"the server answered with an error; {_RETRY}",
    Fate.NO_SUCH_HOST: "the host's name does not resolve; check its spelling",
    Fate.TLS_ERROR: "no trusted TLS connection; SSL_CERT_FILE can name a private authority",
    Fate.NETWORK_ERROR: f"the request failed on the way; {_RETRY}",
    Fate.TOO_SLOW: f"the response took longer than --timeout; {_RETRY}",
    Fate.TOO_LARGE: "past a limit of size",
    Fate.TOO_NESTED: "past the limit of nesting",
    Fate.TOO_MANY_REDIRECTS: "redirects without end",
    Fate.CONSENT_WALL: "a consent wall stood in the page's place",
    Fate.BOT_CHALLENGE: "a bot challenge stood in the page's place",
    Fate.UNAVAILABLE: "a notice of an error or of maintenance stood in the page's place",
    Fate.PARKED: "a parked domain",
    Fate.SOFT_NOT_FOUND: 'a "not found" page, served as if it were found',
    Fate.LOCKED: "a password prompt stood in the post's place",
    Fate.EMPTY_SHELL: "only a script can fetch its text",
    Fate.GARBLED: "its text is mostly replacement characters, as it declares the wrong encoding",
    Fate.UNREADABLE: "could not be read",
}
