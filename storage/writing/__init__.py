"""The writer's side of the crawl's file. Only the holder of the folder's lock uses it."""
