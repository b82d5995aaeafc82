"""GraphML: a node for each site and an edge for each citation. A node is written just before its first edge."""

from collections.abc import Iterable
from typing import IO

from blogtrawl.storage.export.formats.markup import XML_START, attributes, element
from blogtrawl.storage.export.records import CitationRecord

_OF_EDGE = [name for name in CitationRecord.__struct_fields__ if name not in ("id", "source", "target")]
_KEYS = [("node", "label", "string"), ("node", "is_blog", "boolean"), *(("edge", name, "string") for name in _OF_EDGE)]


def write_graphml(file: IO[bytes], citations: Iterable[CitationRecord]) -> None:
    keys = "".join(f'<key id="{name}" for="{of}" attr.name="{name}" attr.type="{kind}"/>\n' for of, name, kind in _KEYS)
    start = f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n{keys}<graph edgedefault="directed">\n'
    file.write(f"{XML_START}{start}".encode())
    sites: set[str] = set()
    for citation in citations:
        lines = []
        for site, is_blog in ((citation.source, True), (citation.target, citation.target_kind != "other")):
            if site not in sites:
                sites.add(site)
                lines.append(_item("node", {"id": site}, {"label": site, "is_blog": is_blog}))
        ends = {"id": citation.id, "source": citation.source, "target": citation.target}
        lines.append(_item("edge", ends, {name: getattr(citation, name) for name in _OF_EDGE}))
        file.write("".join(lines).encode())
    file.write(b"</graph>\n</graphml>\n")


def _item(name: str, identity: dict[str, str], values: dict[str, object]) -> str:
    data = "".join(element("data", value, key=key) for key, value in values.items())
    return f"<{name}{attributes(identity)}>{data}</{name}>\n"
