"""The small web that `blogtrawl demo` crawls."""
