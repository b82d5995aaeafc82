"""What to fetch next, and when. The frontier lives on disk, with a bounded window of hosts in memory."""
