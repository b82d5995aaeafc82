"""The methods' names and sizes. The crawl and `--help` read them too, so this module imports nothing."""

DEFAULT_METHOD = "agreement"
PAPER_METHODS = ("bootstrapping", "co-training")
METHODS = (DEFAULT_METHOD, *PAPER_METHODS)

# The paper's (section 4.1).
START = 100  # labelled pages
BATCH = 1000  # unlabelled pages

GROWTH = 2  # a new model waits until the pages have grown by this factor
