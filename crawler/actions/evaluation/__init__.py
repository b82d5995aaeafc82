"""What `evaluate` and `reproduce` run and print."""
