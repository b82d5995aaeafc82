"""Under `--wayback`, a turn asks a web archive in the place of the host: see docs/archives.md."""
