import pytest

from tests.dashboards import serving


@pytest.fixture
async def dashboard(crawl):
    """The dashboard of the `crawl` fixture's folder, which starts empty."""
    async with serving(crawl.path) as client:
        yield client
