"""The secrets in an address, such as the token that opens a subscriber's feed."""

import re
from urllib.parse import unquote

# In the names of parameters. The first kind holds a secret whatever its value; the second often names a page.
_SECRET_NAME = re.compile(
    r"token|secret|passw|passcode|credential|signature|jwt|(?:api|access|auth|feed|rss|private|user)[_-]?key"
    r"|(?<![a-z])(?:o?auth|authorization|pass|pw|pwd|sig)(?![a-z])"
)
_DOUBTFUL_NAME = re.compile(r"key$|(?<![a-z])(?:k|code|hash|access|session|private|uuid|guid)(?![a-z])")
_PUBLIC_NAME = re.compile(r"id$|^list$|^chash$|page[_-]?token")  # cHash is TYPO3's, on every link
_FEED_OR_PRIVATE = re.compile(r"feed|rss|atom|podcast|private|secret|token|\.xml", re.IGNORECASE)

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_KEY = re.compile(r"[A-Za-z0-9_.~+/=:-]{16,}")
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
_EXTENSION = re.compile(r"\.[a-z]{3,4}$")
_WORDS = re.compile(r"[A-Z]?[a-z]+(?:[-_+ ][A-Za-z]+)*|[0-9]{1,7}")

LEAST_ALONE = 8  # a shorter value, or a word of under `LEAST_WORD` letters, also stands in innocent text
LEAST_WORD = 10


def secrets_in(url: str, is_private: bool = False) -> list[str]:
    """The texts that would give the URL's access away. A value that is not telling alone comes with its name.

    A key in the path of an ordinary page is its name, unless the page `is_private`.
    """
    address, _, query = url.partition("?")
    path = address.split("/", 3)[3]
    found: list[str] = []
    if is_private or _FEED_OR_PRIVATE.search(address):
        found += filter(_is_random, (_EXTENSION.sub("", segment) for segment in path.split("/")))
    for pair in query.split("&"):
        name, _, value = pair.partition("=")
        if _is_secret(name.lower(), unquote(value)):
            is_telling = len(value) >= (LEAST_WORD if value.isalpha() and value.islower() else LEAST_ALONE)
            found.append(value if is_telling else pair)
        elif not value and _is_random(name):
            found.append(name)
    return found


def _is_secret(name: str, value: str) -> bool:
    if not value or (_PUBLIC_NAME.search(name) and not _DOUBTFUL_NAME.search(name)):
        return False
    if _SECRET_NAME.search(name):
        return True
    return not _WORDS.fullmatch(value) if _DOUBTFUL_NAME.search(name) else _is_random(value)


def _is_random(text: str) -> bool:
    """A key changes between digits, capitals and small letters far more often than a slug or a date does."""
    if not _KEY.fullmatch(text) or "//" in text:
        return False
    changes = sum(len(_RUN.findall(word)) - 1 for word in re.findall(r"[A-Za-z0-9]+", text))
    return changes >= len(text) / 4 or bool(_UUID.fullmatch(text) or re.fullmatch(r"(?=\d*[a-f])[0-9a-f]+", text))
