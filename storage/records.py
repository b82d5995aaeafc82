"""The record types that all three layers share.

`Content`, `Link` and their parts are stored as MessagePack arrays: add a field at the end, with a default.
"""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

Label = Literal["blog", "non-blog"]
Kind = Literal["post", "index"]
AuthorType = Literal["personal", "organisation"]
Place = Literal["main", "entry", "navigation", "side", "footer", "comments", "head", "feed", "sitemap"]

PAGE_STATUSES = (200, 203)  # 203 is a 200 that has passed a proxy (RFC 9110, 15.3.4)


class UserError(Exception):
    """Bad input. The message names the cause and the next step, and is shown with no traceback."""


class Fate(StrEnum):
    """What became of a URL."""

    WAITING = "waiting"
    RETRYING = "retrying"
    STORED = "stored"
    LISTING = "listing"
    SITE_FILE = "site-file"
    DUPLICATE = "duplicate"
    REDIRECTED = "redirected"
    NO_RESEMBLANCE = "no-resemblance"
    ROBOTS = "robots"
    OUT_OF_SCOPE = "out-of-scope"
    EXCLUDED = "excluded"
    TOO_DEEP = "too-deep"
    SITE_BUDGET = "site-budget"
    BLOCKED = "blocked"
    PRIVATE_ADDRESS = "private-address"
    TRAP = "trap"
    FRUITLESS = "fruitless"
    NOT_NEEDED = "not-needed"
    NOT_HTML = "not-html"
    NOT_FOUND = "not-found"
    HTTP_ERROR = "http-error"
    NO_SUCH_HOST = "no-such-host"
    TLS_ERROR = "tls-error"
    NETWORK_ERROR = "network-error"
    TOO_SLOW = "too-slow"
    TOO_LARGE = "too-large"
    TOO_NESTED = "too-nested"
    TOO_MANY_REDIRECTS = "too-many-redirects"
    CONSENT_WALL = "consent-wall"
    BOT_CHALLENGE = "bot-challenge"
    UNAVAILABLE = "unavailable"
    PARKED = "parked"
    SOFT_NOT_FOUND = "soft-not-found"
    LOCKED = "locked"
    EMPTY_SHELL = "empty-shell"
    GARBLED = "garbled"
    UNREADABLE = "unreadable"
    NOT_ARCHIVED = "not-archived"
    WITHHELD = "withheld"
    OTHER_OWNER = "other-owner"


class Refused(Exception):
    """This page cannot be taken, for a reason that becomes its URL's fate."""

    def __init__(self, fate: Fate, detail: str) -> None:
        super().__init__(detail)
        self.fate = fate
        self.detail = detail


InlineKind = Literal["link", "image", "emphasis", "strong", "struck", "code", "formula", "note"]
BlockKind = Literal["paragraph", "heading", "code", "formula", "table", "rule"]
ClueKind = Literal["title", "published", "authors", "tags"]
Trust = Literal["firm", "fair", "faint"]  # a faint clue counts only once the blog's other posts or its feed bear it out


class Inline(Struct, array_like=True, gc=False):
    """What `text[start:end]` of a block is besides text. They nest, and the outer comes first. An image is empty."""

    kind: InlineKind
    start: int
    end: int
    target: str = ""  # the address of a link or an image, or the name of the footnote that a "note" refers to
    label: str = ""  # an image's alternative text


class Nest(Struct, array_like=True, gc=False, frozen=True):
    """A quotation, a list's item or a footnote. The blocks of one are next to each other, and have equal nests."""

    kind: Literal["quotation", "item", "note"]
    serial: int  # tells it from its neighbours
    label: str = ""  # an item's number, or a footnote's name


class Block(Struct, array_like=True, gc=False):
    """A paragraph or the like. A line feed in its text is a line break or ends a table's row, and a tab ends a cell."""

    text: str  # a formula's is TeX
    kind: BlockKind = "paragraph"
    detail: str = ""  # a heading's level, the language of code, or "head" for a table whose first row is one
    inlines: list[Inline] = []
    nests: list[Nest] = []  # from the outermost in
    path: int = 0  # a hash of the markup around it, which the pages of one template share
    is_body: bool = True  # false for what stands around a post, or was taken off it
    leads_inward: bool = False  # it is hardly more than links to its own site
    leads_outward: bool = False  # it has a link to another


class Clue(Struct, array_like=True, gc=False):
    """What one place on a page gives as a field of the post."""

    kind: ClueKind
    path: int
    values: list[str]
    trust: Trust = "firm"


class Entry(Struct, array_like=True, gc=False):
    """One entry of a blog, as an index page or a feed lists it."""

    url: str | None
    title: str | None
    published: str | None  # ISO 8601, starting with YYYY-MM-DD
    text: str
    complete: bool  # false for a teaser
    author: str | None = None
    updated: str | None = None  # as a feed spells it
    blocks: list[Block] = []  # none for a teaser, nor from the first release
    authors: list[str] = []  # `author` joins them
    tags: list[str] = []
    lang: str | None = None  # of a feed's entry; others have their page's
    comments_claimed: int | None = None


class Comment(Struct, array_like=True, gc=False):
    """One comment, as a page, a feed or an API shows it."""

    blocks: list[Block]
    author: str | None = None
    author_url: str | None = None
    published: str | None = None
    number: str = ""  # its platform's, which is the same in all three
    parent: int | None = None  # the place, in the same list, of the comment that it answers
    reply_to: str = ""  # or that comment's number
    is_pingback: bool = False
    by_author: bool = False  # the blog marks it as its post's author's
    seen_in: Literal["page", "feed", "api"] = "page"
    post: str = ""  # the post's address, unless it stands on that page
    lang: str | None = None


class Interface(Struct, array_like=True, gc=False):
    """The first addresses of the series in which a platform gives a blog in bulk: see bulk/interfaces.toml."""

    posts: str
    changes: str | None = None
    roll: str | None = None
    comments: str | None = None
    since: str | None = None


class Batch(Struct, array_like=True, gc=False):
    """One answer in such a series."""

    way: Literal["api", "feed-page", "comments"]
    next: str | None
    total: int | None  # of the blog's posts, where it says
    posts: list[str] = []
    stamps: list[str] = []  # of each post's last edit or each comment, in UTC; empty where unknown
    locked: list[str] = []  # the posts that need a password
    is_cut: bool = False  # it gives only summaries
    digest: int = 0  # of its items


class Link(Struct, array_like=True, gc=False):
    """A link with its context, as the hyperlink paper defines it."""

    url: str  # absolute and normalised
    anchor: str = ""
    item: str = ""  # the text of the item around it
    heading: str = ""  # the heading or title above it
    place: Place = "main"
    rel: str = ""  # the rel attribute, or what we know it to be: "feed", "sitemap", "opml", "canonical", "next"


class Part(Struct, array_like=True, gc=False):
    """A page's place in a post that lies on several."""

    first: str  # the folded address of the post's first page, or of the page that this one frames
    number: int  # 0 for a page that frames the post
    last: int  # the highest number that it knows of
    is_gated: bool = False


class Content(Struct, array_like=True, gc=False):
    """What was extracted from a page, whatever its label. A new label therefore needs no new reading."""

    title: str | None = None
    text: str = ""
    lang: str | None = None
    published: str | None = None
    author: str | None = None
    listed: list[Entry] = []  # the page's entries if it is an index; a post is its own single entry
    site_title: str | None = None
    feed: str | None = None
    platform: str | None = None
    # The page read as a post, alone, even if it lists entries. Its site's template has the last word at export.
    blocks: list[Block] = []  # the body, and what stands near it
    clues: list[Clue] = []  # of each kind, the likeliest first
    authors: list[str] = []  # `author` joins them
    tags: list[str] = []
    complete: bool = True  # false for a teaser, and for what is surely only a part
    part: Part | None = None
    comments: list[Comment] = []
    comments_claimed: int | None = None  # as in "12 comments"
    canonical: str | None = None  # only if it lies on another site
    is_open: bool = False  # its HTML has no end, as if it were cut short


class Wishes(Struct, array_like=True, gc=False):
    """What the page's author asks of those who reuse it."""

    noindex: bool = False
    nofollow: bool = False
    noai: bool = False
    tdm_reserved: bool = False
    content_signal: str | None = None  # such as "ai-train=no, search=yes"
    licence: str | None = None  # such as "CC-BY-SA-4.0"
    content_usage: str | None = None  # such as "train-ai=n"


class OptOut(StrEnum):
    """A signal by which an author refuses the reuse of a page."""

    DELETED = "deleted"
    NOAI = "noai"
    TDM_RESERVATION = "tdm_reservation"
    CONTENT_SIGNAL = "content_signal"
    CONTENT_USAGE = "content_usage"
    ROBOTS_DISALLOW = "robots_disallow"
    ROBOTS_AI_AGENTS = "robots_ai_agents"
    ROBOTS_CONTENT_SIGNAL = "robots_content_signal"
    ROBOTS_CONTENT_USAGE = "robots_content_usage"
    TDMREP = "tdmrep"
    ORIGINAL = "original"  # only an export finds it: see storage/export/copies/
    ARCHIVE_EXCLUSION = "archive_exclusion"


# The opt-outs that hold under all of a page's addresses. Sites keep crawlers off print views and the like, or delete
# them, which says nothing of the page itself. Plain strings, so that the tuple prints as SQL.
REFUSALS = tuple(str(each) for each in OptOut if each not in (OptOut.ROBOTS_DISALLOW, OptOut.DELETED))


class SiteFile(Struct, array_like=True, gc=False):
    """A host's robots.txt or tdmrep.json. The body is empty where the host has said that it has none.

    One at any other address stands for a page that a web archive withholds.
    """

    url: str
    host: str  # without www
    fetched_at: float
    body: str


class PageMarks(Struct, array_like=True, gc=False):
    """What the rule for opt-outs knows of a stored page."""

    id: int
    url: str
    checked_at: float  # when it was last seen so
    duplicate_of: int | None
    is_front: bool
    posted_on: str | None  # of a post
    noindex: bool
    noai: bool
    tdm_reserved: bool
    content_signal: str | None
    content_usage: str | None
    gone: bool
    joined_to: int | None  # the page that stands for the post of which it is a part


class Ruling(Struct, array_like=True, gc=False):
    """What holds for a page, by its own marks and its site's."""

    id: int
    opt_out: OptOut | None
    hidden: bool  # by noindex
    signals: str | None  # the Content-Signal


RuleName = Literal["host", "generator", "powered-by", "markup", "url", "feed", "blog-count"]


class Verdict(Struct, array_like=True, gc=False):
    """The heuristic's view of a page."""

    label: Label
    kind: Kind | None
    rule: str  # for people to read
    promising: bool  # some sign of a blog was found, whether or not dated entries were
    matched: RuleName | None = None  # the rule that found it; not stored


class OwnEvidence(Struct, array_like=True, gc=False):
    """What a page brings to the judging of its section: a model's log odds for the page alone, and its traits."""

    blog: float
    index: float
    personal: float
    traits: bytes


class Judgement(Struct, array_like=True, gc=False):
    """A model's view of a page."""

    label: Label
    kind: Kind  # what the page is if it is a blog's
    score: float  # the probability of "blog"
    model: str
    author_type: AuthorType | None = None
    spam: float | None = None
    own: OwnEvidence | None = None


class Member(Struct, array_like=True, gc=False):
    """What the section model knows of a stored page."""

    id: int
    site_id: int
    blog: float
    index: float
    personal: float
    traits: bytes
    user_label: Label | None = None
    user_kind: Kind | None = None
    user_author_type: AuthorType | None = None
    feeds: float = 0  # that list it
    podcast_feeds: float = 0
    lists: float = 0  # pages that list it
    dated_lists: float = 0
    lists_blog: float = 0  # the sum of their own log odds
    first_entry: int | None = None  # the first stored page that it lists


class SectionVerdict(Struct, array_like=True, gc=False):
    """What a page is, by all that is known of its site."""

    id: int
    label: Label
    kind: Kind
    score: float


class UserLabel(Struct, array_like=True, gc=False):
    url: str
    label: Label | None  # None withdraws an earlier label
    kind: Kind | None = None
    author_type: AuthorType | None = None


class Document(Struct, array_like=True, gc=False):
    """A response on its way in, from the web, a WARC file or a saved page."""

    url: str
    body: bytes  # with no content or transfer encoding left
    headers: list[tuple[str, str]] = []
    fetched_at: float = 0.0  # Unix time
    status: int = 200

    def header(self, name: str) -> str:
        """The values of a header, joined with commas. `name` is in lower case."""
        return ", ".join([value for key, value in self.headers if key.lower() == name])
