"""Write the tables of month names and day-first languages from Unicode CLDR, as Babel carries it.

    python benchmarks/tools/make_date_tables.py

The tables are committed, so that a crawl loads no locale data.
"""

import re
from collections import defaultdict
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version

from blogtrawl.models.text import months

# Regional locales stand here where they name the months otherwise, as in Austria, the Levant and the Maghreb.
LOCALES = """
    af ar ar_DZ ar_MA ar_SY az be bg bn bs ca cs cy da de de_AT el en en_GB eo es es_PE et eu fa fa_AF fi fil fr fr_CA
    ga gl gu he hi hr hu hy id is it ja ka kk kn ko lt lv mk ml mr ms nl nn no pa pl pt ro ru sk sl sq sr sr_Latn sv sw
    ta te th tr uk ur uz vi zh
""".split()  # noqa: SIM905
SHORTEST_NAME = 2
CREDIT = (
    f"# Made by benchmarks/tools/make_date_tables.py from Unicode CLDR {get_cldr_version()} (Unicode-3.0 licence).\n"
)


def spellings(locale: Locale, month: int) -> set[str]:
    """A month's names, with the three-letter cut that strftime and many themes print."""
    names = {
        months.fold_name(locale.months[context][width][month])
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
    }
    names = {re.sub(r"^(de |d’|d')", "", name) for name in names}
    return {name for name in names if len(name) >= SHORTEST_NAME and not re.search(r"\d", name)}


def cuts(locale: Locale) -> dict[str, int]:
    """The first three letters of each month's name, where they tell it from the other eleven."""
    starts = [months.fold_name(locale.months["stand-alone"]["wide"][month])[:3] for month in range(1, 13)]
    return {
        start: month
        for month, start in enumerate(starts, 1)
        if starts.count(start) == 1 and re.fullmatch(r"[a-zа-я\u00e0-\u017f]{3}", start)
    }


def month_rows(locales: list[Locale]) -> list[str]:
    languages: dict[tuple[str, int], set[str]] = defaultdict(set)
    for locale in locales:
        names = cuts(locale) | {name: month for month in range(1, 13) for name in spellings(locale, month)}
        for name, month in names.items():
            languages[name, month].add(locale.language)
    return [f"{name}\t{month}\t{' '.join(sorted(codes))}\n" for (name, month), codes in sorted(languages.items())]


def day_first_rows(locales: list[Locale]) -> list[str]:
    """The languages in which every listed locale puts the day first, each with the marks that part its figures."""
    others = {
        locale.language
        for locale in locales
        if locale.date_formats["short"].pattern.startswith("M")
        or not locale.date_formats["long"].pattern.startswith("d")
    }
    # Slashes are foreign to German, Russian and others, where they may come from an American theme.
    slashed = {locale.language for locale in locales if "/" in locale.date_formats["short"].pattern}
    codes = sorted({locale.language for locale in locales} - others)
    return [f"{code}\t{'.-/' if code in slashed else '.-'}\n" for code in codes]


def main() -> None:
    locales = [Locale.parse(name) for name in LOCALES]
    folder = Path(months.__file__).parent
    (folder / "months.tsv").write_text(CREDIT + "".join(month_rows(locales)), encoding="utf-8")
    (folder / "day_first.tsv").write_text(CREDIT + "".join(day_first_rows(locales)), encoding="utf-8")


if __name__ == "__main__":
    main()
