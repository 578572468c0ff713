-- What an agent learns from what it does, and what its support processes tell it.

CREATE TABLE lessons (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, text TEXT NOT NULL, digest BLOB NOT NULL,
    origin TEXT NOT NULL, sources TEXT NOT NULL,
    UNIQUE (agent, digest)
) STRICT;

-- An act and its outcome. `appraisal` is a JSON object of sentences, by dimension.
-- No two episodes of one lesson rest on the same wake.
CREATE TABLE episodes (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, act TEXT NOT NULL, outcome TEXT NOT NULL, appraisal TEXT NOT NULL,
    lesson INTEGER REFERENCES lessons, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX episodes_by_agent ON episodes (agent, id);
CREATE INDEX episodes_by_lesson ON episodes (lesson) WHERE lesson IS NOT NULL;

-- Derived from the versions of POLICY.md: each rule, for as long as the file holds it.
CREATE TABLE policy_rules (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL,
    ended INTEGER
) STRICT;
CREATE INDEX policy_rules_held ON policy_rules (agent, id) WHERE ended IS NULL;

-- An episode followed, broke or contradicted a rule.
CREATE TABLE rule_marks (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    rule INTEGER NOT NULL REFERENCES policy_rules, episode INTEGER NOT NULL REFERENCES episodes,
    mark TEXT NOT NULL
) STRICT;
CREATE INDEX rule_marks_by_rule ON rule_marks (rule, time);

-- A change to the self, open until the agent has seen it. `old` is a JSON list of what goes.
-- `subject` is the lesson, rule or file that it is about.
CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, file TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL,
    old TEXT NOT NULL, new TEXT NOT NULL, reason TEXT NOT NULL,
    origin TEXT NOT NULL, sources TEXT NOT NULL, ended INTEGER, outcome TEXT, wake INTEGER
) STRICT;
CREATE INDEX suggestions_open ON suggestions (agent, id) WHERE ended IS NULL;
CREATE INDEX suggestions_by_subject ON suggestions (agent, subject, id);

-- What the critic, metacognition or affordance told an agent.
CREATE TABLE remarks (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL,
    agent TEXT NOT NULL, process TEXT NOT NULL, subject TEXT NOT NULL,
    text TEXT NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;

-- The homeostat's readings, from 0 (wanting) to 100 (sated).
CREATE TABLE drives (
    id INTEGER PRIMARY KEY, txn INTEGER NOT NULL, time INTEGER NOT NULL, agent TEXT NOT NULL,
    energy INTEGER NOT NULL, novelty INTEGER NOT NULL, company INTEGER NOT NULL,
    coherence INTEGER NOT NULL, origin TEXT NOT NULL, sources TEXT NOT NULL
) STRICT;
CREATE INDEX drives_by_agent ON drives (agent, id);

CREATE INDEX wakes_lost ON wakes (agent, time) WHERE outcome != 'ok';
