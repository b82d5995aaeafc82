import asyncio
import random

import pytest

from blogtrawl.crawler.actions.exporting.reading import open_folders
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import Job, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.control import submit, submit_labels
from blogtrawl.crawler.folder.opening import create_folder, open_folder
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.stores import sections
from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage.commands import Relabel
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.records import UserLabel
from tests.corpora import change, store
from tests.samples import read
from tests.sections import POSTS, documents, post_paths, site_routes
from tests.web import Crawl

BLOG, SHOW = "https://ann.example", "https://bob.example"
AUDIO = '<enclosure url="/a.mp3" type="audio/mpeg"/>'
PLAYER = ' Hear this episode of our podcast. <audio src="/a.mp3"></audio>'
VERDICTS = "SELECT url, label, kind, score, author_type FROM pages ORDER BY url"


def both_sites():
    return documents(BLOG, site_routes(BLOG)) + documents(SHOW, site_routes(SHOW, AUDIO, PLAYER))


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    """The pages of a blog and of a podcast, as they arrive at the writer."""
    analyser = Analyser(Setup(str(create_folder(tmp_path_factory.mktemp("empty") / "c").path), Settings()))
    jobs = [Job(candidates.seed(each.url), each, is_live=False) for each in both_sites()]
    return [each.page for each in analyser.analyse(jobs)]


def stored(path, *batches):
    """Opening the folder after each batch settles it, as after a kill."""
    create_folder(path)
    for batch in batches:
        open_folder(store(path, *batch))
    return Crawl(path)


def posts_of(crawl, origin):
    query = "SELECT url FROM pages WHERE kind = 'post' AND url LIKE ?"
    return {url.removeprefix(origin) for (url,) in crawl.query(query, f"{origin}%")}


def test_a_podcast_and_a_standing_page_pass_alone_but_not_in_their_sites(tmp_path, analysed):
    assert sum(page.row.kind == "post" for page in analysed) == 2 * (POSTS + 1)
    crawl = stored(tmp_path / "c", analysed)
    assert (posts_of(crawl, BLOG), posts_of(crawl, SHOW)) == (set(post_paths()), set())
    assert crawl.query("SELECT value FROM counts WHERE name = 'kind:post'") == [(POSTS,)]


@pytest.mark.parametrize("part_size", [5000, 6])
def test_verdicts_do_not_depend_on_order_or_batches(tmp_path, analysed, monkeypatch, part_size):
    monkeypatch.setattr(sections, "PAGES_AT_ONCE", part_size)
    at_once = stored(tmp_path / "c", analysed)
    assert len(at_once.query("SELECT DISTINCT site_id, model_author_type FROM pages WHERE NOT is_feed")) == 2
    for seed in range(3):
        pick = random.Random(seed)
        pages, cut = pick.sample(analysed, len(analysed)), pick.randrange(2, 20)
        in_turn = stored(tmp_path / str(seed), pages[:1], pages[1:cut], pages[cut:])
        assert in_turn.query(VERDICTS) == at_once.query(VERDICTS)


def test_an_import_ends_settled(tmp_path, analysed):
    crawl = Crawl(tmp_path / "imported")
    import_documents(create_folder(crawl.path), reversed(both_sites()), Settings(processes=1))
    assert crawl.query(VERDICTS) == stored(tmp_path / "c", analysed).query(VERDICTS)


def test_a_crawl_for_posts_is_not_ended_by_episodes(crawl, web):
    site = web({})
    site.routes.update(site_routes(site.url.rstrip("/"), AUDIO, PLAYER))
    status = crawl.run(site.at("/"), detector="model", until_posts=10, workers=False)
    assert status.ending == "nothing-left"
    assert not crawl.folder.has_unsettled_sites() and not crawl.query("SELECT url FROM pages WHERE kind = 'post'")


def test_a_lone_page_and_one_without_traits_keep_their_verdicts(tmp_path, analysed):
    episode = next(page for page in analysed if page.row.url == SHOW + post_paths()[0])
    crawl = Crawl(store(create_folder(tmp_path / "old").path, *analysed))
    change(crawl.path, "UPDATE pages SET traits = NULL WHERE id != ?", episode.row.id)
    before = crawl.query(VERDICTS)
    assert not open_folder(crawl.path).has_unsettled_sites()
    assert crawl.query(VERDICTS) == before


def test_three_labels_move_a_section_and_withdrawing_them_moves_it_back(tmp_path, analysed):
    crawl = stored(tmp_path / "c", analysed)
    before, urls = crawl.query(VERDICTS), [BLOG + path for path in post_paths()[:3]]

    submit_labels(crawl.folder, [UserLabel(urls[0], "non-blog"), UserLabel(f"{BLOG}/about/", "non-blog")], "test")
    assert len(posts_of(crawl, BLOG)) == POSTS - 1
    submit_labels(crawl.folder, [UserLabel(url, "non-blog") for url in urls], "test")
    assert not crawl.query("SELECT url FROM pages WHERE label = 'blog'")

    submit_labels(crawl.folder, [UserLabel(url, None) for url in [*urls, f"{BLOG}/about/"]], "test")
    assert crawl.query(VERDICTS) == before


def test_one_author_type_holds_for_the_whole_blog(tmp_path, analysed):
    crawl = stored(tmp_path / "c", analysed)
    types = "SELECT DISTINCT author_type FROM pages WHERE label = 'blog'"
    assert crawl.query(types) == [("personal",)]
    submit_labels(crawl.folder, [UserLabel(BLOG + post_paths()[0], "blog", "post", "organisation")], "test")
    assert crawl.query(types) == [("organisation",)]


def test_an_export_has_a_running_crawl_catch_up(crawl, web, monkeypatch):
    monkeypatch.setattr(sections.SectionKeeper, "tend", lambda _: asyncio.sleep(0))
    site, posts = web({}), []
    site.routes.update(site_routes(site.url.rstrip("/"), AUDIO, PLAYER))

    def has_exported():
        if crawl.query("SELECT count(*) FROM pages")[0][0] == len(site.routes):
            posts.append(len(posts_of(crawl, site.url)))
            open_folders(crawl.path)
            posts.append(len(posts_of(crawl, site.url)))
        return posts

    crawl.run(site.url, detector="model", follow=True, workers=False, until=has_exported)
    assert posts[:2] == [POSTS + 1, 0]


def test_pages_that_a_new_model_judged_alone_are_settled_again(tmp_path, analysed):
    crawl = stored(tmp_path / "c", analysed)
    before = crawl.query(VERDICTS)
    pages = [each for each in both_sites() if not each.url.endswith("/feed/")]
    model = PageModel.load()
    submit(
        crawl.folder, Relabel([(url_id(each.url), model.judge(*read(each.body.decode(), each.url))) for each in pages])
    )
    assert crawl.query(VERDICTS) != before
    submit(crawl.folder, Relabel([], finished_sites=[name_id("ann.example"), name_id("bob.example")]))
    assert crawl.query(VERDICTS) == before
