-- The second file. Any process writes here, in short transactions.

-- What others ask of the crawl's writer. It records the last `seq` applied in the same commit as the effect.
CREATE TABLE commands (seq INTEGER PRIMARY KEY AUTOINCREMENT, body BLOB NOT NULL);

-- In a cluster: the head keeps a copy of every command, and each shard notes how far it has taken them.
CREATE TABLE journal (seq INTEGER PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE journal_taken (seq INTEGER NOT NULL);
INSERT INTO journal_taken VALUES (0);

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

-- Learning. storage/rounds.py reads and writes these, and describes their columns. ---------------------------------

CREATE TABLE learning (  -- one row
    method TEXT NOT NULL DEFAULT 'agreement',
    used_seq INTEGER NOT NULL DEFAULT 0,
    tried_seq INTEGER NOT NULL DEFAULT 0,
    next_trial_seq INTEGER NOT NULL DEFAULT 0,
    requested_seq INTEGER,
    labels_mark INTEGER NOT NULL DEFAULT 0,
    in_use INTEGER NOT NULL DEFAULT 0,
    pinned INTEGER NOT NULL DEFAULT 0,
    relabel_laps INTEGER NOT NULL DEFAULT 0,
    relabel_site INTEGER NOT NULL DEFAULT -9223372036854775808,
    relabel_seq INTEGER NOT NULL DEFAULT 0
);
INSERT INTO learning DEFAULT VALUES;

CREATE TABLE rounds (
    number INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    seconds REAL NOT NULL,
    method TEXT NOT NULL,
    last_seq INTEGER NOT NULL,
    pages INTEGER NOT NULL,
    added INTEGER NOT NULL,
    revoked INTEGER NOT NULL,
    decision TEXT NOT NULL,
    reason TEXT NOT NULL,
    gate_pages INTEGER,
    candidate_accuracy REAL,
    incumbent_accuracy REAL
);

-- A model is numbered by the round that made it. Model 0 is the shipped one, and has no row.
CREATE TABLE models (number INTEGER PRIMARY KEY, replaced INTEGER NOT NULL);

CREATE TABLE model_changes (at REAL NOT NULL, action TEXT NOT NULL, model INTEGER NOT NULL);

-- A few thousand at most, oldest first. models/learning/pool.py describes them.
CREATE TABLE machine_labels (
    id INTEGER NOT NULL,  -- the page's
    site TEXT NOT NULL,
    form TEXT NOT NULL,
    label TEXT NOT NULL,
    round INTEGER NOT NULL,
    voters TEXT NOT NULL
);

-- Learning from links. crawler/workers/links/ledger.py reads and writes this, and describes its columns.
CREATE TABLE link_rounds (
    number INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    seconds REAL NOT NULL,
    last_seq INTEGER NOT NULL,
    wanted TEXT NOT NULL,
    examples INTEGER NOT NULL,
    incumbent_loss REAL,
    candidate_loss REAL,
    content_loss REAL,
    rescored INTEGER NOT NULL,
    swept_seq INTEGER NOT NULL
);

-- Pages drawn at random for a user to label, each with the label that `judge` had given it at that moment.
CREATE TABLE spot_checks (id INTEGER PRIMARY KEY, label TEXT NOT NULL, judge TEXT NOT NULL, at REAL NOT NULL);
