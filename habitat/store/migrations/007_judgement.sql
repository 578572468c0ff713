-- Work that an agent put before a gate. It is open while it is being checked.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, wake INTEGER, tool TEXT NOT NULL, judge TEXT NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER, outcome TEXT
) STRICT;
CREATE INDEX submissions_referred ON submissions (agent, sources) WHERE outcome = 'referred';

-- What was said of a submission: a self-check, a prediction or the judge's verdict.
-- `figure` is a prediction's confidence in percent, or a grader's score out of ten.
CREATE TABLE opinions (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, submission INTEGER NOT NULL REFERENCES submissions, kind TEXT NOT NULL,
    passes INTEGER NOT NULL, figure INTEGER,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX opinions_by_agent ON opinions (agent, kind, id);
CREATE INDEX opinions_by_submission ON opinions (submission);

-- The forward model: how a judge treats work that shows all of `cues`, a JSON list.
CREATE TABLE hunches (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, judge TEXT NOT NULL, cues TEXT NOT NULL, passes INTEGER NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER, outcome TEXT
) STRICT;
CREATE INDEX hunches_open ON hunches (agent, judge, id) WHERE ended IS NULL;

-- Each time that a verdict bore a hunch out, or did not.
CREATE TABLE hunch_trials (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, hunch INTEGER NOT NULL REFERENCES hunches,
    verdict INTEGER NOT NULL REFERENCES opinions, borne_out INTEGER NOT NULL
) STRICT;
CREATE INDEX hunch_trials_by_hunch ON hunch_trials (hunch, id);

-- Paid calls made for a copy of an agent. Like `runs`, they are no part of the history, but they
-- count toward the caps. `micro_usd` is a call's worst case until its bill is known.
CREATE TABLE side_calls (
    id INTEGER PRIMARY KEY, day TEXT NOT NULL, agent TEXT NOT NULL, process TEXT NOT NULL,
    model TEXT NOT NULL, micro_usd INTEGER NOT NULL
) STRICT;
