-- Neither table is part of the history: see habitat/store/installing.py.

-- Each TableSpec as JSON, so that the home can be read without the feature that declared it.
CREATE TABLE table_specs (
    name TEXT PRIMARY KEY, feature TEXT NOT NULL, spec TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- How many of each feature's own migrations this home has had.
CREATE TABLE feature_versions (
    feature TEXT PRIMARY KEY, version INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
