"""Addresses that name no post: a blog's lists, and its standing pages, such as a privacy policy."""

import re
from urllib.parse import unquote

from blogtrawl.models.urls.patterns import pattern_of

_LIST_NAMES = """
    tag tags tagged label labels category categories author authors page paged topic topics series term taxonomy
    archive archives search kategorie kategorien categorie categoria categorias etiqueta etiquetas schlagwort seite
"""
_STANDING_NAMES = """
    about aboutme contact contacts privacy terms tos legal cookie cookies disclaimer disclosure imprint impressum hire
    colophon uses now cv resume projects portfolio talks publications links blogroll team faq subscribe donate license
    sitemap login 404 über ueber uber kontakt datenschutz datenschutzerklärung datenschutzerklaerung agb apropos propos
    mentions confidentialite confidentialité acerca sobre contacto contato contatti privacidad privacidade tentang
    kontak hakkimda iletisim контакты 关于 關於 友链 プロフィール 소개
"""
_FILLERS = """
    policy policies notice statement of and conditions service use me us my the this site blog page a à de mi mim mich
    uns legales légales politica política politique aviso
"""
_LISTS, _STANDING = frozenset(_LIST_NAMES.split()), frozenset(_STANDING_NAMES.split())
_ALLOWED = _STANDING.union(_FILLERS.split())
_HOLD_POSTS = ("archive", "archives", "series")  # as in /archives/412
_ENDING = re.compile(r"(?:/index)?\.(?:s?html?|php|aspx?)\Z")
_DATE_ARCHIVE = re.compile(r"\A(?:/\w+){0,2}/(?:19|20)\d\d(?:/\d\d?|_\d\d_01_archive)?\Z|/page-?\d+\Z")
_PLAIN_NAME = re.compile(r"https?://[^/]+/(?:p/)?[^\W\d_]+(?:[-_][^\W\d_]+)?(?:\.\w+|/(?:index\.\w+)?)?")
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"/(?:19|20)\d\d/")
_LIST_QUERY = re.compile(r"(?:^|&)(?:tag|cat|author|paged|s|updated-max)=")


def names_no_post(url: str) -> bool:
    """Whether a normalised URL is that of a front page, a list or a standing page. Most of those it cannot tell."""
    address, _, query = url.partition("?")
    path = _ENDING.sub("", "/" + unquote(address.split("/", 3)[3]).lower()).rstrip("/")
    *_, folder, slug = f"/{path}".split("/")
    if not slug:
        return not query or bool(_LIST_QUERY.search(query))
    if _DATE_ARCHIVE.search(path) or (folder in _LISTS and folder not in _HOLD_POSTS):
        return True
    if path.startswith(("/about/", "/wp-content/")):
        return True
    words = set(re.split(r"[-_ +]+", slug))
    return not _YEAR.search(path) and (slug in _LISTS or (words <= _ALLOWED and not words.isdisjoint(_STANDING)))


def has_plain_name(url: str) -> bool:
    """One word or two at the top of a site, such as /opening-hours/, as most standing pages have and few posts."""
    return _PLAIN_NAME.fullmatch(url) is not None


def post_shape(url: str) -> tuple[str, str, bool] | None:
    """What the addresses of a blog's posts share, their folder above all. None for one that names no post."""
    if names_no_post(url):
        return None
    path = _ENDING.sub("", url.partition("?")[0].split("/", 3)[3]).rstrip("/")
    return _DIGITS.sub("9", path.rpartition("/")[0]), pattern_of(url), has_plain_name(url)
