-- The end of each journal, so that a cut tail shows. Deliveries up to it have been made.
CREATE TABLE heads (journal TEXT PRIMARY KEY, seq INTEGER NOT NULL, hash TEXT NOT NULL) STRICT;

-- An envelope with no outcome is still in its mailbox.
CREATE TABLE envelopes (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    agent TEXT NOT NULL,
    mail TEXT NOT NULL,
    outcome TEXT
) STRICT;
CREATE INDEX unfinished ON envelopes (place) WHERE outcome IS NULL;
CREATE INDEX by_agent ON envelopes (agent, place);

-- Those with the owner or the chair. A committee's and a task's are not listed.
CREATE TABLE conversations (
    agent TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (agent, id)
) STRICT;

CREATE TABLE entries (
    agent TEXT NOT NULL,
    conversation TEXT NOT NULL,
    id INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (agent, conversation, id)
) STRICT;

-- The runtime's own name for a conversation, with which it resumes.
CREATE TABLE bookmarks (
    agent TEXT NOT NULL,
    conversation TEXT NOT NULL,
    bookmark TEXT NOT NULL,
    PRIMARY KEY (agent, conversation)
) STRICT;

CREATE TABLE seals (
    committee TEXT NOT NULL,
    member TEXT NOT NULL,
    sealed TEXT NOT NULL,
    PRIMARY KEY (committee, member)
) STRICT;

CREATE TABLE replies (
    request TEXT PRIMARY KEY,
    reply TEXT NOT NULL,
    at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

CREATE TABLE tokens (agent TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE) STRICT;

-- A figure is null until the runtime reports it.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL,
    agent TEXT NOT NULL,
    committee TEXT,
    tokens INTEGER,
    cached INTEGER,
    cost REAL
) STRICT;
CREATE INDEX by_day ON turns (day);

CREATE TABLE brake (brake TEXT NOT NULL) STRICT;
INSERT INTO brake VALUES ('{}');

CREATE TABLE salt (salt TEXT NOT NULL) STRICT;
INSERT INTO salt VALUES (hex(randomblob(16)));

PRAGMA user_version = 1;
