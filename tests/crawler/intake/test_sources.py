import pytest

from blogtrawl.crawler.intake.sources import find_sources
from blogtrawl.storage.records import UserError


async def names_in(path, text, sample=None, encoding="utf-8"):
    path.write_text(text, encoding)
    return [source.name for source in await find_sources([str(path)], None, sample)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_list_names_urls_files_beside_it_and_common_crawls_paths(tmp_path, encoding):
    text = "# mine\r\nhttps://example.org/a.warc.gz?sid=1\r\n\r\n b.wacz \r\ncrawl-data/C/c.warc.gz\r\nb.wacz"
    assert await names_in(tmp_path / "list", text, encoding=encoding) == [
        "https://example.org/a.warc.gz?sid=1",
        str(tmp_path / "b.wacz"),
        "https://data.commoncrawl.org/crawl-data/C/c.warc.gz",
    ]


@pytest.mark.parametrize(
    "text",
    [
        '"url","warc_filename","offset"\n"http://a.org/?a,b","a.warc.gz","5"\n"http://b.org/","b.warc.gz","9"',
        "sep=;\nsize;name\n5;a.warc.gz\n;\n9;b.warc.gz",
        "a.warc.gz\t5\nb.warc.gz\t9",
        "My files, as of 1/2/2025\n\nname\na.warc.gz\nb.warc.gz",
    ],
)
async def test_a_list_may_be_a_tables_column_or_have_a_title(tmp_path, text):
    assert await names_in(tmp_path / "list", text) == [str(tmp_path / name) for name in ("a.warc.gz", "b.warc.gz")]


async def test_a_larger_sample_holds_the_smaller_whatever_the_order(tmp_path):
    lines = [f"{number}.warc.gz" for number in range(100)]
    few = await names_in(tmp_path / "list", "\n".join(lines), 5)
    assert few == (await names_in(tmp_path / "list", "\n".join(lines[::-1]), 20))[:5] != sorted(few)


async def test_a_list_of_texts_is_refused(tmp_path):
    with pytest.raises(UserError, match="without HTML"):
        await names_in(tmp_path / "list", "crawl-data/C/segments/1/wet/a.warc.wet.gz")


@pytest.mark.parametrize("name", ["https://ann:hush@example.org/a.warc", "s3://bucket/a.warc?key=hush"])
async def test_an_address_that_cannot_be_used_is_refused_without_its_secret(tmp_path, name):
    for attempt in (find_sources([name], None, None), names_in(tmp_path / "list", name)):
        with pytest.raises(UserError, match="no plain web address") as refusal:
            await attempt
        assert "hush" not in str(refusal.value)


async def test_a_list_of_too_many_lines_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.intake.sources.MAX_LIST_LINES", 3)
    with pytest.raises(UserError, match="more than 3 lines"):
        await names_in(tmp_path / "list", "a.warc\n" * 4)


async def test_each_archive_in_a_folder_is_a_source_of_its_own(tmp_path):
    for name in ("a.warc.gz", "b.wacz", "c.arc"):
        (tmp_path / name).touch()
    assert [each.is_archive for each in await find_sources([str(tmp_path)], None, 2)] == [True, True]
    (tmp_path / "page.html").touch()
    assert [each.is_archive for each in await find_sources([str(tmp_path)], None, None)] == [True, True, True, False]
