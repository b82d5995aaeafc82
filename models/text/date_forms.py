"""The shapes of written dates. Every pattern reads lower-case text, and has a bounded length."""

import re

YEAR_FIRST_LANGUAGES = {"ja", "ko", "zh", "hu", "lt", "sv", "mn"}
SOLAR_HIJRI_LANGUAGES = {"fa", "ps"}

# Arabic, Persian, Devanagari, Bengali, Thai and full-width digits, and marks that change nothing in a date.
_ZEROS = "٠۰०০๐０"
USUAL = {ord(zero) + value: str(value) for zero in _ZEROS for value in range(10)} | str.maketrans(
    {
        "İ": "i",
        "،": ",",
        "／": "/",
        "．": ".",
        "，": ",",
        "‐": "-",
        "‑": "-",
        "\u200e": " ",
        "\u200f": " ",
        "\u200c": " ",
    }
)
UNUSUAL = re.compile(f"[{''.join(map(chr, USUAL))}]")

DIGITS = re.compile(r"\d+")
SIGN_OF_A_DATE = re.compile(r"\d[\d月]")

# A four-digit year, or the sign of a date with a shorter one.
ANCHOR = re.compile(
    r"""(?=[\d元])(?<!\d)(?:
        (?P<year>(?:19|20|13|14|25)\d\d)(?!\d)
      | \d\d?(?=[./-]\d\d?[./-]\d\d(?!\d))
      | (?<=['’‘-])\d\d(?!\d)
      | (?<=[成和])[\d元]
    )""",
    re.VERBOSE,
)

_LETTER = r"[^\s\d!-@\[-`{-~·•»«–—’‘“”]"  # \w would stop at the vowel signs of Thai and Indic scripts
_GAP = r"[\s.,/·-]{0,4}"
_ORDINAL = r"(?:\s?(?:st|nd|rd|th)\b|er|e|\.?[º°ª]|o\b|-?an?\b|-го|-е|\s?[日일])?"
_DAY = rf"(?<![\d:])(?P<day>[0-3]?\d)(?!\d){_ORDINAL}"
_MONTH = rf"""(?P<month>
      (?<!\d)\d\d?\s?[月월]
    | (?:tháng|thg|th)\s?\d\d?(?!\d)
    | (?:tháng\smười|tháng|كانون|تشرين)\s{_LETTER}{{2,6}}
    | [ก-๛]{{1,3}}\.[ก-๛]
    | [一二三四五六七八九十]{{1,2}}月
    | (?<!{_LETTER}){_LETTER}{{2,14}}
)"""
_OF = r"(?:(?:de|del|of|di|năm|ماه|[พค]\.ศ\.)\s{1,2}|d['’])?"
_CLOCK = r"(?:\d\d?:\d\d(?::\d\d)?\s(?:[a-z]{2,5}\s|[+-]\d{4}\s)?)?"  # as in "Thu Jul 4 15:07:00 CEST 2019"


def _form(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


# 2016/6/29, 2019. 7. 4., 2019年7月4日
FIGURES_AFTER_YEAR = _form(
    r"\s?[-/.年년]\s{0,2}(?P<month>\d\d?)\s?[-/.月월]\s{0,2}(?P<day>\d\d?)(?![\d月월])(?:\s?[日일])?"
)
# 29/6/2016, 4. 7. 2019
FIGURES_BEFORE_YEAR = _form(r"(?<![\d:])(?P<first>\d\d?)\s?(?P<mark>[-/.])\s?(?P<second>\d\d?)\s?(?P=mark)\s?$")
# 29/6/16, 29.06.16; but 1.2.10 is a version and 10.11.12.13 an address
SHORT_FIGURES = _form(
    r"""(?<![\w./-])(?=\d\d?/|\d\d[.-]\d\d)
    (?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>[0-39]\d)(?![./-]?\w)"""
)
# The end of "Jul 4 '19" and of "04-Jul-19"
SHORT_YEAR = _form(r"(?:(?<=['’‘])|(?<=\d-[a-z]{3}-))(?P<year>[0-39]\d)")
ERA = _form(r"(?P<era>平成|令和)(?P<year>\d\d?|元)年\s?(?P<month>\d\d?)月\s?(?P<day>\d\d?)日")

NAME_BEFORE_YEAR = (
    _form(rf"{_DAY}{_GAP}{_OF}{_MONTH}{_GAP}{_OF}['’‘]?$"),  # 3. März 2014, 4 de julio de 2019
    _form(rf"{_MONTH}{_GAP}(?:the\s)?{_DAY}{_GAP}{_CLOCK}{_OF}['’‘]?$"),  # July 4th, 2019
)
# 2019. július 4., 2019 m. liepos 4 d.
NAME_AFTER_YEAR = _form(rf"(?:\sm\.|\(?e?ko\)?|年)?{_GAP}{_MONTH}{_GAP}{_DAY}(?![.,]?\s?\d{{4}}|:\d)")

YEARLESS = (
    _form(rf"{_DAY}{_GAP}{_OF}{_MONTH}"),
    _form(rf"{_MONTH}{_GAP}{_DAY}"),
    _form(r"(?P<month>\d\d)-(?P<day>\d\d)(?![\d-])"),  # the tail of an ISO date
)
