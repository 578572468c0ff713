-- A message in a channel has a `channel`, and its `recipient` is the place: `commons/lobby`.
-- `party` is the one agent who may read a direct message. `chain` counts the messages of agents
-- and bots that led up to this one, itself included. `key` and `said` are the platform's id and time.
ALTER TABLE messages ADD COLUMN channel TEXT;
ALTER TABLE messages ADD COLUMN room TEXT;
ALTER TABLE messages ADD COLUMN thread TEXT;
ALTER TABLE messages ADD COLUMN title TEXT;
ALTER TABLE messages ADD COLUMN party TEXT;
ALTER TABLE messages ADD COLUMN name TEXT;
ALTER TABLE messages ADD COLUMN reply_to INTEGER;
ALTER TABLE messages ADD COLUMN mentions TEXT;
ALTER TABLE messages ADD COLUMN chain INTEGER;
ALTER TABLE messages ADD COLUMN key TEXT;
ALTER TABLE messages ADD COLUMN said INTEGER;
CREATE UNIQUE INDEX messages_by_key ON messages (channel, key) WHERE key IS NOT NULL;
CREATE INDEX messages_by_speaker ON messages (origin, id) WHERE channel IS NOT NULL;
CREATE INDEX messages_by_thread ON messages (thread, id) WHERE thread IS NOT NULL;

-- What came of sending a post: a row for each part, with the platform's id, or one with a failure.
CREATE TABLE channel_receipts (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages, channel TEXT NOT NULL, key TEXT, failure TEXT
) STRICT;
CREATE INDEX channel_receipts_by_key ON channel_receipts (channel, key);
CREATE INDEX channel_receipts_by_message ON channel_receipts (message);

-- The last two tables describe this folder's connections. They are no part of the history.

-- What is to be sent. `post` is a world.channels.protocol.Outgoing, and is dropped once it has gone.
CREATE TABLE channel_outbox (
    id INTEGER PRIMARY KEY, channel TEXT NOT NULL, key TEXT NOT NULL, message INTEGER,
    staged INTEGER NOT NULL, tried INTEGER, post TEXT,
    UNIQUE (channel, key)
) STRICT;
CREATE INDEX channel_outbox_waiting ON channel_outbox (channel, id) WHERE post IS NOT NULL;

-- How far each room has been read, when each bot logged in, and the like.
CREATE TABLE channel_marks (
    channel TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (channel, name)
) STRICT, WITHOUT ROWID;
