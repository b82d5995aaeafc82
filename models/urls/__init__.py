"""URLs: their spelling, the sites they belong to, and the shapes of traps."""
