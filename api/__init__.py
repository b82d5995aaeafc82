"""blogtrawl finds blogs on the web and turns them into labelled corpora."""
