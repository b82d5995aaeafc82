"""The first stage of mining: a linear model that turns most pages away by their address and raw bytes, unparsed.

It reads the eight bytes after each quotation mark and each tag. Those are the starts of class names, links and phrases,
such as `comment-`, `/0000/00` and `posted b`, in any encoding that keeps ASCII.
"""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blogtrawl.models.detector.features.hashing import distinct
from blogtrawl.models.numeric.arrays import Floats, Indices, open_arrays, save_arrays
from blogtrawl.storage.records import Document

SHIPPED = Path(__file__).parent / "data" / "sieve.npz"
BITS = 18
URL_WEIGHT = 0.2  # of a word of the address; a page's other features have length 1 together
THRESHOLD = -4.2  # log odds: low, since a blog's page that is turned away is lost

_KEY_BYTES = 8
_URL_CHARS = 300
_DOUBT = 30  # features that every page is taken to have besides, so that a bare page's few do not shout
_FOLD = bytes.maketrans(b"123456789", b"0" * 9).lower()
_URL_WORD = re.compile(rb"[a-z]+|0+")
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - BITS)
# What the model knows nothing of: feeds, answers in bulk, and UTF-16.
_UNJUDGED = re.compile(rb"\xff\xfe|\xfe\xff|\s*+(?:[\[{]|var tumblr)|.{0,500}?<(?:rss|feed|rdf:RDF)[\s>]", re.DOTALL)


class Features(NamedTuple):
    of_body: Indices  # distinct
    of_url: Indices

    @property
    def scale(self) -> float:
        return float((len(self.of_body) + _DOUBT) ** -0.5)


class Sieve:
    def __init__(self, weights: Floats, bias: float) -> None:
        self.weights, self.bias = weights, bias

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Sieve":
        with open_arrays(path, "a sieve") as arrays:
            return cls(arrays["weights"].astype(np.float32), float(arrays["bias"]))

    def save(self, path: Path = SHIPPED) -> None:
        save_arrays(path, {"weights": self.weights.astype(np.float16), "bias": np.array(self.bias)})

    def log_odds(self, features: Features) -> float:
        of_body, of_url = self.weights.take(features.of_body).sum(), self.weights.take(features.of_url).sum()
        return float(self.bias + of_body * features.scale + of_url * URL_WEIGHT)

    def passes(self, document: Document) -> bool:
        return self.log_odds(features_of(document)) > THRESHOLD or _UNJUDGED.match(document.body) is not None


def features_of(document: Document) -> Features:
    return Features(_of_body(document.body), _of_url(document.url))


def _of_body(body: bytes) -> Indices:
    if len(body) <= _KEY_BYTES:
        return np.zeros(0, np.uint32)
    codes = np.frombuffer(body, np.uint8, len(body) - _KEY_BYTES)
    is_mark = codes == ord('"')
    is_mark |= codes == ord(">")
    is_mark |= codes == ord("'")
    keys = np.ndarray(len(codes), "<u8", body, 1, (1,))[is_mark.nonzero()[0]]
    hashes = np.frombuffer(keys.tobytes().translate(_FOLD), "<u8") * _MIX
    hashes >>= _SHIFT
    return distinct(hashes.astype(np.uint32))


def _of_url(url: str) -> Indices:
    """Its words and their pairs."""
    words = _URL_WORD.findall(url[:_URL_CHARS].encode(errors="replace").translate(_FOLD))[1:]
    hashes = list(map(zlib.crc32, words))
    return np.array([*{*hashes, *map(zlib.crc32, words[1:], hashes)}], np.uint32) % (1 << BITS)
