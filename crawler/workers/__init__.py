"""Learning in the background: one low-priority process that works through the jobs of `jobs.py`."""
