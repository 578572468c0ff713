-- Neither table is part of the history.

-- When the machine started, by the home's steady time: see habitat/store/timekeeping.py.
CREATE TABLE boots (id TEXT PRIMARY KEY, booted INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Checksums of the history: see habitat/store/seals.py.
CREATE TABLE seals (
    part TEXT NOT NULL, stretch INTEGER NOT NULL, total INTEGER NOT NULL,
    PRIMARY KEY (stretch, part)
) STRICT, WITHOUT ROWID;
