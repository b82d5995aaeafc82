"""Small pages that are plainly a blog's, or plainly not."""

from blogtrawl.models.detector.features.vectors import vectorise
from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document

DIARY = (
    "I spent the weekend on my first rye loaf, and I think I finally understand why my starter sulked all winter. "
    "My kitchen is cold, so I moved the jar to the shelf above the boiler, where it doubled by lunchtime. "
    "Next week I want to try the same thing with caraway, if my neighbour will part with some."
)


def _blog(title, body_class, main):
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Ann's blog</title>
        <meta name="generator" content="WordPress 6.4">
        <link rel="alternate" type="application/rss+xml" href="/feed/"></head><body class="{body_class}">
        <nav><a href="/">Home</a> <a href="/about/">About</a> <a href="/archives/">Archives</a></nav>
        <main>{main}</main><footer>Proudly powered by WordPress</footer></body></html>"""


def blog_post(text=DIARY, title="Rye at last"):
    main = f"""<article class="post hentry"><h1 class="entry-title">{title}</h1>
        <p class="entry-meta">Posted on <time datetime="2024-03-15">March 15, 2024</time> by Ann</p>
        <div class="entry-content"><p>{text}</p></div></article>
        <div id="comments"><h2>Leave a reply</h2><textarea name="comment"></textarea></div>"""
    return _blog(title, "single single-post", main)


def blog_index():
    entries = "".join(
        f"""<article class="post hentry"><h2 class="entry-title"><a href="/2024/03/loaf-{day}/">Loaf {day}</a></h2>
        <time datetime="2024-03-{day}">March {day}, 2024</time><p>{DIARY}</p></article>"""
        for day in range(20, 14, -1)
    )
    return _blog("Bread", "home blog", entries + '<a href="/page/2/">Older posts</a>')


def about_page():
    main = f'<article class="page"><h1 class="entry-title">About</h1><p>{DIARY}</p></article>'
    return _blog("About", "page", main)


def shop_page():
    return """<!doctype html><html lang="en"><head><title>Oak bread bin | Acme Store</title>
        <meta name="generator" content="WordPress 6.4"><meta property="og:type" content="product"></head>
        <body class="product woocommerce"><nav><a href="/shop/">Shop</a> <a href="/cart/">Cart</a>
        <a href="/login/">Sign in</a></nav><main><h1>Oak bread bin</h1><p class="price">$49.00</p>
        <p>This bin keeps your bread fresh for days. We ship all our products within two working days.</p>
        <a href="/cart/?add=1">Add to cart</a></main><footer>Acme Inc. Shipping. Careers.</footer></body></html>"""


def read(html, url="https://ann.example/2024/03/rye-at-last/"):
    """The page's reading and the heuristic's verdict, as the model takes them."""
    reading = read_page(Document(url, html.encode()))
    return reading, detect(reading)


def vector(*page):
    return vectorise(*read(*page))
