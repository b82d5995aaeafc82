"""RSS, Atom and JSON Feed, read into one kind of entry."""
