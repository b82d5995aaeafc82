from blogtrawl.models.links.citing.texts import cited_in
from tests.corpora import linking


def test_buttons_enlargements_and_local_addresses_cite_nothing():
    others = [
        "https://twitter.com/intent/tweet?text=Tea",
        "https://new-service.org/add?u=https%3A%2F%2Fann.org%2Ftea",
        "http://localhost:4000/",
        "https://blog.ann.org/",
        "mailto:bob@bob.org",
        "http://[bad",
    ]
    cited = ["https://twitter.com/bob/status/1", "https://bob.org/chart.png"]
    pictures = ["https://host.org/large.jpg", "https://www.flickr.com/photos/ann/1/"]
    blocks = linking(*others, *cited, f"{cited[0]}#again") + linking(*pictures, text="")
    assert [link.url for link in cited_in(blocks, "https://ann.org/tea")] == cited
