import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.crawler.base.settings import OPTIONS, Settings, load_settings, read_settings_file, save_settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("max-pages", "10,000", 10_000),
        ("Max Pages", "10 000", 10_000),
        ("maxPages", "1.5k", 1500),
        ("max_pages", "1e6", 1_000_000),
        ("max_pages", "None", None),
        ("delay", "0,5", 0.5),
        ("delay", "0,250", 0.25),
        ("delay", "250ms", 0.25),
        ("max_time", "2 Hours", 7200),
        ("bandwidth", "2 MB/s", 2_000_000),
        ("max_disk", "1GiB", 2**30),
        ("scope", " Seeds", "seeds"),
        ("workers", "no", False),
        ("lang", ["EN, pt-BR", "de"], ("en", "pt", "de")),
    ],
)
def test_settings_are_read_as_people_type_them(key, typed, value):
    name = next(name for name in OPTIONS if name.replace("_", "") == "".join(filter(str.isalpha, key)).lower())

    assert getattr(Settings().changed({key: typed}), name) == value


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("max_page", 5, "Did you mean max-pages"),
        ("max_pages", "5.000", "whole number"),
        ("max_pages", 0, "more than 0"),
        ("delay", -1, "give seconds"),
        ("delay", "1,500", "give seconds"),
        ("exclude", "*/tag/*", "regular expression"),
        ("contact", "ann\r\nX-Evil: 1", "one line"),
        ("lang", "english", "two-letter"),
    ],
)
def test_a_bad_setting_names_itself_and_the_remedy(key, typed, message):
    with pytest.raises(UserError, match=message):
        Settings().changed({key: typed})


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(sorted(OPTIONS)), st.text("0123456789.,_ ekmhB-(*\\", max_size=8) | st.floats() | st.integers())
def test_any_value_is_refused_or_survives_the_folder(tmp_path_factory, name, typed):
    try:
        chosen = Settings().changed({name: typed})
    except UserError:
        return
    folder = Folder(tmp_path_factory.getbasetemp())
    save_settings(folder, chosen)

    assert load_settings(folder) == chosen


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_settings_file_reads_the_same_however_it_is_saved(tmp_path, encoding):
    file = tmp_path / "crawl.toml"
    file.write_bytes('[crawl]\r\nmax-pages = 5\r\ntopic = "thé"\r\n'.encode(encoding))

    assert Settings().changed(read_settings_file(file)) == Settings(max_pages=5, topic="thé")
