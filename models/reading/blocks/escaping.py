"""Keeping text as text in Markdown: a character is escaped only where a parser could take it for markup."""

import re
from urllib.parse import quote

# Each stands for a piece of markup while the text around it is escaped. To a parser's rules, they are punctuation.
MARKUP, OPENS_LINK, CLOSES_LINK, NOTE = "\x01", "\x02", "\x03", "\x04"
STAND_INS = MARKUP + OPENS_LINK + CLOSES_LINK + NOTE

_ALWAYS = re.compile(
    rf"\\(?=[!-/:-@\[-`{{-~{STAND_INS}]|$)"
    r"|&(?=#?\w+;)"  # an entity
    r"|<(?=[A-Za-z/!?]|[^\s<>]*@)"  # a tag or an autolink
    rf"|\((?<=[\]{NOTE}]\()|\[(?=\^)|[!^](?=[{OPENS_LINK}{NOTE}])|\^(?=\[)"  # a link, an image or a footnote
)
# These are markup only in pairs. For each: the runs of it that could open a span, and those that could close one.
_PAIRED = {
    "*": (re.compile(r"(?<!\*)\*++(?=\S)"), re.compile(r"(?<=[^\s*])\*+")),
    "~": (re.compile(r"(?<!~)~++(?=\S)"), re.compile(r"(?<=[^\s~])~+")),
    "_": (re.compile(r"(?<!\w)_++(?=\S)"), re.compile(r"(?<=[^\s_])_++(?!\w)")),
    "`": (re.compile("`"),) * 2,
    "$": (re.compile(r"\$"),) * 2,
}
_LINK_TEXT = re.compile(f"{OPENS_LINK}[^{CLOSES_LINK}]*")
_BRACKET = re.compile(r"[\[\]]")
_MATCHED_BRACKETS = re.compile(r"(?:[^\[\]]++|\[(?!\^)[^\[\]]*+\])*+")
_BLOCK_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?: |$))"  # the backslash goes after the number
    rf"|{NOTE}(?=:)"
    r"|(?=#{1,6}(?: |$)|[-+*](?: |$)|>|~~~|```|\$\$|=+$|[*_][*_ ]{2,}$|[|: ]*-[-|: ]*$))",
    re.MULTILINE | re.ASCII,
)
_DEFINITION_OR_TASK = re.compile(r"\[(?:[^\]]|\\\])*+(?:\]:|(?<=\[[ xX])\])")

_SCHEME = re.compile(r"https?://|mailto:", re.IGNORECASE)
_UNSAFE_IN_TARGET = re.compile(r"[\s\x00-\x1f\x7f-\x9f<>\\`\"|]")
_BALANCED = re.compile(r"(?:[^()]++|\([^()]*+\))*+")
_ENTITY = re.compile(r"&(?=#?\w+;)")

_LIKE_A_TAG = re.compile(r"<(?=[/!?]|[A-Za-z][\w+.-]*+[\s:/>])|\](?=[(:])")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")
_TEX_DOLLAR = re.compile(r"(\\.)|\$|\\\Z", re.DOTALL)
_LIKE_A_BLOCK = re.compile(r"^(?=[-+*_=>#~<|:\[]|\d+[.)])", re.MULTILINE)


def escape(text: str, markup: str, starts_block: bool) -> str:
    """`text` has stand-ins for its pieces of markup, and `markup` is all of those pieces."""
    places = {match.start() for match in _ALWAYS.finditer(text)}
    for sign, (opening, closing) in _PAIRED.items():
        if sign in text and (sign in markup or ((first := opening.search(text)) and closing.search(text, first.end()))):
            runs = [*opening.finditer(text), *closing.finditer(text)]
            places.update(place for run in runs for place in range(*run.span()))
    for link in _LINK_TEXT.finditer(text) if "[" in text or "]" in text else ():
        if not _MATCHED_BRACKETS.fullmatch(link[0]):
            places.update(match.start() for match in _BRACKET.finditer(text, *link.span()))
    if starts_block:
        places.update(match.end() for match in _BLOCK_START.finditer(text))
        if _DEFINITION_OR_TASK.match(text):
            places.add(0)
    cuts = sorted(places)
    return "\\".join([text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)])


def label(text: str) -> str:
    """An image's alternative text."""
    text = " ".join(re.sub(f"[{STAND_INS}]", " ", text).split())
    return escape(OPENS_LINK + text + CLOSES_LINK, "`$", starts_block=False)[1:-1]


def fence_for(code: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", code)]])


def destination(target: str) -> str | None:
    """None for an address that is not the web's or a mailbox's."""
    if not _SCHEME.match(target):
        return None
    target = _ENTITY.sub(r"\\&", _UNSAFE_IN_TARGET.sub(lambda match: quote(match[0]), target))
    return target if _BALANCED.fullmatch(target) else target.replace("(", r"\(").replace(")", r"\)")


def inline_formula(tex: str, fence: str = "$") -> str:
    tex = _tex(" ".join(_TEX_COMMENT.sub("", tex).split()))
    return tex and f"{fence}{tex}{fence}"


def display_formula(tex: str) -> str:
    """An indented line begins no list or heading for a parser that knows no formulas."""
    lines = "\n".join(filter(None, map(str.strip, _tex(tex).split("\n"))))
    return lines and f"$$\n{_LIKE_A_BLOCK.sub('    ', lines)}\n$$"


def _tex(tex: str) -> str:
    """TeX cannot be escaped, but it ignores spaces. Where formulas are unknown, they keep it from being HTML."""
    tex = _TEX_DOLLAR.sub(lambda match: match[1] or (r"\$" if match[0] == "$" else ""), tex.replace("`", "‘").strip())
    return _LIKE_A_TAG.sub(r"\g<0> ", tex + "\n").strip()
