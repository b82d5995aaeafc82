"""What is known of a host while it is in memory, and what its operator's hosts share."""
