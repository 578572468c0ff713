-- Rows are added, never overwritten. `txn` numbers the transaction that added a row, and `ended`
-- the one that closed it, which may also fill in its outcome. So the home as it was at transaction
-- N is the rows with txn <= N, of which those with ended > N were still open.
-- Times are microseconds since 1970 UTC. `sources` is a JSON list of ids; see habitat/sources.py.

-- When each transaction ran.
CREATE TABLE moments (txn INTEGER PRIMARY KEY, time INTEGER NOT NULL) STRICT;

CREATE TABLE state (
    owner TEXT NOT NULL, key TEXT NOT NULL, txn INTEGER NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (owner, key, txn)
) STRICT, WITHOUT ROWID;

-- All that comes from outside. A second process may append here, and nowhere else; so `txn` and
-- `time` tell when the row was applied, and are null until then.
CREATE TABLE inputs (
    id INTEGER PRIMARY KEY, received INTEGER NOT NULL, kind TEXT NOT NULL, payload TEXT NOT NULL,
    txn INTEGER, time INTEGER, refused INTEGER, outcome TEXT
) STRICT;
CREATE INDEX inputs_waiting ON inputs (id) WHERE txn IS NULL;

CREATE TABLE events (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT, kind TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;

-- Every version of every readable file. An empty `agent` is the society; a null `text`, deleted.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, path TEXT NOT NULL, version INTEGER NOT NULL,
    text TEXT, origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (agent, path, version)
) STRICT;

CREATE TABLE journal (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, number INTEGER NOT NULL, trigger TEXT NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    digest BLOB NOT NULL, link BLOB NOT NULL,
    UNIQUE (agent, number)
) STRICT;
CREATE INDEX journal_by_agent ON journal (agent, id);

-- Two postings to a movement, which sum to zero. Accounts that are not agents begin with '@'.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    movement INTEGER NOT NULL, account TEXT NOT NULL, kind TEXT NOT NULL,
    micro_usd INTEGER NOT NULL, balance INTEGER NOT NULL, memo TEXT NOT NULL,
    CHECK (balance >= 0 OR account LIKE '@%')
) STRICT;
CREATE INDEX ledger_by_account ON ledger (account, id);

-- An open call is a reservation.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, process TEXT NOT NULL, wake INTEGER, model TEXT NOT NULL,
    paid INTEGER NOT NULL, day TEXT, reserved INTEGER NOT NULL,
    ended INTEGER, outcome TEXT, detail TEXT, micro_usd INTEGER, agent_micro_usd INTEGER,
    saved_micro_usd INTEGER, input_tokens INTEGER, cached_tokens INTEGER, output_tokens INTEGER
) STRICT;
CREATE INDEX calls_open ON calls (agent) WHERE ended IS NULL;

CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY REFERENCES calls, txn INTEGER NOT NULL, request TEXT NOT NULL, reply TEXT
) STRICT;

-- Text that many requests share. Only what is stable is found again after a restart, by `digest`.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, digest BLOB, text TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX parts_by_digest ON parts (digest) WHERE digest IS NOT NULL;

CREATE TABLE wakes (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, trigger TEXT NOT NULL,
    ended INTEGER, outcome TEXT, micro_usd INTEGER
) STRICT;
CREATE INDEX wakes_open ON wakes (agent) WHERE ended IS NULL;

-- Tool calls. An open one is the intent of an immediate tool.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, wake INTEGER NOT NULL, call INTEGER NOT NULL,
    tool TEXT NOT NULL, arguments TEXT NOT NULL,
    ended INTEGER, outcome TEXT, result TEXT, origin TEXT
) STRICT;
CREATE INDEX actions_by_agent ON actions (agent, id);
CREATE INDEX actions_open ON actions (agent) WHERE ended IS NULL;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    origin TEXT NOT NULL, recipient TEXT NOT NULL, text TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_recipient ON messages (recipient, id);

-- What waits for an agent's attention. It ends with the first whole wake that was shown it.
CREATE TABLE percepts (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, kind TEXT NOT NULL, urgent INTEGER NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER
) STRICT;
CREATE INDEX percepts_waiting ON percepts (agent, kind, id) WHERE ended IS NULL;

CREATE TABLE goals (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, title TEXT NOT NULL, progress TEXT NOT NULL, status TEXT NOT NULL,
    origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER
) STRICT;
CREATE INDEX goals_open ON goals (agent, id) WHERE ended IS NULL;

CREATE TABLE dreams (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, night TEXT NOT NULL, late INTEGER NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (agent, night)
) STRICT;

CREATE TABLE dream_lines (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    dream INTEGER NOT NULL REFERENCES dreams, part TEXT NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX dream_lines_by_dream ON dream_lines (dream);

CREATE TABLE pulses (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, actor TEXT NOT NULL, text TEXT NOT NULL
) STRICT;

-- The last two tables describe this folder and its daemons. They are no part of the history.

-- What each readable file held when we last wrote or read it, and what we are about to write.
CREATE TABLE copies (
    path TEXT PRIMARY KEY, through INTEGER NOT NULL, mark TEXT, next_mark TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY, started INTEGER NOT NULL, until INTEGER,
    stopped INTEGER, reached INTEGER, reason TEXT
) STRICT;
