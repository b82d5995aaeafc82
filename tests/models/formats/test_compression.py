import gzip
import random
import zlib

import pytest

from blogtrawl.models.formats.compression import inflate
from blogtrawl.models.formats.listings import read_listing
from blogtrawl.storage.records import Document


@pytest.mark.parametrize("seed", range(20))
def test_members_are_joined_and_only_a_trailer_may_be_missing(seed):
    pick = random.Random(seed)
    parts = [pick.randbytes(pick.randrange(50, 20_000)).hex().encode() for _ in range(pick.randint(1, 4))]
    packed, whole = b"".join(map(gzip.compress, parts)), b"".join(parts)

    for missing in range(9):
        assert inflate(packed[: len(packed) - missing], len(whole)) == (whole, True)
    assert inflate(packed + b"\n<!-- cached -->", len(whole)) == (whole, True)
    assert not inflate(packed[: -pick.randrange(11, 40)], len(whole)).is_whole
    assert inflate(packed, 99) == (whole[:100], False)
    for wbits in (15, 9, -15):
        assert inflate(zlib.compress(whole, wbits=wbits), len(whole)) == (whole, True)


def test_a_sitemap_of_two_members_gives_the_pages_of_both():
    halves = b"<urlset><url><loc>https://a.org/1</loc></url>", b"<url><loc>https://a.org/2</loc></url></urlset>"

    listing = read_listing(Document("https://a.org/sitemap.xml.gz", b"".join(map(gzip.compress, halves))))

    assert [link.url for link in listing.links] == ["https://a.org/1", "https://a.org/2"]
