"""One crawl on many machines. Only `nodes` touches Ray; docs/cluster.md tells how the parts work together."""
