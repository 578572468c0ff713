-- `world` names one world: `island`, or `island/Eko` for an agent's own copy. `at` is when a thing
-- happened there, which may be a little before the transaction that recorded it.

-- A snapshot is the latest value of each key. A null value is a part that is no more.
CREATE TABLE world_parts (
    world TEXT NOT NULL, key TEXT NOT NULL, txn INTEGER NOT NULL, value TEXT,
    PRIMARY KEY (world, key, txn)
) STRICT, WITHOUT ROWID;

CREATE TABLE world_inputs (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    world TEXT NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL, player TEXT, data TEXT
) STRICT;

CREATE TABLE world_events (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    world TEXT NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL, player TEXT,
    text TEXT NOT NULL, noticed INTEGER NOT NULL
) STRICT;
CREATE INDEX world_events_noticed ON world_events (world, id) WHERE noticed;

-- Motion, a second at a time: see world/reels.py.
CREATE TABLE world_reels (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    world TEXT NOT NULL, at INTEGER NOT NULL, until INTEGER NOT NULL, data BLOB NOT NULL
) STRICT;
CREATE INDEX world_reels_by_time ON world_reels (world, at);

-- The conversation of each stretch of play, so that it outlasts a restart.
CREATE TABLE play_steps (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, stretch INTEGER NOT NULL, content TEXT NOT NULL
) STRICT;
CREATE INDEX play_steps_by_stretch ON play_steps (agent, stretch, id);
