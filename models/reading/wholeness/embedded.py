"""A post whose text stands only in the JSON that its page gives to a script. It is put back into the page's markup."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.json_ld import names_of
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.tree.parsing import parse
from blogtrawl.models.reading.wholeness.signs import SIGNS, take_off
from blogtrawl.models.text.phrases import Phrases
from blogtrawl.models.text.words import words

LONGEST_STAND_IN = 500  # characters of text, on a page that may only stand in for its post

_BOX_NAME = "entry-content from-json"
_SHORTEST = 150
_LONGEST = 200_000
_EMPTY = 80
_LONGEST_PLACEHOLDER = 200
_FEW_WORDS = 4
_MOST_BLOBS = 20
_DEEPEST = 40
_TEXTS, _TITLES, _DATES, _AUTHORS, _ELSEWHERE, _GATES, _GATED = (
    SIGNS["json"][name].split() for name in ("texts", "titles", "dates", "authors", "elsewhere", "gates", "gated")
)
_BLOB = re.compile(r"""\A\s*(?=[\[{])|=\s*(?=\{\s*")|JSON\.parse\((?=")""")
_UNDEFINED = re.compile(r'(?<="):undefined')  # JavaScript's, in what is otherwise JSON
_BLOCK_TAG = re.compile(r"<(?:p|div|br|h[1-6]|ul|ol|section|blockquote)[\s/>]")
_TAG = re.compile(r"<[^<>]*>")
_PLACES = [re.compile(rb"(?=</%s>)" % tag, re.IGNORECASE) for tag in (b"article", b"main")]
_PLACES.append(re.compile(rb"</h1>", re.IGNORECASE))
_WAITING = Phrases(SIGNS["shell"]["sayings"])
_MOUNTS = tuple(SIGNS["shell"]["mounts"].split())
_MEDIA = frozenset({"img", "iframe", "frame", "video", "audio", "embed", "object"})
_decode = json.JSONDecoder(strict=False).raw_decode

Fields = dict[str, Any]


class _Found(NamedTuple):
    is_named: bool  # by the page's title or address
    text: str
    fields: Fields


def with_embedded_post(reading: Reading, root: LexborNode) -> bytes | None:
    """The page's markup with the post in it, if its scripts hold one that it does not show."""
    shown = reading.content.text
    found = [post for blob in _blobs(root) for post in _posts_in(blob, reading, {}, 0)]
    if not any(post.is_named for post in found) and not _is_the_only_text(found, shown):
        return None
    best = max(found, key=lambda post: (post.is_named, len(post.text)), default=None)
    if best is None or len(_TAG.sub("", best.text)) < max(_SHORTEST, 1.5 * len(shown)):
        return None
    if any(str(best.fields.get(key)).lower() in _GATED for key in _GATES):
        reading.content.complete = False
        return None
    root.strip_tags(["noscript"])
    for script in root.css("script:not([src]):not([type='application/ld+json'])"):
        script.decompose()
    page, post = (root.html or "").encode(), _markup(best, reading).encode(errors="replace")
    heading = max(0, page.find(b"<h1")) if reading.title_line is not None else None
    places = (place.search(page, heading) for place in _PLACES if heading is not None)
    at = next((match.end() for match in places if match), page.rfind(b"</body>"))
    return page[:at] + post + page[at:]


def keep_only_embedded(reading: Reading) -> None:
    """What else the page shows as its text is a placeholder, or the post's opening once more."""
    if box := next((box for box in reading.boxes if box.names == _BOX_NAME), None):
        take_off(reading, [index for index in reading.main_lines if not box.start <= index < box.end])


def is_shell(reading: Reading) -> bool:
    """Whether it shows only a word of waiting, or nothing but the element that a script is to fill."""
    text = reading.content.text
    if "script" not in reading.tags or reading.content.part or len(text) > _LONGEST_PLACEHOLDER:
        return False
    if text:
        return all(_is_placeholder(line) for line in text.split("\n") if line)
    return _MEDIA.isdisjoint(reading.tags) and any(names.endswith(_MOUNTS) for names in reading.names)


def _is_the_only_text(found: list[_Found], shown: str) -> bool:
    """Of a text that nothing ties to the page. One paragraph may as well be a cookie notice or a site's blurb."""
    texts = {post.text for post in found}
    return len(shown) <= _EMPTY and len(texts) == 1 and len(_BLOCK_TAG.findall(_as_html(*texts))) > 1


def _is_placeholder(line: str) -> bool:
    said = words(line)
    return bool(_WAITING.find(said)) and (len(said) <= _FEW_WORDS or "javascript" in said)


def _blobs(root: LexborNode) -> Iterator[Any]:
    """Whole scripts of JSON, and the objects that scripts assign or parse."""
    for script in root.css("script:not([src])"):
        text, at = _UNDEFINED.sub(":null", script.text()), 0
        for _ in range(_MOST_BLOBS if len(text) > _SHORTEST else 0):
            if not (start := _BLOB.search(text, at)):
                break
            try:
                blob, at = _decode(text, start.end())
                yield _decode(blob)[0] if isinstance(blob, str) else blob
            except (ValueError, RecursionError):
                at = start.end() + 1


def _posts_in(value: Any, reading: Reading, outer: Fields, depth: int) -> Iterator[_Found]:
    """A text belongs to the nearest title around it, which must be the page's."""
    if depth > _DEEPEST:
        return
    if isinstance(value, list):
        for item in value:
            yield from _posts_in(item, reading, {}, depth + 1)
    elif isinstance(value, dict):
        own = _fields_of(value)
        fields = _fields_of(own.get("frontmatter") or own.get("meta")) | own
        fields = fields if _first(fields, _TITLES) or "slug" in fields else outer
        texts = (_as_text(own[key]) for key in _TEXTS if key in own)
        if text := next((text for text in texts if _SHORTEST <= len(text) <= _LONGEST and " " in text), None):
            if not fields or _names_the_page(fields, reading):
                yield _Found(bool(fields) or "articlebody" in own, text, fields or own)
            return
        for key, item in own.items():
            if key not in _ELSEWHERE and isinstance(item, dict | list):
                yield from _posts_in(item, reading, fields if key in _TEXTS else {}, depth + 1)


def _fields_of(value: Any) -> Fields:
    items = value.items() if isinstance(value, dict) else ()
    return {key.lower().replace("_", "").replace("-", ""): item for key, item in items}


def _first(fields: Fields, keys: list[str]) -> str:
    return next(filter(None, (_as_text(fields.get(key)) for key in keys)), "")


def _names_the_page(fields: Fields, reading: Reading) -> bool:
    title, slug = " ".join(words(_first(fields, _TITLES))), fields.get("slug")
    if isinstance(slug, str) and slug.strip("/") and reading.url.rstrip("/").endswith(f"/{slug.strip('/')}"):
        return True
    return bool(title) and title == " ".join(words(reading.content.title or ""))


def _as_text(value: Any) -> str:
    """A string, WordPress's {"rendered": ...}, or an editor's tree, each of whose top nodes is a paragraph."""
    if isinstance(value, dict):
        value = next(filter(None, map(value.get, ("rendered", "html", "content", "children", "blocks"))), None)
    if isinstance(value, list):
        return "\n\n".join(filter(None, (_leaves(node, 0) for node in value)))
    return value if isinstance(value, str) else ""


def _leaves(node: Any, depth: int) -> str:
    if isinstance(node, str) or not isinstance(node, dict) or depth > _DEEPEST:
        return node if isinstance(node, str) else ""
    if isinstance(text := node.get("text") or node.get("value"), str):
        return text
    inner = node.get("children") or node.get("content")
    is_list = str(node.get("type") or node.get("nodeType")).lower().endswith("list")
    return ("\n" * is_list).join(_leaves(each, depth + 1) for each in inner) if isinstance(inner, list) else ""


def _markup(post: _Found, reading: Reading) -> str:
    """With what the page does not show of its title, date and author."""
    content, head = reading.content, ""
    if reading.title_line is None and (title := _first(post.fields, _TITLES) or content.title):
        head += f'<h1 class="entry-title">{escape(title)}</h1>'
    if not content.published and (date := _first(post.fields, _DATES)):
        head += f'<meta property="article:published_time" content="{escape(date)}">'
    if not content.author:
        names = [name for key in _AUTHORS for name in names_of(post.fields.get(key), [])]
        head += "".join(f'<meta name="author" content="{escape(name)}">' for name in names)
    body = parse(f"<body>{_as_html(post.text)}").css_first("body")  # so that no stray end tag closes the box
    return f'<article>{head}<div class="{_BOX_NAME}">{body.inner_html if body else ""}</div></article>'


def _as_html(text: str) -> str:
    if _BLOCK_TAG.search(text) and (text.lstrip().startswith("<") or "\n\n" not in text):
        return text
    from markdown_it import MarkdownIt  # few pages need it

    paragraphs = text if "\n\n" in text else text.replace("\n", "\n\n")
    return str(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(paragraphs))
