"""The command line: parses the arguments, calls an action, and shows the result."""
