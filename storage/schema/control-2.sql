-- A user's labels for sites and prefixes. `labels` holds those of single pages.
CREATE TABLE wide_labels (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,  -- a site's name, or a prefix that ends in *
    label TEXT,                -- NULL where only the author type is given
    kind TEXT,
    author_type TEXT,
    origin TEXT NOT NULL,
    at REAL NOT NULL
);

-- Every label ever given or withdrawn. What stands for an address is its last row that was not undone.
CREATE TABLE label_history (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    label TEXT,  -- NULL, with no author type, is a withdrawal
    kind TEXT,
    author_type TEXT,
    origin TEXT NOT NULL,
    at REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    name TEXT NOT NULL DEFAULT (hex(randomblob(8)))  -- of the change, which its maker may choose; an undo gives it
);
CREATE INDEX label_history_by_name ON label_history (name);
CREATE INDEX label_history_by_url ON label_history (url);
INSERT INTO label_history (url, label, kind, author_type, origin, at)
SELECT url, label, kind, author_type, origin, at FROM labels ORDER BY seq;
