"""A TEI corpus with one document for each entry, or for each entry's comments. A record's `text` is TEI already."""

import time
from collections.abc import Iterable
from importlib.metadata import version
from itertools import chain, groupby
from typing import IO, Any

from blogtrawl.storage.export.formats.markup import XML_START, attributes, element
from blogtrawl.storage.export.records import CommentRecord, EntryRecord, Unit

_NAMESPACE = 'xmlns="http://www.tei-c.org/ns/1.0"'
_CORPUS_HEADER = """<teiHeader><fileDesc>
<titleStmt><title>A corpus of blog {unit}</title></titleStmt>
<publicationStmt><p>Exported by blogtrawl {version} on {day}. The texts belong to their authors.</p></publicationStmt>
<sourceDesc><p>Blogs on the web. Each document names its source.</p></sourceDesc>
</fileDesc></teiHeader>
"""
_DOCUMENT = """<TEI xml:id="{id}">
<teiHeader><fileDesc>
<titleStmt>{title}</titleStmt>
<extent><measure unit="words" quantity="{words}"/></extent>
<publicationStmt>{publication}</publicationStmt>
<sourceDesc><bibl>{source}</bibl></sourceDesc>
</fileDesc><profileDesc>{profile}</profileDesc></teiHeader>
<text><body>
{text}
</body></text>
</TEI>
"""


def write_tei(file: IO[bytes], records: Iterable[Any], unit: Unit) -> None:
    header = _CORPUS_HEADER.format(
        unit=unit, version=version("blogtrawl"), day=time.strftime("%Y-%m-%d", time.gmtime())
    )
    threads = (_thread(list(thread)) for _, thread in groupby(records, lambda comment: comment.entry_id))
    documents = threads if unit == "comments" else map(_document, records)
    if (first := next(documents, None)) is None:  # the schema knows no corpus without a document
        file.write(f"{XML_START}<TEI {_NAMESPACE}>\n{header}<text><body><p/></body></text></TEI>\n".encode())
        return
    for part in chain([f"{XML_START}<teiCorpus {_NAMESPACE}>\n{header}", first], documents, ["</teiCorpus>\n"]):
        file.write(part.encode())


def _document(entry: EntryRecord) -> str:
    source = [
        element("idno", entry.url, type="URL"),
        element("date", entry.published, type="published", when=entry.published and entry.published[:10]),
        element("date", entry.fetched_at, type="fetched", when=entry.fetched_at),
        element("note", entry.author_type, type="author_type"),
    ]
    language = _within("langUsage", element("language", entry.lang, ident=entry.lang))
    keywords = _within("keywords", "".join(element("term", tag) for tag in entry.tags))
    division = {"type": "entry" if entry.complete else "teaser", "xml:lang": entry.lang}
    return _DOCUMENT.format(
        id=f"e{entry.id}",
        title=element("title", entry.title or "") + "".join(element("author", name) for name in entry.authors),
        words=entry.words,
        publication=element("publisher", entry.site) + _within("availability", element("licence", entry.licence)),
        source="".join(source),
        profile=language + _within("textClass", keywords),
        text=f"<div{attributes(division)}>\n{entry.text}\n</div>",
    )


def _thread(comments: list[CommentRecord]) -> str:
    first, held = comments[0], {comment.id for comment in comments}
    return _DOCUMENT.format(
        id=f"t{first.entry_id}",
        title=element("title", f"Comments on {first.entry_url}"),
        words=sum(comment.words for comment in comments),
        publication=element("publisher", first.site),
        source=element("idno", first.entry_url, type="URL") + element("idno", f"e{first.entry_id}", type="entry"),
        profile="",
        text="\n".join(_comment(comment, comment.parent_id in held) for comment in comments),
    )


def _comment(comment: CommentRecord, has_parent: bool) -> str:
    division = {
        "type": comment.kind,
        "subtype": "by_post_author" if comment.by_post_author else None,
        "xml:id": f"c{comment.id}",
        "xml:lang": comment.lang,
        "corresp": f"#c{comment.parent_id}" if has_parent else None,
    }
    byline = _within("byline", element("name", comment.author) + element("idno", comment.author_url, type="URL"))
    day = comment.published and comment.published[:10]
    dateline = _within("dateline", element("date", comment.published, when=day))
    return f"<div{attributes(division)}>{byline}{dateline}\n{comment.text}\n</div>"


def _within(name: str, content: str) -> str:
    return content and f"<{name}>{content}</{name}>"
