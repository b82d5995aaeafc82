import subprocess
import sys

import pytest

from blogtrawl.models.urls.sites import home_of, host_of, operator_of, platform_of, scope_of, site_of


@pytest.mark.parametrize(
    ("address", "site", "scope", "operator", "platform"),
    [
        ("www.example.org/a", "example.org", "example.org", "example.org", None),
        ("blog.example.co.uk:81/", "example.co.uk", "blog.example.co.uk:81", "example.co.uk", None),
        ("ann.github.io/", "ann.github.io", "ann.github.io", "github.io", None),
        ("ann.neocities.org/", "ann.neocities.org", "ann.neocities.org", "neocities.org", None),
        ("www.ann.wordpress.com/", "ann.wordpress.com", "ann.wordpress.com", "wordpress.com", "wordpress"),
        ("ann.blogspot.com.br/", "ann.blogspot.com", "ann.blogspot.com", "blogspot.com", "blogger"),
        ("ann.blog.fc2.com/", "ann.blog.fc2.com", "ann.blog.fc2.com", "fc2.com", "fc2"),
        ("ann.blog12.fc2.com/", "ann.blog12.fc2.com", "ann.blog12.fc2.com", "fc2.com", "fc2"),
        ("wordpress.com/pricing", "wordpress.com", "wordpress.com", "wordpress.com", None),
        ("support.substack.com/", "substack.com", "support.substack.com", "substack.com", None),
        ("medium.com/%40Ann/tea", "medium.com/@ann", "medium.com/@ann", "medium.com", "medium"),
        ("medium.com/feed/@ann", "medium.com/@ann", "medium.com/@ann", "medium.com", "medium"),
        ("ann.medium.com/tea", "ann.medium.com", "ann.medium.com", "medium.com", "medium"),
        ("medium.com/tag/tea", "medium.com", "medium.com", "medium.com", None),
        ("dev.to/ann?page=2", "dev.to/ann", "dev.to/ann", "dev.to", "dev.to"),
        ("dev.to/robots.txt", "dev.to", "dev.to", "dev.to", None),
        ("m.blog.naver.com/ann/1", "blog.naver.com/ann", "blog.naver.com/ann", "naver.com", "naver"),
        ("a.name.test/", "name.test", "a.name.test", "name.test", None),
        ("127.0.0.1:81/", "127.0.0.1:81", "127.0.0.1:81", "127.0.0.1", None),
        ("[::1]:81/", "[::1]:81", "[::1]:81", "[::1]", None),
        ("localhost/", "localhost", "localhost", "localhost", None),
    ],
)
def test_site_scope_operator_and_platform_are_told_apart(address, site, scope, operator, platform):
    url = "http://" + address
    assert (site_of(url), scope_of(url), operator_of(host_of(url)), platform_of(url)) == (
        site,
        scope,
        operator,
        platform,
    )
    assert site_of(home_of(site)) == site


def test_a_plain_domain_or_a_platform_needs_no_suffix_list():
    code = (
        "import sys; from blogtrawl.models.urls.sites import site_of;"
        "site_of('https://www.a.org/'); site_of('https://a.tumblr.com/'); print('tldextract' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
