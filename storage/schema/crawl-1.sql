-- The crawl's file. Only the writer changes it.

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Running totals, so that `status` never scans: 'requests', 'bytes', 'bad-links', 'milliseconds', 'fate:NAME' for
-- URLs, 'sites', 'blogs', 'label:NAME' and 'kind:NAME' for the corpus, and 'usable:LANG' for the posts that an export
-- gives by default.
CREATE TABLE counts (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

-- The totals over time, for charts. Old rows are thinned out.
CREATE TABLE history (
    at REAL PRIMARY KEY, requests INTEGER, pages INTEGER, posts INTEGER, waiting INTEGER, disk_bytes INTEGER
) WITHOUT ROWID;

-- The frontier ---------------------------------------------------------------------------------------------------

CREATE TABLE hosts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- idle: nothing waits. queued: wants a place in memory. leased: has one. asleep: not before ready_at.
    state TEXT NOT NULL,
    priority REAL NOT NULL DEFAULT 0,
    ready_at REAL NOT NULL DEFAULT 0,
    strikes INTEGER NOT NULL DEFAULT 0,  -- failures in a row
    problem TEXT,                        -- why it is not being asked
    set_aside INTEGER NOT NULL DEFAULT 0,  -- the crawl may end without waiting for it
    yields TEXT                          -- what its requests have brought, as JSON
);
CREATE INDEX hosts_queued ON hosts (priority) WHERE state = 'queued';
CREATE INDEX hosts_asleep ON hosts (set_aside, ready_at) WHERE state = 'asleep';
CREATE INDEX hosts_leased ON hosts (id) WHERE state = 'leased';

CREATE TABLE robots (origin TEXT PRIMARY KEY, fetched_at REAL NOT NULL, body TEXT NOT NULL);

CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    host_id INTEGER NOT NULL,
    fate TEXT NOT NULL,
    detail TEXT,
    score REAL NOT NULL DEFAULT 0,
    depth INTEGER NOT NULL DEFAULT 0,
    hops INTEGER NOT NULL DEFAULT 0,     -- redirects that led here
    stale INTEGER NOT NULL DEFAULT 0,    -- pages in a row with nothing new that led here
    attempts INTEGER NOT NULL DEFAULT 0,
    parent_id INTEGER,                   -- the URL that led here; NULL for a seed
    due_at REAL                          -- when a retry goes back to waiting
);
CREATE INDEX urls_waiting ON urls (host_id, score) WHERE fate = 'waiting';
CREATE INDEX urls_due ON urls (due_at) WHERE due_at IS NOT NULL;

CREATE TRIGGER urls_added AFTER INSERT ON urls BEGIN
    INSERT INTO counts VALUES ('fate:' || new.fate, 1) ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER urls_changed AFTER UPDATE OF fate ON urls WHEN old.fate != new.fate BEGIN
    UPDATE counts SET value = value - 1 WHERE name = 'fate:' || old.fate;
    INSERT INTO counts VALUES ('fate:' || new.fate, 1) ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER urls_removed AFTER DELETE ON urls BEGIN
    UPDATE counts SET value = value - 1 WHERE name = 'fate:' || old.fate;
END;

-- What the seeds opened: `scope` is a host, or a blog's path on a shared host. `host` may have a private address.
CREATE TABLE seeds (url TEXT PRIMARY KEY, site_id INTEGER NOT NULL, scope TEXT NOT NULL, host TEXT) WITHOUT ROWID;

-- Feeds and front pages, which `--follow` asks for again. `fate` is what a "not modified" answer restores.
CREATE TABLE revisits (
    id INTEGER PRIMARY KEY,
    site_id INTEGER NOT NULL,
    fate TEXT NOT NULL,
    etag TEXT,
    modified TEXT,
    interval REAL NOT NULL,
    due_at REAL NOT NULL
);
CREATE INDEX revisits_due ON revisits (due_at);
CREATE INDEX revisits_by_site ON revisits (site_id);

CREATE TABLE blocked_sites (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- In a shard of a cluster: the URLs found for other shards. They stay, so that a lost shard can be rebuilt.
CREATE TABLE outbox (shard INTEGER, number INTEGER, parcel BLOB NOT NULL, PRIMARY KEY (shard, number));

-- The stores -----------------------------------------------------------------------------------------------------

CREATE TABLE sites (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    title TEXT,
    feed TEXT,
    platform TEXT,
    last_fetched_at REAL,
    -- Of the corpus: feeds and duplicates do not count.
    pages INTEGER NOT NULL DEFAULT 0,
    blog_pages INTEGER NOT NULL DEFAULT 0,
    posts INTEGER NOT NULL DEFAULT 0,
    dropped INTEGER NOT NULL DEFAULT 0  -- as bearing no resemblance
);

CREATE TRIGGER sites_changed AFTER UPDATE OF pages, blog_pages ON sites
WHEN (old.pages > 0) != (new.pages > 0) OR (old.blog_pages > 0) != (new.blog_pages > 0) BEGIN
    INSERT INTO counts
    VALUES ('sites', (new.pages > 0) - (old.pages > 0)), ('blogs', (new.blog_pages > 0) - (old.blog_pages > 0))
    ON CONFLICT DO UPDATE SET value = value + excluded.value;
END;

CREATE TABLE site_links (source_id INTEGER, target_id INTEGER, PRIMARY KEY (source_id, target_id)) WITHOUT ROWID;

CREATE TABLE pages (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of arrival; a page that changed arrives again
    id INTEGER NOT NULL UNIQUE,             -- the same as its URL's
    url TEXT NOT NULL,
    site_id INTEGER NOT NULL,
    fetched_at REAL NOT NULL,
    is_feed INTEGER NOT NULL,               -- a feed, or an index page's earlier state: it only gives entries
    duplicate_of INTEGER,                   -- the id of the page that stands for it in the corpus
    folded_id INTEGER NOT NULL,             -- shared by a URL's spellings: http, www, /index.html, /amp/
    canonical_id INTEGER,                   -- the folded id of the canonical address, if that is another
    fingerprint INTEGER NOT NULL,           -- of the site, the title and the start of the text
    lang TEXT,
    published TEXT,
    length INTEGER NOT NULL,                -- of the text, in characters

    noindex INTEGER NOT NULL,
    noai INTEGER NOT NULL,
    tdm_reserved INTEGER NOT NULL,
    content_signal TEXT,
    licence TEXT,

    heuristic_label TEXT NOT NULL,
    heuristic_kind TEXT,
    heuristic_rule TEXT NOT NULL,
    promising INTEGER NOT NULL,
    model TEXT,
    model_label TEXT,
    model_kind TEXT,
    model_author_type TEXT,
    score REAL,
    spam REAL,
    user_label TEXT,
    user_kind TEXT,
    user_author_type TEXT,

    -- A user's label beats a model's, which beats the heuristic's.
    label TEXT AS (coalesce(user_label, model_label, heuristic_label)),
    kind TEXT AS (iif(label = 'blog', coalesce(user_kind, model_kind, heuristic_kind, 'post'), NULL)),
    author_type TEXT AS (iif(label = 'blog', coalesce(user_author_type, model_author_type), NULL)),
    label_source TEXT AS (
        CASE WHEN user_label NOT NULL THEN 'user' WHEN model_label NOT NULL THEN 'model' ELSE 'heuristic' END
    ),
    in_corpus INTEGER AS (NOT is_feed AND duplicate_of IS NULL),
    usable_as TEXT AS (
        CASE WHEN kind = 'post' AND length > 0 AND NOT (noindex OR noai OR tdm_reserved)
            AND coalesce(content_signal, '') NOT LIKE '%ai-train=no%'
        THEN 'usable:' || coalesce(lang, '') ELSE 'unusable' END
    )
);
CREATE INDEX pages_by_site ON pages (site_id);
CREATE INDEX pages_by_folded_id ON pages (folded_id);
CREATE INDEX pages_by_canonical_id ON pages (canonical_id) WHERE canonical_id IS NOT NULL;
CREATE INDEX pages_by_fingerprint ON pages (fingerprint);
CREATE INDEX pages_by_duplicate_of ON pages (duplicate_of) WHERE duplicate_of IS NOT NULL;

CREATE VIEW blog_pages AS SELECT * FROM pages WHERE in_corpus AND label = 'blog';
CREATE VIEW non_blog_pages AS SELECT * FROM pages WHERE in_corpus AND label = 'non-blog';

-- The bulky parts of a page, apart so that scans of `pages` stay quick. storage/packing.py reads and writes them.
CREATE TABLE bodies (
    seq INTEGER PRIMARY KEY,
    content BLOB NOT NULL,
    dictionary_id INTEGER NOT NULL,
    source BLOB NOT NULL  -- the response and the links found in it
);

-- A page of each site, against which the site's other pages are compressed.
CREATE TABLE dictionaries (id INTEGER PRIMARY KEY, site_id INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX dictionaries_by_site ON dictionaries (site_id);

-- Every sighting of an entry. Position 0 is the page itself, read as a post; position n is the nth entry it lists.
CREATE TABLE entries (
    seq INTEGER NOT NULL,
    position INTEGER NOT NULL,
    id INTEGER NOT NULL,  -- the same wherever the entry is seen
    complete INTEGER NOT NULL,
    length INTEGER NOT NULL,
    published TEXT,
    PRIMARY KEY (seq, position)
) WITHOUT ROWID;

-- Users' labels wait here for pages that are not fetched yet.
CREATE TABLE user_labels (id INTEGER PRIMARY KEY, label TEXT NOT NULL, kind TEXT, author_type TEXT);

-- A change to a page is counted as its old row leaving and its new row arriving, through this view.
CREATE VIEW tally (site_id, label, kind, usable_as, change) AS SELECT 0, '', '', '', 0 WHERE 0;
CREATE TRIGGER tallied INSTEAD OF INSERT ON tally WHEN new.change != 0 BEGIN
    INSERT INTO counts
    VALUES ('label:' || new.label, new.change), ('kind:' || coalesce(new.kind, 'none'), new.change),
        (new.usable_as, new.change)
    ON CONFLICT DO UPDATE SET value = value + excluded.value;
    UPDATE sites
    SET pages = pages + new.change,
        blog_pages = blog_pages + new.change * (new.label = 'blog'),
        posts = posts + new.change * (new.kind IS 'post')
    WHERE id = new.site_id;
END;
CREATE TRIGGER pages_added AFTER INSERT ON pages BEGIN
    INSERT INTO tally VALUES (new.site_id, new.label, new.kind, new.usable_as, new.in_corpus);
END;
CREATE TRIGGER pages_changed AFTER UPDATE ON pages BEGIN
    INSERT INTO tally
    VALUES (old.site_id, old.label, old.kind, old.usable_as, -old.in_corpus),
        (new.site_id, new.label, new.kind, new.usable_as, new.in_corpus);
END;
CREATE TRIGGER pages_removed AFTER DELETE ON pages BEGIN
    INSERT INTO tally VALUES (old.site_id, old.label, old.kind, old.usable_as, -old.in_corpus);
    DELETE FROM bodies WHERE seq = old.seq;
    DELETE FROM entries WHERE seq = old.seq;
END;
