from msgspec.structs import replace

from blogtrawl.models.detector.site import MOST_LISTED, MOST_SHAPES, SiteEvidence
from tests.samples import about_page, blog_index, blog_post, vector

POST = vector(blog_post(), "https://ann.example/2024/03/loaf-20/")
INDEX = vector(blog_index(), "https://ann.example/")


def test_a_sites_first_page_is_judged_as_alone():
    assert SiteEvidence().weigh(POST, -0.5, 1)[0] == -0.5


def test_a_doubtful_page_follows_the_earlier_pages_of_its_shape_only():
    site = SiteEvidence()
    for year in range(2020, 2024):
        site.weigh(vector(blog_post(), f"https://ann.example/{year}/01/bread/"), 4, 1)
    assert site.weigh(POST, -0.5, 1)[0] > 0
    assert site.weigh(vector(about_page(), "https://ann.example/about/"), -0.5, 1)[0] == -0.5


def test_a_doubtful_page_follows_the_index_that_listed_it():
    site = SiteEvidence()
    site.weigh(INDEX, 4, 1)
    assert site.weigh(POST, -0.5, 1)[0] > 0


def test_the_blog_pages_decide_the_author_type():
    site = SiteEvidence()
    site.weigh(INDEX, 4, 3)
    site.weigh(vector(about_page()), -6, -9)
    assert site.weigh(POST, 4, -1)[1] > 0


def test_old_evidence_is_forgotten():
    site = SiteEvidence()
    site.weigh(INDEX, 4, 1)
    site.weigh(replace(POST, own=0), 4, 1)
    for number in range(max(MOST_SHAPES, MOST_LISTED)):
        site.weigh(replace(INDEX, shape=number, listed=(number,)), 4, 1)
    assert site.weigh(POST, -0.5, 1)[0] == -0.5
