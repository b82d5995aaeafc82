import os
import subprocess
import sys

import pytest

from blogtrawl.models.detector.evidence import DESCRIPTIONS
from blogtrawl.models.detector.features.vectors import FACTS
from tests.samples import blog_post, vector


def fact(name, *page):
    return vector(*page).facts[FACTS.index(name)]


def test_another_process_gets_the_same_vector_and_needs_no_scikit_learn():
    code = """if True:
        import sys
        from blogtrawl.models.detector.model import PageModel
        from tests.samples import blog_post, vector
        page = vector(blog_post())
        PageModel.load().judge_vector(page)
        print(page.terms.tolist(), page.traits, "sklearn" in sys.modules or "scipy" in sys.modules)"""
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    page = vector(blog_post())
    assert printed == f"{page.terms.tolist()} {page.traits} False\n"


def test_the_evidence_has_words_for_every_fact():
    assert set(DESCRIPTIONS) == set(FACTS)


def test_a_long_page_gives_a_short_vector():
    words = ("".join(chr(97 + number // 26**place % 26) for place in range(4)) for number in range(30_000))
    assert len(vector(blog_post(" ".join(words))).terms) < 1000


def test_an_archived_page_is_seen_under_its_first_address():
    url = "https://ann.example/2024/03/rye/"
    archived = vector(blog_post(), f"https://web.archive.org/web/20240401000000/{url}")
    assert archived.terms.tolist() == vector(blog_post(), url).terms.tolist()


@pytest.mark.parametrize("slug", ["about", "Kontakt", "%E5%85%B3%E4%BA%8E"])
def test_a_concept_is_counted_in_any_of_its_languages(slug):
    name = "about:slug"
    assert fact(name, blog_post(), f"https://ann.example/{slug}/") == 1
    assert fact(name, blog_post(), "https://ann.example/rye/") == 0


def test_the_menu_tells_which_section_is_the_blog():
    html = '<nav><a href="/news/">Blog</a></nav><p>Some text.</p>'
    name = "inside_menu_blog"
    assert fact(name, html, "https://acme.example/news/launch") == 1
    assert fact(name, html, "https://acme.example/docs/launch") == 0
