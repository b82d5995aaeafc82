"""Small sites whose pages all look like a blog's, one at a time."""

from blogtrawl.storage.records import Document
from tests.samples import DIARY, blog_post
from tests.web import prose

POSTS = 12


def post_paths(folder="2024/03"):
    return [f"/{folder}/loaf-{number}/" for number in range(POSTS)]


def site_routes(origin, enclosure="", body=""):
    """A front page, a feed and their posts, by path. `enclosure` goes into each item, and `body` into each post."""
    routes, items, teasers = {}, "", ""
    for number, path in enumerate(post_paths()):
        day = f"2023-{number + 1:02}-15"
        html = blog_post(f"{prose(path, 3)} {DIARY}{body}", f"Loaf {number}")
        routes[path] = html.replace("2024-03-15", day).replace("March 15, 2024", day)
        items += f"<item><title>Loaf {number}</title><link>{origin}{path}</link>{enclosure}</item>"
        teasers += f"""<article class="post"><h2><a href="{path}">Loaf {number}</a></h2>
            <time datetime="{day}">{day}</time><p>{prose(path, 2)}</p></article>"""
    routes["/feed/"] = f'<rss version="2.0"><channel><title>Bread</title><link>{origin}/</link>{items}</channel></rss>'
    shell = blog_post().replace("single single-post", "home blog")
    routes["/"] = f"{shell.partition('<main>')[0]}<main>{teasers}</main></body></html>"
    routes["/about/"] = blog_post(f"{DIARY} {prose('about')}", "Who bakes here")
    return routes


def documents(origin, routes):
    return [Document(origin + path, html.encode(), [("Content-Type", "text/html")]) for path, html in routes.items()]
