"""The path patterns of RFC 9309: a prefix, in which `*` stands for anything and a final `$` for the end.

A pattern's pieces are each looked for once, from the left, so nothing backtracks. A site may write tens of thousands
of patterns, so each is filed under its rarest piece, and tried only on the paths that hold that piece.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from urllib.parse import unquote_to_bytes

KEY_LENGTH = 6
MANY_KEYS = 500  # past this, it is quicker to look up a path's parts than to search it for each key

_END = "\u0100"  # closes every path. No octet is decoded to it.
_MEANINGFUL_ESCAPE = re.compile("%(?:2[FA45]|0A)", re.IGNORECASE)  # of / * $ % and the line break


class PathPatterns:
    def __init__(self, patterns: Sequence[str]) -> None:
        """No pattern may hold a line break."""
        text = _octets("\n".join(patterns) + "\n").replace("$\n", f"{_END}\n").replace("$", "%24")
        self._patterns = text.split("\n")[:-1] if patterns else []
        # Pieces are made twice rather than kept: so many lists would keep the garbage collector busy.
        uses = Counter(chain.from_iterable(pattern.split("*") for pattern in self._patterns))
        uses[""] = uses["/"] = len(text)  # every path holds these
        self._by_key: dict[str, list[int]] = {}
        for number, pattern in enumerate(self._patterns):
            rarest = min(pattern.split("*"), key=uses.__getitem__)
            self._by_key.setdefault(rarest[-KEY_LENGTH:], []).append(number)

    def matching(self, url: str) -> list[tuple[int, int]]:
        """The length in octets and the number of each pattern that matches the URL's path and query."""
        path = _octets(path_of(url)).replace("*", "%2A").replace("$", "%24") + _END
        return [
            (len(self._patterns[number]), number)
            for key in self._keys_in(path)
            for number in self._by_key[key]
            if _matches(self._patterns[number], path)
        ]

    def _keys_in(self, path: str) -> Iterable[str]:
        if len(self._by_key) < MANY_KEYS:
            return [key for key in self._by_key if key in path]
        parts = {path[start : start + length] for start in range(len(path)) for length in range(KEY_LENGTH + 1)}
        return parts & self._by_key.keys()


def path_of(url: str) -> str:
    """With its query."""
    return "/" + url.partition("://")[2].partition("/")[2]


def _matches(pattern: str, path: str) -> bool:
    first, *others = pattern.split("*")
    if not path.startswith(first):
        return False
    position = len(first)
    for piece in others:
        position = path.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


def _octets(text: str) -> str:
    """One spelling for what section 2.2.2 counts as equal: a character for each octet, escaped or not."""
    if text.isascii() and "%" not in text:
        return text
    kept = _MEANINGFUL_ESCAPE.sub(lambda escape: f"%25{escape[0][1:].upper()}", text)
    return unquote_to_bytes(kept.encode(errors="replace")).decode("latin-1")
