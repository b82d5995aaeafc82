"""The spelling of tags and categories."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape
from itertools import islice

from blogtrawl.models.reading.fields.words import any_of, distinct, listed

MOST_TAGS = 50
_LONGEST_TAG = 60

LABEL = re.compile(rf"\W*{any_of('tags', 'labels')} ?[:：] ?", re.IGNORECASE)
_COMMA = re.compile(r"[,，、|·]| (?=#)")
_COUNT = re.compile(r" ?[(（\[]\d{1,3}[)）\]]$")
_NOT_TAGS = listed("tags", "placeholders") | listed("tags", "labels")


def split_tags(text: str) -> list[str]:
    return clean_tags(_COMMA.split(text, maxsplit=MOST_TAGS))


def clean_tags(values: Iterable[str]) -> list[str]:
    """Each once, without a "#" before it or a count after it."""
    return distinct([tag for value in islice(values, MOST_TAGS) if (tag := _clean(value[: 3 * _LONGEST_TAG]))])


@lru_cache(maxsize=4096)
def _clean(value: str) -> str:
    tag = _COUNT.sub("", " ".join(unescape(value).split())).lstrip("#＃🏷️ ").strip(" ,，、;|·")
    is_tag = len(tag) <= _LONGEST_TAG and any(map(str.isalnum, tag)) and "://" not in tag
    return tag if is_tag and tag.lower().rstrip(":： ") not in _NOT_TAGS else ""
