-- The memory graph. A memory's text never changes; what is thought of it is in `standings`.

-- `time` is when it was stored, and `happened` when its content took place, if that is known.
-- `follows` is the turn before it in a conversation. `file` is set on what was imported, whose
-- `sources` are then ids in that file. `digest` recognises what is offered a second time.
-- `terms` counts the text's keywords; for `traits`, see habitat/memory/traits.py.
CREATE TABLE memories (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, speaker TEXT NOT NULL,
    happened INTEGER, evidence TEXT, follows INTEGER, file TEXT,
    origin TEXT NOT NULL, sources TEXT NOT NULL, digest BLOB NOT NULL,
    terms INTEGER NOT NULL, traits INTEGER NOT NULL
) STRICT;
CREATE INDEX memories_by_agent ON memories (agent, id);
CREATE INDEX memories_lived ON memories (agent, id) WHERE kind = 'entry' AND file IS NULL;
CREATE INDEX memories_distilled ON memories (agent, id) WHERE kind != 'entry';
CREATE UNIQUE INDEX memories_by_digest ON memories (agent, digest);

-- Each row holds from its own time until the next row for the same memory, which ends it.
-- `status` is null on what is no belief. `shelved` says why a memory is out of recall.
CREATE TABLE standings (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, memory INTEGER NOT NULL, status TEXT, evidence TEXT,
    shelved TEXT, successor INTEGER, reason TEXT NOT NULL,
    origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER
) STRICT;
CREATE INDEX standings_by_agent ON standings (agent, id);
CREATE INDEX standings_by_memory ON standings (memory);
CREATE INDEX standings_by_successor ON standings (successor) WHERE successor IS NOT NULL;

-- A new weight is a new row, which ends the old one.
CREATE TABLE links (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, tail INTEGER NOT NULL, head INTEGER NOT NULL,
    kind TEXT NOT NULL, weight REAL NOT NULL CHECK (weight BETWEEN 0 AND 1),
    origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER
) STRICT;
-- `ended` is in these two so that a walk need not visit the table.
CREATE INDEX links_by_tail ON links (tail, weight, head, ended) WHERE ended IS NULL;
CREATE INDEX links_by_head ON links (head, weight, tail, ended) WHERE ended IS NULL;
CREATE INDEX links_by_kind ON links (agent, kind, id) WHERE ended IS NULL;

-- Derived from `memories`, and no part of the history: habitat/memory/keywords.py can rebuild it.
CREATE VIRTUAL TABLE memory_words USING fts5 (
    terms, content = '', columnsize = 0, detail = none, tokenize = ascii
);
