-- Neither table is part of the history: see habitat/store/installing.py.

-- Each TableSpec as JSON, so that the home can be read without the feature that declared it.
CREATE TABLE table_specs (
    name TEXT PRIMARY KEY, feature TEXT NOT NULL, spec TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- How many of each feature's own migrations this home has had.
CREATE TABLE feature_versions (
    feature TEXT PRIMARY KEY, version INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- For conversations: what someone has sent lately, the notes between two, and a post's replies.
CREATE INDEX messages_by_sender ON messages (origin, time);
CREATE INDEX messages_between ON messages (origin, recipient, id) WHERE channel IS NULL;
CREATE INDEX messages_by_parent ON messages (reply_to) WHERE reply_to IS NOT NULL;

-- For searching journals, the newest first or by date.
CREATE INDEX journal_by_time ON journal (time);
