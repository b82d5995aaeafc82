"""The paper's sizes (section 4.1). The crawl reads them too, so this module imports nothing."""

START = 100  # labelled pages
BATCH = 1000  # unlabelled pages
