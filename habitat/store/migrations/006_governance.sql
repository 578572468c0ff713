-- What waits for a decision: an act, an edit of a self, a request, or a change of doctrine.
-- `basis` says what it was asked against, so that a yes cannot come to mean something else.
CREATE TABLE petitions (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, text TEXT NOT NULL,
    reason TEXT NOT NULL, basis TEXT NOT NULL, call INTEGER, expires INTEGER NOT NULL,
    origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER, outcome TEXT, answer TEXT, decided_by TEXT
) STRICT;
CREATE INDEX petitions_waiting ON petitions (agent, id) WHERE ended IS NULL;
CREATE INDEX petitions_by_end ON petitions (agent, kind, ended);

-- A yes that is still in force: for the petition's one act, or standing, for all of its subject.
CREATE TABLE permits (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, petition INTEGER NOT NULL REFERENCES petitions,
    subject TEXT NOT NULL, standing INTEGER NOT NULL,
    ended INTEGER, outcome TEXT
) STRICT;
CREATE INDEX permits_in_force ON permits (agent, id) WHERE ended IS NULL;

CREATE TABLE votes (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    petition INTEGER NOT NULL REFERENCES petitions, yes INTEGER NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (petition, origin)
) STRICT;

CREATE TABLE wishes (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER, outcome TEXT
) STRICT;
CREATE INDEX wishes_open ON wishes (agent, id) WHERE ended IS NULL;

-- One try at a wish. `text` is the skill and its tests, as JSON. An open one is not tested yet.
CREATE TABLE builds (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    wish INTEGER NOT NULL REFERENCES wishes, name TEXT NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER, outcome TEXT, report TEXT
) STRICT;
CREATE INDEX builds_by_wish ON builds (wish, id);
