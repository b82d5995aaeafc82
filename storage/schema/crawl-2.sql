-- Verdicts on URLs and hosts are provisional.

ALTER TABLE urls ADD COLUMN asked_at REAL;
-- Set while the last answer was anything but a full page, and so open to doubt. Like answers have the same value.
ALTER TABLE urls ADD COLUMN echo INTEGER;
ALTER TABLE urls ADD COLUMN doubts INTEGER NOT NULL DEFAULT 0;  -- how often such an answer has been taken back
ALTER TABLE urls ADD COLUMN again TEXT;                         -- why it waits once more
CREATE INDEX urls_doubtful ON urls (host_id, asked_at) WHERE echo NOT NULL;

ALTER TABLE hosts ADD COLUMN trouble TEXT;                      -- the kind of its `problem`
ALTER TABLE hosts ADD COLUMN slowdown REAL NOT NULL DEFAULT 0;
ALTER TABLE hosts ADD COLUMN health TEXT;                       -- what its answers have shown of it, as JSON
ALTER TABLE hosts ADD COLUMN doubts_robots INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hosts ADD COLUMN waiting INTEGER;                   -- only in a cluster's head, which holds no URLs
UPDATE hosts SET trouble = iif(problem LIKE '%Retry-After%', 'asked-to-wait', 'failing')
WHERE problem NOT NULL;
CREATE INDEX hosts_troubled ON hosts (trouble, priority)
WHERE trouble NOT NULL AND (state != 'idle' OR trouble = 'refusing');

-- A feed whose news another feed gives too lets a long time pass once.
ALTER TABLE revisits ADD COLUMN postponed INTEGER NOT NULL DEFAULT 0;

ALTER TABLE pages ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;  -- its author has deleted it since

-- The links of a very long page or sitemap, which enter the frontier a slice at a time.
CREATE TABLE link_slices (site_id INTEGER NOT NULL, number INTEGER NOT NULL, links BLOB NOT NULL);
CREATE INDEX link_slices_in_turn ON link_slices (number);

DELETE FROM meta WHERE key = 'witnesses';
INSERT INTO meta SELECT 'clock', value FROM meta WHERE key = 'alive_at';

-- Steps of an upgrade that need more than SQL. A script queues one here by name, and crawler/folder/opening.py takes it.
CREATE TABLE upgrade_steps (seq INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- A blog's several addresses are one site, and each blog of a nested platform is its own.
INSERT INTO upgrade_steps (name) VALUES ('sites');

-- Opt-outs. models/screening/opt_outs.py is the rule; these tables hold its evidence and its rulings.

-- The latest robots.txt and tdmrep.json that told anything, fetched or imported. `robots` is only the crawl's cache.
CREATE TABLE site_files (url TEXT PRIMARY KEY, host TEXT NOT NULL, fetched_at REAL NOT NULL, body TEXT NOT NULL);
CREATE INDEX site_files_by_host ON site_files (host);

-- What the site's front pages asked when all its pages were last ruled on. NULL has them ruled on again.
ALTER TABLE sites ADD COLUMN fronts TEXT DEFAULT '';

-- The columns from `noindex` to `content_signal` are the page's own marks, as is this one.
ALTER TABLE pages ADD COLUMN content_usage TEXT;
ALTER TABLE pages ADD COLUMN is_front INTEGER NOT NULL DEFAULT 0;  -- its marks speak for the pages beneath it
ALTER TABLE pages ADD COLUMN checked_at REAL;                      -- when it was last seen unchanged
-- The ruling.
ALTER TABLE pages ADD COLUMN opt_out TEXT;                         -- the first signal by which it has opted out
ALTER TABLE pages ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0;    -- noindex holds for it
ALTER TABLE pages ADD COLUMN signals TEXT;                         -- the Content-Signal that holds for it

CREATE INDEX pages_marked_fronts ON pages (site_id)
WHERE is_front AND (noindex OR noai OR tdm_reserved OR content_signal NOT NULL OR content_usage NOT NULL);

-- A post that lies on several pages: see storage/writing/parts.py.
ALTER TABLE pages ADD COLUMN part_of INTEGER;                      -- the folded id of its first page, by its own word
ALTER TABLE pages ADD COLUMN joined_to INTEGER;                    -- the id of the part that stands for them all
ALTER TABLE pages ADD COLUMN is_whole INTEGER NOT NULL DEFAULT 1;  -- it gives its whole post, so it is no teaser
CREATE INDEX pages_by_part_of ON pages (part_of) WHERE part_of NOT NULL;
CREATE INDEX pages_by_joined_to ON pages (joined_to) WHERE joined_to NOT NULL;

-- The corpus is what an export gives by default: the pages that are `in_corpus` (no feed and no duplicate), less those
-- that are `withheld`. The totals, the budgets, the export and the dashboard all read these two columns.
ALTER TABLE pages ADD COLUMN withheld TEXT AS (coalesce(opt_out, iif(hidden, 'noindex', NULL)));

DROP TRIGGER pages_added;
DROP TRIGGER pages_changed;
DROP TRIGGER pages_removed;
DROP VIEW tally;
ALTER TABLE pages DROP COLUMN usable_as;

-- A user's labels for sites and prefixes. `owner` is the site's name, or the prefix's host.
CREATE TABLE wide_labels (address TEXT PRIMARY KEY, label TEXT, kind TEXT, author_type TEXT, owner TEXT NOT NULL);
CREATE INDEX wide_labels_by_owner ON wide_labels (owner);
-- What they make of the page: see crawler/stores/wide_labels.py. `user_label` is only ever the page's own.
ALTER TABLE pages ADD COLUMN wide_label TEXT;
ALTER TABLE pages ADD COLUMN wide_kind TEXT;
ALTER TABLE pages ADD COLUMN wide_author_type TEXT;

DROP VIEW blog_pages;
DROP VIEW non_blog_pages;
ALTER TABLE pages DROP COLUMN label_source;
ALTER TABLE pages DROP COLUMN author_type;
ALTER TABLE pages DROP COLUMN kind;
ALTER TABLE pages DROP COLUMN label;
ALTER TABLE pages ADD COLUMN label TEXT AS (coalesce(user_label, wide_label, model_label, heuristic_label));
ALTER TABLE pages ADD COLUMN kind TEXT AS (
    iif(label = 'blog', coalesce(user_kind, wide_kind, model_kind, heuristic_kind, 'post'), NULL)
);
ALTER TABLE pages ADD COLUMN author_type TEXT AS (
    iif(label = 'blog', coalesce(user_author_type, wide_author_type, model_author_type), NULL)
);
ALTER TABLE pages ADD COLUMN label_source TEXT AS (
    CASE WHEN coalesce(user_label, wide_label) NOT NULL THEN 'user'
        WHEN model_label NOT NULL THEN 'model' ELSE 'heuristic' END
);
CREATE VIEW blog_pages AS SELECT * FROM pages WHERE in_corpus AND label = 'blog';
CREATE VIEW non_blog_pages AS SELECT * FROM pages WHERE in_corpus AND label = 'non-blog';

ALTER TABLE pages ADD COLUMN usable_as TEXT AS (
    CASE WHEN kind = 'post' AND withheld IS NULL AND length > 0 AND is_whole THEN 'usable:' || coalesce(lang, '')
        WHEN kind = 'post' AND opt_out NOT NULL THEN 'opted-out:' || opt_out
        ELSE 'unusable' END
);
-- No page is withheld until the step 'opt-outs' has ruled on it.
DELETE FROM counts WHERE name = 'unusable' OR name LIKE 'usable:%';
INSERT INTO counts SELECT usable_as, count(*) FROM pages WHERE in_corpus GROUP BY usable_as;
ALTER TABLE sites ADD COLUMN withheld_pages INTEGER NOT NULL DEFAULT 0;  -- among its `pages`
ALTER TABLE sites ADD COLUMN withheld_posts INTEGER NOT NULL DEFAULT 0;  -- among its `posts`
ALTER TABLE sites ADD COLUMN withheld_blog_pages INTEGER NOT NULL DEFAULT 0;  -- among its `blog_pages`
ALTER TABLE sites ADD COLUMN is_withheld_blog INTEGER AS (blog_pages > 0 AND withheld_blog_pages = blog_pages);
CREATE TRIGGER blog_withheld AFTER UPDATE ON sites WHEN old.is_withheld_blog != new.is_withheld_blog BEGIN
    INSERT INTO counts VALUES ('withheld-blogs', new.is_withheld_blog - old.is_withheld_blog)
    ON CONFLICT DO UPDATE SET value = value + excluded.value;
END;

CREATE VIEW tally (site_id, label, kind, usable_as, withheld, change) AS SELECT 0, '', '', '', '', 0 WHERE 0;
CREATE TRIGGER tallied INSTEAD OF INSERT ON tally WHEN new.change != 0 BEGIN
    INSERT INTO counts
    VALUES ('label:' || new.label, new.change), ('kind:' || coalesce(new.kind, 'none'), new.change),
        (new.usable_as, new.change), ('withheld', new.change * (new.withheld NOT NULL))
    ON CONFLICT DO UPDATE SET value = value + excluded.value;
    UPDATE sites
    SET pages = pages + new.change,
        blog_pages = blog_pages + new.change * (new.label = 'blog'),
        posts = posts + new.change * (new.kind IS 'post'),
        withheld_pages = withheld_pages + new.change * (new.withheld NOT NULL),
        withheld_blog_pages = withheld_blog_pages + new.change * (new.withheld NOT NULL AND new.label = 'blog'),
        withheld_posts = withheld_posts + new.change * (new.withheld NOT NULL AND new.kind IS 'post')
    WHERE id = new.site_id;
END;
CREATE TRIGGER pages_added AFTER INSERT ON pages BEGIN
    INSERT INTO tally VALUES (new.site_id, new.label, new.kind, new.usable_as, new.withheld, new.in_corpus);
END;
CREATE TRIGGER pages_changed AFTER UPDATE ON pages
WHEN (old.site_id, old.label, old.kind, old.usable_as, old.withheld, old.in_corpus)
    IS NOT (new.site_id, new.label, new.kind, new.usable_as, new.withheld, new.in_corpus) BEGIN
    INSERT INTO tally
    VALUES (old.site_id, old.label, old.kind, old.usable_as, old.withheld, -old.in_corpus),
        (new.site_id, new.label, new.kind, new.usable_as, new.withheld, new.in_corpus);
END;
CREATE TRIGGER pages_removed AFTER DELETE ON pages BEGIN
    INSERT INTO tally VALUES (old.site_id, old.label, old.kind, old.usable_as, old.withheld, -old.in_corpus);
    DELETE FROM bodies WHERE seq = old.seq;
    DELETE FROM entries WHERE seq = old.seq;
END;

-- A copy's opt-out passes to the page that stands for it, and must not outlast the copy.
CREATE TRIGGER copy_removed AFTER DELETE ON pages WHEN old.duplicate_of NOT NULL AND old.opt_out NOT NULL BEGIN
    UPDATE sites SET fronts = NULL WHERE id = old.site_id;
END;
CREATE TRIGGER copy_released AFTER UPDATE OF duplicate_of ON pages
WHEN new.duplicate_of IS NULL AND old.duplicate_of NOT NULL AND old.opt_out NOT NULL BEGIN
    UPDATE sites SET fronts = NULL WHERE id = old.site_id;
END;

-- Likewise a part's.
CREATE TRIGGER part_removed AFTER DELETE ON pages WHEN old.joined_to NOT NULL AND old.withheld NOT NULL BEGIN
    UPDATE sites SET fronts = NULL WHERE id = old.site_id;
END;
CREATE TRIGGER part_released AFTER UPDATE OF joined_to ON pages
WHEN new.joined_to IS NOT old.joined_to AND old.joined_to NOT NULL AND old.withheld NOT NULL BEGIN
    UPDATE sites SET fronts = NULL WHERE id = old.site_id;
END;

CREATE VIEW page_marks AS
SELECT id, url, site_id, folded_id, duplicate_of, is_front, coalesce(checked_at, fetched_at) AS checked_at,
    iif(kind = 'post' AND NOT is_front, published, NULL) AS posted_on,
    noindex, noai, tdm_reserved, content_signal, content_usage, gone, joined_to, opt_out, hidden, signals
FROM pages;

INSERT INTO upgrade_steps (name) VALUES ('opt-outs');

-- The site that points to this URL as its feed: by a page's link, by its feed's redirect, or as its feed's next page.
ALTER TABLE urls ADD COLUMN feed_of TEXT;

-- The redirects that lead to one site, for its page in the dashboard.
CREATE INDEX urls_by_target ON urls (detail) WHERE fate = 'redirected';
-- The posts behind a password, which an export takes from no feed either.
CREATE INDEX urls_locked ON urls (url) WHERE fate = 'locked';

-- The pages of its own site that each sitemap lists. They show what a blog's coverage lacks.
CREATE TABLE sitemaps (id INTEGER PRIMARY KEY, site_id INTEGER NOT NULL, fetched_at REAL NOT NULL, urls BLOB NOT NULL);
CREATE INDEX sitemaps_by_site ON sitemaps (site_id);

-- The page as the model saw it, for learning: see crawler/stores/vectors.py. A page without one is read again.
ALTER TABLE bodies ADD COLUMN vector BLOB;

-- Sections. A page arrives with the verdict that it gets alone, and crawler/stores/sections.py then sets `model_label`,
-- `model_kind`, `score` and `model_author_type` from its whole site. A page with no traits keeps its verdict.
ALTER TABLE pages ADD COLUMN own_blog REAL;  -- the model's log odds for the page alone
ALTER TABLE pages ADD COLUMN own_index REAL;
ALTER TABLE pages ADD COLUMN own_personal REAL;
ALTER TABLE pages ADD COLUMN traits BLOB;    -- see models/detector/features/traits.py
ALTER TABLE pages ADD COLUMN is_podcast INTEGER NOT NULL DEFAULT 0;  -- a feed whose entries mostly enclose audio
ALTER TABLE entries ADD COLUMN lang TEXT;  -- where it may differ from its page's
CREATE INDEX entries_by_id ON entries (id) WHERE position > 0;

-- The sites whose evidence has changed since their verdicts were set. `size` is the pages that they had then.
CREATE TABLE unsettled (site_id INTEGER PRIMARY KEY, changes INTEGER NOT NULL, size INTEGER NOT NULL);
CREATE VIEW unsettling (site_id) AS SELECT 0 WHERE 0;
CREATE TRIGGER site_unsettled INSTEAD OF INSERT ON unsettling BEGIN
    INSERT INTO unsettled VALUES (new.site_id, 1, coalesce((SELECT pages FROM sites WHERE id = new.site_id), 0))
    ON CONFLICT DO UPDATE SET changes = changes + 1;
END;
CREATE TRIGGER evidence_added AFTER INSERT ON pages WHEN new.traits NOT NULL OR new.is_feed BEGIN
    INSERT INTO unsettling VALUES (new.site_id);
END;
CREATE TRIGGER evidence_removed AFTER DELETE ON pages WHEN old.traits NOT NULL OR old.is_feed BEGIN
    INSERT INTO unsettling VALUES (old.site_id);
END;
CREATE TRIGGER evidence_changed AFTER UPDATE OF site_id, traits, user_label, user_kind, user_author_type ON pages
WHEN coalesce(old.traits, new.traits) NOT NULL BEGIN
    INSERT INTO unsettling SELECT old.site_id UNION SELECT new.site_id;
END;

-- Archives that are read in bulk; crawler/frontier/archives/ keeps both tables. The answers are stored as feeds, whose
-- `heuristic_rule` is 'api', 'feed-page' or 'comments'.
CREATE TABLE archives (
    site_id INTEGER PRIMARY KEY,
    stage TEXT NOT NULL,
    reason TEXT,                -- for a refusal, or why an interface was given up
    total INTEGER,              -- of its posts, as its platform states
    is_proven INTEGER NOT NULL, -- its API has agreed with its pages, so that its answers are exported
    progress TEXT NOT NULL      -- as JSON
);
CREATE TABLE listed_posts (
    id INTEGER PRIMARY KEY,     -- as in `entries`
    site_id INTEGER NOT NULL,
    way TEXT NOT NULL,          -- 'api' or 'feed'
    -- named: needs its page. offered: listed in full. delivered: so, and by a proven way. Or locked, or deleted.
    state TEXT NOT NULL,
    length INTEGER NOT NULL,
    lang TEXT,
    listed_at REAL NOT NULL,
    counts_as TEXT              -- like a page's `usable_as`, until its own page is stored
);
CREATE INDEX listed_posts_by_site ON listed_posts (site_id, state);
CREATE INDEX listed_posts_counted ON listed_posts (site_id) WHERE counts_as NOT NULL;
CREATE TRIGGER listed_post_added AFTER INSERT ON listed_posts WHEN new.counts_as NOT NULL BEGIN
    INSERT INTO counts VALUES (new.counts_as, 1), ('delivered', 1) ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER listed_post_changed AFTER UPDATE OF counts_as ON listed_posts BEGIN
    UPDATE counts SET value = value - 1 WHERE old.counts_as NOT NULL AND name IN (old.counts_as, 'delivered');
    INSERT INTO counts SELECT name, 1 FROM (SELECT new.counts_as AS name UNION ALL SELECT 'delivered')
    WHERE new.counts_as NOT NULL ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER listed_post_removed AFTER DELETE ON listed_posts WHEN old.counts_as NOT NULL BEGIN
    UPDATE counts SET value = value - 1 WHERE name IN (old.counts_as, 'delivered');
END;
CREATE TRIGGER listed_post_fetched AFTER INSERT ON pages BEGIN
    UPDATE listed_posts SET counts_as = NULL WHERE id = new.folded_id AND counts_as NOT NULL;
END;
CREATE TRIGGER listed_posts_opted_out AFTER UPDATE OF opt_out ON pages WHEN new.is_feed AND new.opt_out NOT NULL BEGIN
    UPDATE listed_posts SET counts_as = NULL WHERE site_id = new.site_id AND counts_as NOT NULL;
END;

-- Comments lie in the content of the pages and feeds that show them. An export gathers them under their posts.
ALTER TABLE pages ADD COLUMN has_comments INTEGER NOT NULL DEFAULT 0;
-- The secret behind the commenters' pseudonyms. No export holds it.
CREATE TABLE pseudonym_key (one INTEGER PRIMARY KEY, key BLOB NOT NULL);
INSERT INTO pseudonym_key VALUES (1, randomblob(32));

-- Under `--wayback`; crawler/engine/wayback/ keeps both tables. A survey is of what one seed admits.
CREATE TABLE surveys (id INTEGER PRIMARY KEY, site_id INTEGER NOT NULL, state BLOB NOT NULL);
CREATE TABLE captures (
    survey_id INTEGER,
    address_id INTEGER,         -- shared by the spellings of its URL
    time REAL,
    url TEXT NOT NULL,
    digest INTEGER NOT NULL,    -- of its body
    PRIMARY KEY (survey_id, address_id, time)
) WITHOUT ROWID;

-- How far `import` has read each download or mined file; crawler/intake/ledger.py keeps it.
CREATE TABLE imports (name TEXT PRIMARY KEY, state BLOB NOT NULL) WITHOUT ROWID;
