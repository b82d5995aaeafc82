"""What storage needs of the models to find citations."""

from blogtrawl.models.links.citing.blogrolls import blogroll_of
from blogtrawl.models.links.citing.texts import cited_in
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import platform_of, site_of
from blogtrawl.storage.export.citations import Citing

CITING = Citing(cited_in, blogroll_of, site_of, platform_of, fold)
