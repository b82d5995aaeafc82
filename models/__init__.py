"""What judges: pure functions of a page. No network and no database."""
