"""One text on several sites: finding its copies, naming its original, and what follows for an export."""
