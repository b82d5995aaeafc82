from tests.corpora import entry, exported, linking, page, post, store


def test_a_blog_sums_up_its_posts_and_links_to_other_blogs(tmp_path):
    store(
        tmp_path,
        post(
            "http://www.ann.org/blog/a",
            title="Ann",
            published="2020-05-06T07:00:00",
            blocks=linking("https://bob.org/", "https://shop.org/"),
        ),
        post(
            "http://www.ann.org/blog/b",
            published="2021-01-01",
            lang="de",
            blocks=linking("https://ann.org/", "https://unseen.org/", "https://eve.blogspot.com/"),
        ),
        page("http://www.ann.org/blog/", "index", listed=[entry("http://ann.org/blog/c", "…", False, "2018-02-03")]),
        page("http://www.ann.org/feed.xml", "feed", listed=[entry("http://www.ann.org/blog/a")]),
        page("http://www.ann.org/", published="1999-01-01"),
        post("https://bob.org/2020/only"),
        page("https://shop.org/"),
    )
    (ann, bob), left_out = exported(tmp_path, "blogs")
    del ann["id"], ann["coverage"]
    assert ann == {
        "url": "http://www.ann.org/blog/",
        "site": "ann.org",
        "title": "Ann",
        "feed": "http://www.ann.org/feed.xml",
        "platform": None,
        "lang": "en",
        "author_type": None,
        "posts": 2,
        "known_entries": 3,
        "first_published": "2018-02-03",
        "latest_published": "2021-01-01",
        "links_to": ["bob.org", "eve.blogspot.com"],
    }
    assert (bob["url"], bob["links_to"], left_out) == ("https://bob.org/", [], {})


def test_a_tag_page_is_not_taken_for_the_blogs_address(tmp_path):
    store(tmp_path, page("https://medium.com/@ann/tag", "index"), *(post(f"https://medium.com/@ann/{n}") for n in "ab"))
    [blog], _ = exported(tmp_path, "blogs")
    assert blog["url"] == "https://medium.com/@ann"


def test_a_blog_is_left_out_and_counted_once_when_nothing_of_it_passes(tmp_path):
    store(
        tmp_path,
        *(post(f"https://ann.org/{name}", noai=True) for name in "ab"),
        post("https://bob.org/a", lang="de"),
        post("https://cat.org/a", lang="de"),
        post("https://cat.org/b", blocks=linking("https://ann.org/a")),
    )
    [blog], left_out = exported(tmp_path, "blogs", lang="en")
    assert (blog["site"], blog["posts"], blog["links_to"]) == ("cat.org", 1, ["ann.org"])
    assert left_out == {"opted_out": 1, "lang": 1}
