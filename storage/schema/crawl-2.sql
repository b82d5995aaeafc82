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
WHERE problem NOT NULL AND state != 'idle';
CREATE INDEX hosts_troubled ON hosts (trouble, priority) WHERE trouble NOT NULL;

-- A feed whose news another feed gives too lets a long time pass once.
ALTER TABLE revisits ADD COLUMN postponed INTEGER NOT NULL DEFAULT 0;

ALTER TABLE pages ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;  -- its author has deleted it since

-- The links of a very long page or sitemap, which enter the frontier a slice at a time.
CREATE TABLE link_slices (site_id INTEGER NOT NULL, number INTEGER NOT NULL, links BLOB NOT NULL);
CREATE INDEX link_slices_in_turn ON link_slices (number);

DELETE FROM meta WHERE key = 'witnesses';
INSERT INTO meta SELECT 'clock', value FROM meta WHERE key = 'alive_at';
