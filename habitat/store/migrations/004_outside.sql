-- The transcript of each outside mind. See habitat/records/outside.py for the kinds.
CREATE TABLE outside (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, wake INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
    origin TEXT NOT NULL
) STRICT;
CREATE INDEX outside_requests ON outside (agent, time) WHERE kind = 'request';
