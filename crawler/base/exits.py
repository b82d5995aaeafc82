"""The commands' exit codes."""

FINISHED = 0
FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
