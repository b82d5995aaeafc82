import pytest

from blogtrawl.models.screening.wishes import read_wishes
from blogtrawl.storage.records import Wishes
from tests.models.samples import PROSE, post, read

DEED = "https://creativecommons.org/licenses/by-sa/4.0/"


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", Wishes()),
        (meta("ROBOTS", "NoIndex,FOLLOW"), Wishes(noindex=True)),
        (meta("robots", "none"), Wishes(noindex=True, nofollow=True)),
        (meta("robots", "index") + meta("robots", "noai noimageai"), Wishes(noai=True)),
        (meta("robots", "noimageai, max-image-preview:none, max-video-preview: none"), Wishes()),
        (meta("blogtrawl", "nofollow") + meta("googlebot", "noindex"), Wishes(nofollow=True)),
        (meta("tdm-reservation", "1"), Wishes(tdm_reserved=True)),
    ],
)
def test_meta_tags_are_read(head, expected):
    assert read_wishes(read(post(), head)) == expected


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ([("X-Robots-Tag", "noindex, noai")], Wishes(noindex=True, noai=True)),
        ([("x-robots-tag", "otherbot: noindex, nofollow")], Wishes()),
        ([("X-Robots-Tag", "otherbot: noindex"), ("X-Robots-Tag", "nofollow")], Wishes(nofollow=True)),
        ([("X-Robots-Tag", "otherbot: nofollow, BlogTrawl: noindex")], Wishes(noindex=True)),
        ([("X-Robots-Tag", "max-snippet: 20, noai")], Wishes(noai=True)),
        ([("TDM-Reservation", "1")], Wishes(tdm_reserved=True)),
        ([("Content-Signal", "AI-Train = no,search=yes")], Wishes(content_signal="ai-train=no, search=yes")),
    ],
)
def test_headers_are_read(headers, expected):
    assert read_wishes(read(post(), headers=headers)) == expected


def test_the_page_supersedes_its_header_on_mining():
    reading = read(post(), meta("tdm-reservation", "0"), headers=[("tdm-reservation", "1")])
    assert not read_wishes(reading).tdm_reserved


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        (f'<link rel="license" href="{DEED}">', ""),
        (f'<script type="application/ld+json">{{"@type": "BlogPosting", "license": "{DEED}deed.de"}}</script>', ""),
        ("", f'<a rel="license" href="{DEED}"><img src="badge.png"></a>'),
        ("", f'Text and photos on this blog: <a href="{DEED}">CC BY-SA</a>'),
    ],
)
def test_the_pages_own_licence_is_named(head, foot):
    assert read_wishes(read(f"{post()}<footer>{foot}</footer>", head)).licence == "CC-BY-SA-4.0"


@pytest.mark.parametrize(
    ("path", "name"),
    [("publicdomain/zero/1.0/", "CC0-1.0"), ("licenses/by-nc/3.0/de/", "CC-BY-NC-3.0-DE"), ("about/", None)],
)
def test_a_licence_is_named_from_its_address(path, name):
    assert read_wishes(read(post(), f'<link rel="license" href="//creativecommons.org/{path}">')).licence == name


@pytest.mark.parametrize(
    "body",
    [
        post(text=f'<figure><figcaption>Bo, <a rel="license" href="{DEED}">CC BY-SA</a></figcaption></figure>{PROSE}'),
        post(text=f'{PROSE}<p>Photo by Bo, <a rel="license" href="{DEED}">CC BY-SA</a></p>'),
        post(text=f'{PROSE}<p>I have been thinking about <a href="{DEED}">sharing alike</a> a great deal.</p>{PROSE}'),
        f'{post()}<footer>Icons by Bo, <a href="{DEED}">CC BY-SA</a></footer>',
        f'{post()}<div id="comments"><p>Put this post under <a href="{DEED}">CC BY-SA</a>!</p></div>',
        f'{post()}<script type="application/ld+json">{{"@type": "ImageObject", "license": "{DEED}"}}</script>',
    ],
    ids=["caption", "credit", "mention", "icons", "comment", "picture"],
)
def test_a_credit_or_a_mention_is_no_licence(body):
    assert read_wishes(read(body)).licence is None
