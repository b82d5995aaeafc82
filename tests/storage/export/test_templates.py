import sqlite3

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.actions.spreading import spread
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.models.reading.templates.template import Template
from blogtrawl.storage.export import parts, snapshot, templates
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.packing import pack_content
from blogtrawl.storage.records import Content, Document
from tests.corpora import change, exported
from tests.models.reading.templates.test_bodies import LICENCE, prose, sentence

BLOG = "https://ann.example/"
HEAD = '<!doctype html><meta name="generator" content="WordPress 6.2"><title>{}</title>'


def post(number):
    title = sentence(number, 3)[:-1]
    body = (
        f'<h1>{title}</h1><time>{number + 1} May 2019</time><div class="entry-content">{prose(number)}{LICENCE}</div>'
    )
    return f"p{number}/", f"{HEAD.format(title)}<article>{body}</article>"


def imported(path, *batches):
    for pages in batches:
        documents = [Document(BLOG + address, html.encode(), [], 5.0) for address, html in pages]
        import_documents(Folder.create(path), documents, Settings(detector="heuristic", processes=1))
    return path


def texts(path, unit="entries", **filters):
    return {record["url"]: record["text"] for record in exported(path, unit, **filters)[0]}


def test_a_text_depends_neither_on_the_order_of_arrival_nor_on_the_filters(tmp_path, monkeypatch):
    monkeypatch.setattr(templates, "TEACHERS", 5)
    posts = [post(number) for number in range(9)]
    whole = texts(imported(tmp_path / "a", posts))
    assert len(whole) == 9
    assert not any("copy and share" in text for text in whole.values())
    assert texts(imported(tmp_path / "b", posts[:3:-1], posts[3::-1])) == whole
    assert texts(tmp_path / "a", "pages", published_to="2019-05-01") == {f"{BLOG}p0/": whole[f"{BLOG}p0/"]}
    shortest = min(map(len, whole.values()))
    assert list(map(len, texts(tmp_path / "a", max_length=shortest).values())) == [shortest]


def test_an_index_that_is_corrected_to_a_post_gives_its_own_text_and_date(tmp_path):
    cards = "".join(
        f'<article><h2><a href="/p{n}/">{sentence(n, 4)}</a></h2><time>{n + 1} May 2019</time>{prose(n)}</article>'
        for n in range(4)
    )
    own = f"<div><h1>Notes</h1><time>9 June 2020</time><p>{sentence(7)}</p></div>"
    path = imported(tmp_path / "a", [("", HEAD.format("Notes") + own + cards)])
    assert [page["kind"] for page in exported(path, "pages")[0]] == ["index"]
    change(path, "UPDATE pages SET user_label = 'blog', user_kind = 'post'")
    assert [(each["text"], each["published"]) for each in exported(path, "entries")[0]] == [(sentence(7), "2020-06-09")]


def steps_for(blogs):
    """Of SQLite's machine, in hundreds, where each blog has an index and a post in two parts."""
    database, steps = sqlite3.connect("", isolation_level=None), []
    database.executescript(snapshot._TABLES)
    for key in range(3 * blogs):
        site, place = divmod(key, 3)
        kind, head = ("post", 3 * site + 1) if place else ("index", None)
        query = "INSERT INTO pages (key, id, url, site_id, kind, joined_to) VALUES (?1, ?1, 'p' || ?1, ?2, ?3, ?4)"
        database.execute(query, (key, site, kind, head))
        database.execute("INSERT INTO bodies (key, content) VALUES (?, ?)", (key, pack_content(Content())))
    database.set_progress_handler(lambda: steps.append(1), 100)
    templates.apply_templates(database, templates.Teaching(Template, True, None), spread)
    parts.join_texts(database, snapshot.FOLDER_SHIFT, as_entries=False)
    database.close()
    return len(steps)


def test_the_work_grows_no_faster_than_the_crawl():
    assert steps_for(400) < 5 * steps_for(100)
