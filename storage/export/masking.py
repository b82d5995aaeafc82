"""Hiding e-mail addresses and phone numbers. Every repetition is bounded, so time grows with the text's length."""

import re
from urllib.parse import unquote

from msgspec.structs import replace

from blogtrawl.storage.export.editing import Edit, edit_block, edit_text
from blogtrawl.storage.records import Block, Link

# Letters of the scripts that put spaces between words. In the others, an address touches the text around it.
_LETTERS = "A-Za-z0-9À-ÿĀ-ɏͰ-ԯ"
_NAME = rf"[{_LETTERS}_.%+'-]"
_AT = r"(?:[@＠]| ?[\[({]\s?(?:at|AT|@)\s?[\])}] ?)"
_DOT = r"(?:\.| ?[\[({]\s?(?:dot|DOT|punkt|\.)\s?[\])}] ?)"
_EMAIL_SIGN = re.compile(r"[@＠]|[\[({]\s?(?:at|AT)")
_EMAIL = re.compile(
    rf"(?<![{_LETTERS}])[{_LETTERS}]{_NAME}{{0,63}}+{_AT}(?:[{_LETTERS}-]{{1,63}}+{_DOT}){{1,8}}"
    rf"(?!(?:png|jpe?g|gif|svg|webp|avif)\b)[^\W\d_\u0530-\uffff]{{2,24}}+"  # logo@2x.png is a file
)

_GAP = r"[ \u00a0\u202f./\u2010-\u2013-]"
_DASH = r"[\u2010-\u2013-]"
# Each form has its least number of digits. Bare runs of digits are left alone: most are ids, amounts and times.
_PHONE_FORMS = {
    "international": (rf"(?:\+|\(\+|00(?=[1-9]\d{{0,2}} ))[1-9](?:(?:{_GAP}?\(|\){_GAP}?|{_GAP}| - )?\d){{7,16}}", 9),
    "north_american": (rf"(?:1{_GAP}?)?(?:\([2-9]\d\d\){_GAP}?|[2-9]\d\d[ .-])\d{{3}}(?:\.|{_DASH})\d{{4}}", 10),
    "north_american_spaced": (rf"(?:\([2-9]\d\d\){_GAP}?|[2-9]\d\d )\d{{3}} \d{{4}}", 10),
    "trunk_zero": (rf"(?:\(0[1-9]\d{{0,4}}\){_GAP}?|0[1-9]\d{{0,4}}(?:{_GAP}| [/-] ))\d\d(?:{_GAP}?\d){{3,8}}", 9),
    "mobile": (r"0[6-9]\d{8,9}|01[5-7]\d{8,9}", 10),
    "chinese_mobile": (r"1[3-9]\d[ -]\d{4}[ -]\d{4}", 11),
    "bracketed_area": (rf"(?:8 ?)?\([1-9]\d{{1,3}}\) ?\d{{3,5}}(?:{_DASH}\d{{2,4}}){{1,2}}", 10),
}
_PHONE = re.compile(
    r"(?=[\d(+])(?<![A-Za-z\d/=_#-])(?<!\d[.,:])(?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, (pattern, _) in _PHONE_FORMS.items())
    + r")(?![A-Za-z\d]|[.,:-]\d)"
)
# After a word that announces it, any shape of number is one.
_ANNOUNCED = re.compile(
    r"((?:\b(?:[Tt]el|TEL|[Tt]él|[Тт]ел|[Pp]hone|[Ff]ax|[Mm]obile?|WhatsApp|[Tt][eé]l[eé](?:f[oó]no?|fone|phone))"
    rf"|電話|电话|手机)[.:： ]{{1,4}})\d(?:{_GAP}?\d){{6,13}}(?!\d)"
)
_PHONE_SIGN = re.compile(rf"\d(?:(?:{_GAP}|[()]){{0,3}}+\d){{6}}")  # far quicker to rule out than the forms
_DATE = re.compile(r"\d\d?[ ./-]\d\d?[ ./-](?:19|20)\d\d(?!\d)")
_CONTACT = re.compile(r"mailto:|tel:|https?://(?:wa\.me/\d|(?:t|signal)\.me/(?:#p/)?\+\d|.{0,99}[?&]phone=)", re.I)
_VERBATIM = ("code", "formula")  # kinds of block and of inline


def mask_text(text: str) -> str:
    return edit_text(text, _FINDERS)


def mask_block(block: Block) -> Block:
    """A link that would give an address or a number away is left as its text."""
    if block.kind in _VERBATIM:
        return block
    inlines = [
        replace(inline, label=mask_text(inline.label)) if inline.label else inline
        for inline in block.inlines
        if not is_contact(inline.target)
    ]
    return edit_block(replace(block, inlines=inlines), _FINDERS, spared=_VERBATIM)


def mask_link(link: Link) -> Link:
    return replace(link, anchor=mask_text(link.anchor), item=mask_text(link.item), heading=mask_text(link.heading))


def is_contact(target: str) -> bool:
    return bool(_CONTACT.match(target) or _emails(unquote(target)))


def _emails(text: str) -> list[Edit]:
    return [(*match.span(), "[email]") for match in _EMAIL.finditer(text)] if _EMAIL_SIGN.search(text) else []


def _phones(text: str) -> list[Edit]:
    if not _PHONE_SIGN.search(text):
        return []
    found = [match.span() for match in _PHONE.finditer(text) if _is_phone(match)]
    found += [(match.end(1), match.end()) for match in _ANNOUNCED.finditer(text)]
    edits: list[Edit] = []
    for start, end in sorted(found):
        if edits and start < edits[-1][1]:
            start, earlier_end, _ = edits.pop()
            end = max(end, earlier_end)
        edits.append((start, end, "[phone]"))
    return edits


def _is_phone(match: re.Match[str]) -> bool:
    least_digits = _PHONE_FORMS[match.lastgroup or ""][1]
    return sum(map(str.isdigit, match[0])) >= least_digits and not _DATE.match(match[0])


_FINDERS = (_emails, _phones)
