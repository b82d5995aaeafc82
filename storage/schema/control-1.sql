-- The second file. Any process writes here, in short transactions.

-- What others ask of the crawl's writer. It records the last `seq` applied in the same commit as the effect.
CREATE TABLE commands (seq INTEGER PRIMARY KEY AUTOINCREMENT, body BLOB NOT NULL);

CREATE TABLE labels (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,  -- grows with every new or changed label
    id INTEGER NOT NULL UNIQUE,             -- the page's
    url TEXT NOT NULL,
    label TEXT NOT NULL,
    kind TEXT,
    author_type TEXT,
    origin TEXT NOT NULL,                   -- how the user came to label it, such as 'table'
    at REAL NOT NULL
);
