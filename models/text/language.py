"""The language of a text, by Compact Language Detector 2."""

import re

import pycld2

SAMPLE = 600  # characters; a longer text is sampled at three places
LEAST_SHARE = 40  # per cent of the sample
SHARE_BESIDE_ENGLISH = 15  # technical posts in every language are full of English terms and quotations

DENSE_LANGUAGES = {"ja", "ko", "zh"}  # a share in bytes understates them
# A sample cannot always tell these apart.
CLOSE_LANGUAGES = ({"id", "ms"}, {"bs", "hr", "sr"}, {"no", "nn", "da"}, {"cs", "sk"})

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
    """The text's ISO 639-1 code. `hint`, what the page declares, counts only where the text leaves room for doubt."""
    # CLD2's own flag calls a text unreliable as soon as a fifth of it is names or jargon, so its shares decide.
    first, second, _ = pycld2.detect(_UNREADABLE.sub(" ", _sample(text)), isPlainText=True)[2]
    declared = language_code(hint)
    found = language_code(first[1]) if first[2] >= LEAST_SHARE else None
    if found is None or any(found in group and declared in group for group in CLOSE_LANGUAGES):
        return declared
    if found == "en" and second[2] >= SHARE_BESIDE_ENGLISH:
        other = language_code(second[1])
        if other and (other == declared or (other in DENSE_LANGUAGES and declared != "en")):
            return other
    return found


def _sample(text: str) -> str:
    if len(text) <= SAMPLE:
        return text
    return " ".join(text[start : start + SAMPLE // 3] for start in (0, len(text) // 3, 2 * len(text) // 3))
