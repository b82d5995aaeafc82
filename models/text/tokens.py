"""A text as sentences of tokens, for corpus tools. The rules are the same for every language."""

import re
from collections.abc import Iterator

from blogtrawl.models.text.words import MARKS

MAX_TOKEN_CHARS = 500  # a longer run is cut: the Corpus Workbench takes no token of over 4,095 bytes

_ONE_EACH = r"\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"  # kana and Han
_JOINING = rf"{MARKS}\u0e31-\u0e4e\u0eb1-\u0ecd\u102b-\u103e\u17b4-\u17d3\u00ad\u200c"
_LETTER = rf"(?:[^\W{_ONE_EACH}]|[{_JOINING}])"
_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mme|Sr|Sra|Nr|vs|cf|bzw|ca"
_TOKEN = re.compile(
    rf"""(\s*+)(
        [A-Za-z]{{2,{MAX_TOKEN_CHARS}}}+(?![^\s,])  # the usual case
      | https?://[!#-;=?-~]{{0,{MAX_TOKEN_CHARS}}}[A-Za-z0-9/]
      | \[(?:email|phone)\]
      | (?:(?:[^\W\d{_ONE_EACH}]\.){{2,8}}|(?:{_TITLES}|[A-HJ-Z])\.)(?!\w)  # e.g., Dr., J.
      | [@\#]?{_LETTER}(?:{_LETTER}|[-'’.@]{_LETTER}|(?<=\d)[,:]\d){{0,{MAX_TOKEN_CHARS}}}+
      | [.!?…]{{1,20}}
      | [\U0001f1e6-\U0001f1ff]{{2}}  # a flag
      | \S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[^\w\s<>&]){{0,20}}  # a sign, or an emoji with its modifiers
    )""",
    re.VERBOSE,
)
_ENDS = frozenset(".!?…。！？؟।")
_ENDS_UNSPACED = frozenset("。！？")
_CLOSERS = frozenset("\"'”“’»«)]」』）")


def sentences(line: str) -> Iterator[list[tuple[str, str]]]:
    """Each token comes after the white space before it. Nothing else is left out."""
    sentence: list[tuple[str, str]] = []
    end = ""
    for space, token in _TOKEN.findall(line.rstrip()):
        if end and not (token in _CLOSERS and not space):
            if (space or end in _ENDS_UNSPACED) and not token[0].islower() and token[0] not in _ENDS:
                yield sentence
                sentence = []
            end = ""
        sentence.append((space, token))
        if token[0] in _ENDS:
            end = token[0]
    if sentence:
        yield sentence
