import pytest

from blogtrawl.storage.packing import DAMAGE, Dictionary, Source, pack_content, unpack_content
from blogtrawl.storage.records import Content

DICTIONARY_MAGIC = b"\x37\xa4\x30\xec"  # RFC 8878, 5


@pytest.mark.parametrize(
    "first_page", [b"", b"<p>", DICTIONARY_MAGIC + b"<p>Tea</p>" * 9, b"<p>Tea</p>" * 40_000], ids=len
)
def test_any_page_serves_as_its_sites_dictionary(first_page):
    dictionary = Dictionary.of_page(first_page)
    source = Source(first_page + b"<p>Coffee</p>", [("Server", "tea")], 200, [])
    assert Dictionary(dictionary.packed).unpack(dictionary.pack(source)) == source


def test_content_that_is_cut_short_counts_as_damage():
    with pytest.raises(DAMAGE):
        unpack_content(pack_content(Content("A title"))[:-3])
