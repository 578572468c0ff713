-- An entry's `sources` are under its hash, and name rows of the home in which it was written. For
-- an entry that came in a pod, this holds the same sources as they are known here.
ALTER TABLE journal ADD COLUMN local_sources TEXT;

-- `origin` has put its name to the journal of `subject`, as far as an entry. Either may be across a
-- bridge. `chosen` is whether the signer did so with a tool, and not by routine.
CREATE TABLE vouches (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    subject TEXT NOT NULL, number INTEGER NOT NULL, chosen INTEGER NOT NULL,
    origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX vouches_by_subject ON vouches (subject, origin, number);

-- The journals of agents across a bridge. `origin` is the author, and `written` its own time.
-- `unbroken` is whether the hash chain has held from the first entry to this one.
CREATE TABLE far_entries (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    number INTEGER NOT NULL, written INTEGER NOT NULL, link BLOB NOT NULL, unbroken INTEGER NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (origin, number)
) STRICT;

-- A stranger whose words an agent had read in an earlier home. What rested on them there cites this.
CREATE TABLE hearsay (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;

-- The bridge's outbox.
CREATE INDEX messages_across ON messages (time, id) WHERE recipient GLOB 'bridge:*';

-- The last three tables are no part of the history.

-- Keys are random, so what they sign stays out of a history that must be repeatable. `peer` is the
-- daemon that is to fetch the signature, if its subject lives there.
CREATE TABLE signatures (
    id INTEGER PRIMARY KEY, signed INTEGER NOT NULL, subject_key TEXT NOT NULL,
    signer_key TEXT NOT NULL, peer TEXT, statement TEXT NOT NULL, signature TEXT NOT NULL UNIQUE
) STRICT;
CREATE INDEX signatures_by_subject ON signatures (subject_key, signer_key);
CREATE INDEX signatures_across ON signatures (peer, signed, id) WHERE peer IS NOT NULL;

-- When each peer was last heard, what is wrong if anything, and the last note that it has taken.
CREATE TABLE bridge_peers (
    peer TEXT PRIMARY KEY, heard INTEGER, problem TEXT,
    taken_time INTEGER NOT NULL DEFAULT 0, taken_id INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

-- The pods that this home keeps for its peers. The pods themselves are files under keys/.
CREATE TABLE deposits (
    name TEXT PRIMARY KEY, peer TEXT NOT NULL, terms TEXT NOT NULL,
    entries INTEGER NOT NULL, received INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
