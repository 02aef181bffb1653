"""The save file's tables. Its format version is the number of migrations applied."""

import sqlite3

APPLICATION_ID = 0x4F565352  # "OVSR"

# Add to the end. Never edit one that has been released.
MIGRATIONS = (
    """
    CREATE TABLE header (summary TEXT NOT NULL, dictionary BLOB NOT NULL, body BLOB NOT NULL);
    CREATE TABLE entity (
        key TEXT NOT NULL UNIQUE,
        value BLOB NOT NULL,  -- packed JSON
        met INTEGER  -- for someone met or dead, the entry that last changed them
    );
    CREATE INDEX acquaintances ON entity (met) WHERE met;
    CREATE TABLE log (
        number INTEGER PRIMARY KEY,
        turn INTEGER NOT NULL,
        standing INTEGER NOT NULL,  -- 0 once undone
        changed INTEGER NOT NULL,
        notable INTEGER NOT NULL,
        ended TEXT,
        body BLOB NOT NULL  -- packed: the entry, a newline, and each changed field's old value
    );
    CREATE INDEX turns ON log (number) WHERE standing AND changed;
    CREATE INDEX highlights ON log (number) WHERE standing AND notable;
    CREATE VIRTUAL TABLE memory USING fts5 (text, fact UNINDEXED, tokenize = 'porter unicode61');
    """,
)


def migrate(db: sqlite3.Connection) -> None:
    """Bring a save up to date. Each step is applied whole or not at all."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        stamp = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
        db.executescript(f"BEGIN IMMEDIATE; {script} {stamp} COMMIT;")
