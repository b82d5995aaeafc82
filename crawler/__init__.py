"""What moves: the engine, the frontier, fetching, workers, the command line and the dashboard."""
