"""What runs on a node: the engine on one shard of the sites."""
