"""Hiding e-mail addresses and phone numbers. Every repetition is bounded, so time grows with the text's length."""

import re

from msgspec.structs import replace

from blogtrawl.storage.records import Content, Entry, Link

# Letters of the scripts that put spaces between words. In the others, an address touches the text around it.
_LETTERS = "A-Za-z0-9À-ÿĀ-ɏͰ-ԯ"
_NAME = rf"[{_LETTERS}_.%+'-]"
_AT = r"(?:[@＠]| ?[\[({]\s?(?:at|AT|@)\s?[\])}] ?)"
_DOT = r"(?:\.| ?[\[({]\s?(?:dot|DOT|punkt|\.)\s?[\])}] ?)"
_EMAIL_SIGN = re.compile(r"[@＠]|[\[({]\s?(?:at|AT)")
_EMAIL = re.compile(
    rf"(?<![{_LETTERS}])[{_LETTERS}]{_NAME}{{0,63}}+{_AT}(?:[{_LETTERS}-]{{1,63}}+{_DOT}){{1,8}}"
    rf"(?!(?:png|jpe?g|gif|svg|webp)\b)[^\W\d_\u0530-\uffff]{{2,24}}+"  # logo@2x.png is a file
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


def mask_text(text: str) -> str:
    if _EMAIL_SIGN.search(text):
        text = _EMAIL.sub("[email]", text)
    if _PHONE_SIGN.search(text):
        text = _ANNOUNCED.sub(r"\1[phone]", _PHONE.sub(_mask_phone, text))
    return text


def mask_content(content: Content) -> Content:
    return replace(
        content,
        **_masked(content, "title", "text", "author"),
        listed=[replace(entry, **_masked(entry, "title", "text", "author")) for entry in content.listed],
    )


def mask_link(link: Link) -> Link:
    return replace(link, **_masked(link, "anchor", "item", "heading"))


def _masked(record: Content | Entry | Link, *fields: str) -> dict[str, str]:
    return {field: mask_text(text) for field in fields if (text := getattr(record, field))}


def _mask_phone(match: re.Match[str]) -> str:
    least_digits = _PHONE_FORMS[match.lastgroup or ""][1]
    if sum(map(str.isdigit, match[0])) < least_digits or _DATE.match(match[0]):
        return match[0]
    return "[phone]"
