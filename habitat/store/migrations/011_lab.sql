-- What a replay cannot work out from the history, of which this is no part: see
-- habitat/store/replay_log.py. `after` is the last transaction that had run, and `value` is JSON.
CREATE TABLE circumstances (
    id INTEGER PRIMARY KEY, after INTEGER NOT NULL, time INTEGER NOT NULL,
    subject TEXT NOT NULL, value TEXT NOT NULL
) STRICT;
