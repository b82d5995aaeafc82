-- Steps of an upgrade that need more than SQL. A script queues one here by name, and crawler/opening.py takes it.
CREATE TABLE upgrade_steps (seq INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- A blog's several addresses are one site, and each blog of a nested platform is its own.
INSERT INTO upgrade_steps (name) VALUES ('sites');
