"""A web archive on loopback that answers as the Wayback Machine is known to, or with `is_pywb` as pywb does."""

import hashlib
import json
import re
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import parse_qsl, urlsplit

from tests.web import Reply, post, prose

BLOG = "http://ann.example.org"
PARKED = "<html><head><title>Domain for sale</title></head><body><p>This domain is for sale.</p></body></html>"
SPAM = "Best online casino bonus and cheap viagra pills, with poker and slots for all who buy today. " * 4


def front(name, *slugs):
    items = "".join(
        f'<article class="post"><h2><a href="/{slug}/">{slug}</a></h2><time datetime="2009-03-{day:02}">'
        f'2009-03-{day:02}</time><div class="entry-content"><p>{prose(slug)}</p></div></article>'
        for day, slug in enumerate(slugs, 1)
    )
    head = f'<title>{name}</title><meta name="generator" content="WordPress">'
    head += f'<meta property="og:site_name" content="{name}">'
    return f"<!doctype html><html><head>{head}</head><body>{items}</body></html>"


def blog_post(slug, site="Notes from the allotment", head="", **options):
    return post(slug, date="2009-03-15", head=f'<meta property="og:site_name" content="{site}">{head}', **options)


def _key(url):
    return re.sub(r"^https?://(www\.)?", "", url).replace(":80/", "/")


class Archive:
    def __init__(self, web, is_pywb=False):
        self.captures = {}  # by key and timestamp
        self.excluded = set()
        self.interruptions = []  # replies to give before any other
        self._is_pywb = is_pywb
        self.site = web({"*": self._answer})
        self.options = {"wayback": True, "wayback_server": self.site.at("/blogs" if is_pywb else "")}

    def add(self, year, url, reply):
        url = url if "://" in url else BLOG + url
        self.captures[_key(url), f"{year}0601120000"] = url, reply if isinstance(reply, Reply) else Reply(reply)

    @property
    def replayed(self):
        return [path.partition("id_/")[2].removeprefix(BLOG) for path in self.site.paths if "id_/" in path]

    def _answer(self, request):
        if self.interruptions:
            return self.interruptions.pop(0)
        if replay := re.fullmatch(r"/(?:web|blogs)/(\d{14})id_/(.*)", request.path):
            return self._replay(_key(replay[2]), replay[1])
        address = urlsplit(request.path)
        if address.path == ("/blogs/cdx" if self._is_pywb else "/cdx/search/cdx"):
            return self._list(dict(parse_qsl(address.query)))
        return Reply("not here", 404)

    def _replay(self, key, stamp):
        if key in self.excluded:
            return Reply("<p>This URL has been excluded from the Wayback Machine.</p>")
        reply = self.captures[key, stamp][1]
        moment = format_datetime(datetime.strptime(stamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC), usegmt=True)
        headers = {f"X-Archive-Orig-{name}": value for name, value in reply.headers.items()}
        return Reply(reply.body, reply.status, headers | {"Memento-Datetime": moment})

    def _list(self, query):
        wanted = _key(query["url"])
        if wanted in self.excluded:
            return Reply("org.archive.wayback.exception.AdministrativeAccessControlException: Blocked Site Error", 403)
        rows = [
            [key, stamp, url, "text/html", str(reply.status), hashlib.sha1(reply.body.encode()).hexdigest()]
            for (key, stamp), (url, reply) in sorted(self.captures.items())
            if (key.startswith(wanted) if query["matchType"] == "prefix" else key == wanted)
            and query.get("from", "") <= stamp <= query.get("to", "9")
        ]
        start, limit = int(query.get("resumeKey", "+0")), int(query["limit"])
        if self._is_pywb:
            names = ("urlkey", "timestamp", "url", "mime", "status", "digest")
            return "".join(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in rows[:limit])
        resume = [[], [f"+{start + limit}"]] if start + limit < len(rows) else []
        header = [["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest"]] if rows else []
        return json.dumps(header + rows[start : start + limit] + resume)
