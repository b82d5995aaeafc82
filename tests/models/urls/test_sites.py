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
        ("medium.com/%40Ann/tea", "ann.medium.com", "medium.com/@ann", "medium.com", "medium"),
        ("medium.com/feed/@ann", "ann.medium.com", "medium.com/@ann", "medium.com", "medium"),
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


@pytest.mark.parametrize(
    ("site", "addresses"),
    {
        "ann.tumblr.com": "ann.tumblr.com/post/1 www.tumblr.com/Ann/1/tea tumblr.com/blog/view/ann/1",
        "tumblr.com": "www.tumblr.com/tagged/tea www.tumblr.com/blog www.tumblr.com/robots.txt",
        "cy.medium.com": "cy.medium.com/tea medium.com/@cy/tea medium.com/@cy?page=2",
        "medium.com/cy": "medium.com/cy/tea medium.com/feed/cy",
        "medium.com/@cy.li": "medium.com/@cy.li/tea",
        "medium.com/@help": "medium.com/@help/tea",
        "ann.substack.com": "ann.substack.com/p/tea open.substack.com/pub/ann/p/tea",
        "ann-b.livejournal.com": "users.livejournal.com/ann_b/1.html www.livejournal.com/users/ann_b/",
        "users.livejournal.com/_ann": "users.livejournal.com/_ann/1.html",
        "ann.dreamwidth.org": "www.dreamwidth.org/~ann community.dreamwidth.org/ann/1.html",
        "write.as/ann": "write.as/ann/tea ann.writeas.com/tea",
        "blog.csdn.net/ann": "blog.csdn.net/ann/article/1 ann.blog.csdn.net/article/1",
        "blog.naver.com/ann": "m.blog.naver.com/PostView.naver?blogId=ann rss.blog.naver.com/ann.xml ann.blog.me/",
        "ameblo.jp/ann": "s.ameblo.jp/ann/entry-1.html rssblog.ameba.jp/ann/rss20.xml",
        "ann.blog.ss-blog.jp": "ann.blog.ss-blog.jp/2020-01-01 ann.blog.so-net.ne.jp/",
        "bob.blog.ss-blog.jp": "bob.blog.ss-blog.jp/",
        "ann.blog.free.fr": "ann.blog.free.fr/",
        "ann.at.webry.info": "ann.at.webry.info/",
    }.items(),
)
def test_a_blog_is_one_site_under_all_its_addresses(site, addresses):
    assert {site_of(url) for url in (home_of(site), *(f"https://{each}" for each in addresses.split()))} == {site}


def test_a_plain_domain_or_a_platform_needs_no_suffix_list():
    code = (
        "import sys; from blogtrawl.models.urls.sites import site_of;"
        "site_of('https://www.a.org/'); site_of('https://a.tumblr.com/'); print('tldextract' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
