"""Small imitations of the platforms that give a blog in bulk. `Blog` has only pages, and each subclass adds its own."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from urllib.parse import parse_qsl

from tests.web import Reply, page, post, prose

JSON, XML = {"Content-Type": "application/json"}, {"Content-Type": "application/xml"}
MISSING = Reply("not here", 404)


@dataclass
class Post:
    number: int
    date: datetime
    text: str
    modified: datetime
    head: str = ""
    teaser: str = ""  # what its page shows in the place of the text
    is_locked: bool = False
    classes: list = field(default_factory=list)

    @property
    def path(self):
        return f"/2020/01/story-{self.number}/"

    @property
    def title(self):
        return f"Story {self.number}"


class Blog:
    """`meddle` sees each request's path first, and may change the blog or answer in its place."""

    head, feed_path, per_index = "", "/feed/", 10

    def __init__(self, web, count=45, meddle=lambda path: None):
        self.posts, self.comments, self.meddle, self.made = [], [], meddle, 0
        self.robots, self.has_summaries = "", False
        for _ in range(count):
            self.publish()
        self.site = web({"*": self._answer})
        self.url = self.site.url

    def publish(self):
        self.made += 1
        date = datetime(2020, 1, 1) + timedelta(minutes=self.made)
        self.posts.insert(0, Post(self.made, date, prose(self.made), date))
        return self.posts[0]

    def edit(self, post, **changes):
        vars(post).update(changes, modified=datetime.now(UTC).replace(tzinfo=None, microsecond=0))

    @property
    def texts(self):
        return {self.link(each): each.text for each in self.posts if not each.is_locked}

    @property
    def posts_asked(self):
        return [path for path in self.site.paths if "/story-" in path]

    def link(self, post):
        return self.site.at(post.path)

    def bulk(self, path, query):
        return None

    def atom(self, posts, extra=""):
        tag = "summary" if self.has_summaries else "content"
        entries = "".join(
            f"""<entry><title>{each.title}</title><link href="{self.link(each)}"/><published>{each.date.isoformat()}Z
            </published><updated>{each.modified.isoformat()}Z</updated><{tag} type="html">
            {escape(f"<p>{each.text[:90] + '…' if self.has_summaries else each.text}</p>")}</{tag}></entry>"""
            for each in posts
        )
        names = 'xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearchrss/1.0/"'
        return Reply(f'<feed {names}><title>Notes</title><link href="{self.url}"/>{extra}{entries}</feed>', 200, XML)

    def tens(self, number):
        return self.posts[10 * number - 10 : 10 * number]

    def _answer(self, request):
        if request.path == "/robots.txt":
            return Reply(self.robots, headers={"Content-Type": "text/plain"})
        path, _, query = request.path.partition("?")
        return self.meddle(request.path) or self.bulk(path, dict(parse_qsl(query))) or self._page(path)

    def _page(self, path):
        head = f'{self.head}<link rel="alternate" type="application/atom+xml" href="{self.feed_path}">'
        if path == "/" or path.startswith("/page/"):
            return self._index(int(path.split("/")[2]) if path != "/" else 1, head)
        found = next((each for each in self.posts if each.path == path), None)
        if found is None:
            return MISSING
        if found.is_locked:
            return page("Protected", text='<form><input type="password" name="post_password"></form>')
        html = post(
            found.title, "/", date=found.date.isoformat(), head=head + found.head, text=found.teaser or found.text
        )
        return html.replace('<meta name="generator" content="WordPress 6.4">', "")

    def _index(self, number, head):
        articles = "".join(
            f"""<article class="post"><h2 class="entry-title"><a href="{each.path}">{each.title}</a></h2>
            <time datetime="{each.date.date()}">{each.date.date()}</time><p>{each.text[:120]}…</p></article>"""
            for each in self.tens(number)
            if not each.is_locked
        )
        older = [f"/page/{number + 1}/"] if self.tens(number + 1) else []
        return page("Notes", *older, head=head, text="").replace("</main>", f"{articles}</main>")


class WordPress(Blog):
    head = '<link rel="https://api.w.org/" href="/wp-json/">'
    most, hidden = 20, ()  # a page's size, and the numbers of the posts that a plug-in takes out of it

    def bulk(self, path, query):
        route = query.get("rest_route", path.removeprefix("/wp-json"))
        if route == "/wp/v2/posts":
            key = "modified" if query.get("orderby") == "modified" else "date"
            return self._list(sorted(self.posts, key=lambda each: getattr(each, key), reverse=True), query)
        if route == "/wp/v2/comments":
            return self._list(self.comments, query)
        if path == "/feed/":
            posts = self.tens(int(query.get("paged", 1)))
            return self.atom([each for each in posts if not each.is_locked]) if posts else MISSING
        return None

    def _list(self, posts, query):
        before, after = query.get("before", "9"), query.get("after", "").removesuffix("Z")
        posts = [each for each in posts if after < each.date.isoformat() < before]
        size, number = min(self.most, int(query["per_page"])), int(query.get("page", 1))
        pages = -(-len(posts) // size)
        if number > max(pages, 1):
            return Reply('{"code": "rest_post_invalid_page_number"}', 400, JSON)
        shown = [
            self._json(each, query) for each in posts[(number - 1) * size :][:size] if each.number not in self.hidden
        ]
        totals = {"X-WP-Total": str(len(posts)), "X-WP-TotalPages": str(pages), "X-Robots-Tag": "noindex"}
        return Reply(json.dumps(shown), 200, JSON | totals)

    def _json(self, post, query):
        fields = {
            "link": self.link(post),
            "date": post.date.isoformat(),
            "date_gmt": post.date.isoformat(),
            "modified_gmt": post.modified.isoformat(),
            "title": {"rendered": post.title},
            "content": {"rendered": "" if post.is_locked else f"<p>{post.text}</p>", "protected": post.is_locked},
            "class_list": post.classes,
        }
        if "_embed" in query:
            fields["_embedded"] = {
                "author": [{"name": "Ann Lee"}],
                "wp:term": [[{"taxonomy": "post_tag", "name": "rye"}]],
            }
        return {name: fields[name] for name in query["_fields"].split(",")} if "_fields" in query else fields


class PlainWordPress(WordPress):
    head = '<link rel="https://api.w.org/" href="/?rest_route=/">'


class Blogger(Blog):
    head, feed_path = '<meta name="generator" content="Blogger">', "/feeds/posts/default"

    def bulk(self, path, query):
        if not path.startswith("/feeds/"):
            return None
        posts = self.comments if "comments" in path else self.posts
        if query.get("orderby") == "updated":
            posts = sorted(posts, key=lambda each: each.modified, reverse=True)
        start = int(query.get("start-index", 1))
        shown = posts[start - 1 :][: 7 if start > 1 and start % 2 else 12]  # long posts shorten a page
        following = f'<link rel="next" href="{self.url}elsewhere?start-index={start + len(shown)}"/>'
        return self.atom(shown, f"<os:totalResults>{len(posts)}</os:totalResults>{following}")


class Tumblr(Blog):
    head = '<script src="https://assets.tumblr.com/assets/scripts/pre.js"></script>'

    def bulk(self, path, query):
        if path != "/api/read/json":
            return None
        posts = [
            {
                "url": self.link(each),
                "date-gmt": f"{each.date} GMT",
                "regular-title": each.title,
                "regular-body": each.text,
            }
            for each in self.posts[int(query["start"]) :][:12]
        ]
        answer = json.dumps({"tumblelog": {}, "posts-total": str(len(self.posts)), "posts": posts})
        return Reply(f"var tumblr_api_read = {answer};", headers={"Content-Type": "text/javascript"})


class Hatena(Blog):
    head, feed_path, first = '<link rel="stylesheet" href="https://cdn.blog.st-hatena.com/css/blog.css">', "/feed", 1

    def bulk(self, path, query):
        return (
            self.atom(self.tens(int(query.get("page", self.first)) + 1 - self.first))
            if path == self.feed_path
            else None
        )


class Bear(Hatena):
    head, feed_path, first = '<meta name="ann" content="look-for-the-bear-necessities">', "/feed/", 0


class PagedAtom(Blog):
    rel = "next"

    def bulk(self, path, query):
        if not path.startswith("/feed/"):
            return None
        number = int(path.removeprefix("/feed/").removesuffix(".xml") or 1)
        older = f'<link rel="{self.rel}" href="/feed/{number + 1}.xml"/>' if self.tens(number + 1) else ""
        return self.atom(self.tens(number), older)


class ArchivedAtom(PagedAtom):
    rel = "prev-archive"


class JsonFeed(Blog):
    def bulk(self, path, query):
        if path != "/feed/":
            return None
        number = int(query.get("part", 1))
        items = [{"url": self.link(each), "title": each.title, "content_text": each.text} for each in self.tens(number)]
        older = {"next_url": f"/feed/?part={number + 1}"} if self.tens(number + 1) else {}
        return Reply(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items} | older), 200, JSON)
