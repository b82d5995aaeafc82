"""Exporting, as the command line, the Python API and the dashboard do it: storage's part joined with the models'."""
