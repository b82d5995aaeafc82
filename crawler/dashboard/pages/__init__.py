"""What each page of the dashboard shows and does. Everything here blocks, and runs in a thread."""
