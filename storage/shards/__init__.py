"""What only a crawl on a cluster stores: links and commands on their way, the head's sample, and gathering."""
