"""The engine only moves work: from the frontier to the web, to the analysis processes, and to the writer."""
