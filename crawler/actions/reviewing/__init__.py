"""Looking over a crawl as it goes: its health, activity and learning, and its pages, to label them by hand."""
