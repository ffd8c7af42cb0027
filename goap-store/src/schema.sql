-- `epoch` rises whenever history changes other than by growing at its end. `settings` are those of
-- the last learner to record here, as JSON.
CREATE TABLE history (epoch INTEGER NOT NULL, settings TEXT);
INSERT INTO history VALUES (0, NULL);

-- `seq` is the order of arrival, by which processes follow each other. Cases are learned in order
-- of `rank`: their time, on a clock that is kept from running backward.
CREATE TABLE cases (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id BLOB NOT NULL UNIQUE,
    at INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    writer INTEGER NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX cases_in_order ON cases (rank);

-- The learner that stands for compacted cases, and their ids, so that none is counted twice.
CREATE TABLE summary (format INTEGER NOT NULL, body BLOB NOT NULL);
CREATE TABLE summarised (id BLOB PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;

-- Learners as they stood after case `seq`. They only save time, and can all be rebuilt.
CREATE TABLE snapshots (settings TEXT NOT NULL UNIQUE, seq INTEGER NOT NULL, body BLOB NOT NULL);

-- A removed record stays, without a value, so that a merge does not bring it back.
CREATE TABLE records (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT NOT NULL,
    key TEXT NOT NULL,
    version INTEGER NOT NULL,
    value TEXT,
    UNIQUE (collection, key)
);
