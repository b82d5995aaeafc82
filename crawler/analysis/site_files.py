"""What comes of asking a host for its tdmrep.json."""

from blogtrawl.crawler.analysis.messages import Analysis
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.frontier import candidates
from blogtrawl.models.screening.site_files import bare_host, is_site_file, read_site_file
from blogtrawl.storage.records import Document, Fate
from blogtrawl.storage.rows import UrlRow


def take_site_file(row: UrlRow, response: Document) -> Analysis:
    """Most hosts have no such file, and say so in many ways. None of them is a failure."""
    analysis = Analysis(Fate.SITE_FILE, f"status {response.status}")
    if response.status not in responses.REDIRECTS:
        analysis.site_file = read_site_file(responses.decoded(response, responses.ROBOTS_LIMIT))
    elif is_site_file(target := responses.redirect_target(response)) and bare_host(target) == bare_host(row.url):
        analysis.found = [candidates.redirected(target, row)]
    return analysis
