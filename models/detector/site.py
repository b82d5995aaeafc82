"""What a site's earlier pages say about its next one."""


class SiteEvidence:
    """A small running summary of one site, which `PageModel.judge` reads and updates."""

    def weigh(self, shape: int, blog: float, personal: float) -> tuple[float, float]:
        return blog, personal
