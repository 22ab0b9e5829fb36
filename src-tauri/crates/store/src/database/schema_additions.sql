-- Earlier releases lack these tables and pass over them, so the format is still 1.

-- The start of each event's hash, which tells an older copy of a journal from a rewritten one.
CREATE TABLE hashes (
    seq INTEGER NOT NULL,
    journal TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (journal, seq)
) STRICT;

-- How many synced transactions there have been, which tells an older copy of this file.
CREATE TABLE age (age INTEGER NOT NULL) STRICT;
INSERT INTO age VALUES (0);

-- What the core keeps beside a conversation, and erases with it.
CREATE TABLE annexes (
    kind TEXT NOT NULL,
    agent TEXT NOT NULL,
    conversation TEXT NOT NULL,
    id INTEGER NOT NULL,
    annex TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) STRICT;
CREATE INDEX by_conversation ON annexes (conversation, kind, id);
