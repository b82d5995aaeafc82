"""Month names and the order of day and month, by language."""

from functools import cache
from pathlib import Path

# Spellings in use that CLDR lacks.
OTHER_NAMES = {
    "mrz": 3, "maerz": 3, "febr": 2, "fevrier": 2, "aout": 8, "decembre": 12, "marco": 3, "agt": 8, "nopember": 11,
    "pebruari": 2, "ابريل": 4, "إبريل": 4, "اغسطس": 8, "اكتوبر": 10, "מרס": 3, "مه": 5, "می": 5, "آگوست": 8,
    "tháng một": 1, "tháng giêng": 1, "tháng hai": 2, "tháng ba": 3, "tháng tư": 4, "tháng năm": 5, "tháng sáu": 6,
    "tháng bảy": 7, "tháng tám": 8, "tháng chín": 9, "tháng mười": 10, "tháng mười một": 11, "tháng mười hai": 12,
}  # fmt: skip

SOLAR_HIJRI_MONTHS = {
    "فروردین": 1, "اردیبهشت": 2, "خرداد": 3, "تیر": 4, "مرداد": 5, "امرداد": 5, "شهریور": 6,
    "مهر": 7, "آبان": 8, "آذر": 9, "دی": 10, "بهمن": 11, "اسفند": 12,
}  # fmt: skip

# Not so en-US, which says nothing: themes and platforms declare it by default.
DAY_FIRST_REGIONS = {"en-gb", "en-uk", "en-ie", "en-au", "en-nz", "en-in"}

HEBREW_IN = "ב"  # joined to the month in a date: "4 ביולי"


def fold_name(name: str) -> str:
    """A month's name as the table holds it."""
    return name.lower().replace(".", "").replace("\xa0", " ").strip()


def month_number(name: str, lang: str | None) -> int | None:
    """The month of that name, in any language. `lang` settles a name such as "listopad", which means two."""
    name = fold_name(name)
    meanings = _meanings().get(name.removeprefix(HEBREW_IN))
    if meanings is None:
        return OTHER_NAMES.get(name.removeprefix(HEBREW_IN))
    if len(meanings) == 1:
        return next(iter(meanings))
    # Themes print English months on pages of every language, so "Mar" is March in Finnish too.
    for code in ("en", lang):
        for month, languages in meanings.items():
            if code in languages:
                return month
    return None


def puts_day_first(lang: str | None, mark: str) -> bool:
    """Whether 03, 04 and 2020, parted by `mark`, are 3 April to all who write the language."""
    return mark in _day_first_marks().get(lang or "", ())


def region_puts_day_first(tag: str) -> bool:
    return tag.lower().replace("_", "-") in DAY_FIRST_REGIONS


@cache
def _meanings() -> dict[str, dict[int, list[str]]]:
    table: dict[str, dict[int, list[str]]] = {}
    for row in _rows("months.tsv"):
        name, month, languages = row.split("\t")
        table.setdefault(name, {})[int(month)] = languages.split()
    return table


@cache
def _day_first_marks() -> dict[str, set[str]]:
    rows = (row.split("\t") for row in _rows("day_first.tsv"))
    return {lang: set(marks) for lang, marks in rows}


def _rows(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
