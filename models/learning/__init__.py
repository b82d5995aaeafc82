"""Learning from unlabelled pages: the paper's two resampling methods, and ours."""
