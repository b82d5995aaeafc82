from tests.corpora import exported
from tests.web import Reply, post


def test_a_crawl_gathers_a_posts_comments_from_its_pages_and_its_feed(web, crawl):
    def thread(number, link):
        comment = f'<li id="comment-{number}"><b>Ann</b> on May {number}, 2024<p>Remark {number}.</p></li>'
        return post("Tea", link).replace("<nav>", f'<h2>4 comments</h2><ol class="comments">{comment}</ol><nav>')

    site = web({"/tea/": thread(1, "/tea/comment-page-2/"), "/tea/comment-page-2/": thread(2, "/tea/feed/")})
    items = "".join(
        f"""<item><link>{site.at("/tea/")}#comment-{number}</link><dc:creator>Ann</dc:creator>
        <description>Remark {number}.</description></item>"""
        for number in (2, 3)
    )
    site.routes["/tea/feed/"] = Reply(f"<rss><channel>{items}</channel></rss>", headers={"Content-Type": "text/xml"})
    crawl.run(site.at("/tea/"))

    [entry], _ = exported(crawl.path, "entries")
    comments, _ = exported(crawl.path, "comments")
    assert [(each["text"], each["seen_in"]) for each in comments] == [
        ("Remark 1.", "page"),
        ("Remark 2.", "page"),
        ("Remark 3.", "feed"),
    ]
    assert (entry["comments"], entry["comments_claimed"], len({each["author"] for each in comments})) == (3, 4, 1)
