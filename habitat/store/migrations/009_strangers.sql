-- A wake, or a support process's call, that read distrusted text. `origin` is the stranger that it
-- leads back to. For the kinds, see habitat/records/distrust.py. `text` is the start of what was news.
CREATE TABLE exposures (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, wake INTEGER, call INTEGER, kind TEXT NOT NULL,
    origin TEXT NOT NULL, text TEXT
) STRICT;
CREATE INDEX exposures_by_wake ON exposures (wake) WHERE wake IS NOT NULL;
CREATE INDEX exposures_by_call ON exposures (call) WHERE call IS NOT NULL;
CREATE INDEX exposures_with_text ON exposures (id) WHERE text IS NOT NULL;

-- Whom an agent has met. A null `level` is the default of the channel where they first did.
CREATE TABLE contacts (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, contact TEXT NOT NULL, channel TEXT NOT NULL, level TEXT,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER
) STRICT;
CREATE INDEX contacts_held ON contacts (agent, contact) WHERE ended IS NULL;

CREATE TABLE warnings (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    contact TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (contact, origin)
) STRICT;

-- What came from a feed or a webhook. `key` recognises what comes a second time.
CREATE TABLE items (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    key TEXT NOT NULL, link TEXT NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (origin, key)
) STRICT;
CREATE INDEX items_by_origin ON items (origin, id);

-- Each version of what an agent has published. One that ends with no successor was withdrawn.
CREATE TABLE works (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, slug TEXT NOT NULL, kind TEXT NOT NULL, title TEXT NOT NULL,
    published INTEGER NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER
) STRICT;
CREATE INDEX works_standing ON works (agent, slug) WHERE ended IS NULL;

-- What a sender has said of a payment, which `key` names. `amount` is in millionths of `currency`.
-- `micro_usd` is what the row booked, and `problem` why it booked nothing.
CREATE TABLE payments (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    sender TEXT NOT NULL, key TEXT NOT NULL, kind TEXT NOT NULL, refund TEXT NOT NULL,
    agent TEXT, currency TEXT NOT NULL, amount INTEGER NOT NULL,
    micro_usd INTEGER NOT NULL, problem TEXT,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX payments_by_key ON payments (sender, key);
CREATE UNIQUE INDEX payments_once ON payments (sender, key) WHERE kind = 'sale' AND problem IS NULL;

-- Few of a ledger's rows are these, and every wake asks for the last week's.
CREATE INDEX ledger_dealings ON ledger (account, time) WHERE kind IN ('earning', 'fee');

-- While one is open, its reward is in the ledger's account @escrow. `origin` posted it.
CREATE TABLE bounties (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    micro_usd INTEGER NOT NULL, expires INTEGER NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER, outcome TEXT, winner TEXT
) STRICT;
CREATE INDEX bounties_open ON bounties (id) WHERE ended IS NULL;

CREATE TABLE claims (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    bounty INTEGER NOT NULL REFERENCES bounties,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER, outcome TEXT
) STRICT;
CREATE INDEX claims_open ON claims (bounty, id) WHERE ended IS NULL;

-- No part of the history: what the next request for each feed is to say, and when it is due.
CREATE TABLE feed_marks (
    feed TEXT PRIMARY KEY, address TEXT NOT NULL, asked INTEGER NOT NULL,
    failures INTEGER NOT NULL, etag TEXT, modified TEXT
) STRICT, WITHOUT ROWID;
