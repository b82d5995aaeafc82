"""The shipped detector: a page's vector, the model that judges it, and its training."""
