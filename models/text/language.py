"""The language of a text, by Compact Language Detector 2."""

import re

import pycld2

SAMPLE = 600  # characters; a longer text is sampled at three places

# Withdrawn and variant codes that CLD2 and pages still use.
CURRENT_CODES = {"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "nb": "no", "fil": "tl", "un": None, "xx": None}

_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_,; ]|$)")
# CLD2 raises on control characters, surrogates and non-characters.
_UNREADABLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")


def language_code(tag: str | None) -> str | None:
    """The ISO 639-1 code in a tag such as "pt-BR" or "en_US"."""
    match = _TAG.match(tag.lower()) if tag else None
    code = CURRENT_CODES.get(match[1], match[1]) if match else None
    return code if code and len(code) == 2 else None


def detect_language(text: str, hint: str | None = None) -> str | None:
    """The text's ISO 639-1 code. `hint`, what the page declares, counts only where the text is too short to tell."""
    reliable, _, languages = pycld2.detect(_UNREADABLE.sub(" ", _sample(text)), isPlainText=True)
    return (language_code(languages[0][1]) if reliable else None) or language_code(hint)


def _sample(text: str) -> str:
    if len(text) <= SAMPLE:
        return text
    return " ".join(text[start : start + SAMPLE // 3] for start in (0, len(text) // 3, 2 * len(text) // 3))
