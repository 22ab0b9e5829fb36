CREATE TABLE files (
    -- Never used again, so that what a search has learnt of one id stays true or finds nothing.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL, -- waiting, read, unread, online, or scan while no word of it is known
    stamp BLOB,
    -- Why it is unread.
    note TEXT NOT NULL DEFAULT '',
    content BLOB,
    scans_done INTEGER NOT NULL DEFAULT 0,
    scans_left INTEGER NOT NULL DEFAULT 0,
    -- Null if it has no text, and never will.
    embedded INTEGER,
    -- The number of terms in each chunk.
    lengths BLOB,
    -- All that was read of it but the passages.
    rest BLOB
);
CREATE INDEX files_not_read ON files (state, path) WHERE state != 'read';
CREATE INDEX files_to_recognise ON files (scans_left, path) WHERE scans_left > 0;
CREATE INDEX files_to_embed ON files (length(lengths), scans_left, path) WHERE embedded = 0;

CREATE TABLE chunks (
    -- The file's id, and then 20 bits for the chunk's number in it.
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    passages BLOB NOT NULL
);
CREATE INDEX chunks_of_file ON chunks (file);

-- A workbook as it reads with its formulas, once somebody has asked for those.
CREATE TABLE formulas (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    document BLOB NOT NULL
);

-- It is given terms that are already folded, so its tokenizer only splits at spaces.
CREATE VIRTUAL TABLE words USING fts5 (
    folded, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '.'"
);
CREATE VIRTUAL TABLE occurrences USING fts5vocab (words, instance);
CREATE TABLE vocabulary (word TEXT PRIMARY KEY) WITHOUT ROWID;

-- Where each piece of a chunk is, and the key of its vector in the cache.
CREATE TABLE pieces (chunk INTEGER PRIMARY KEY, pieces BLOB NOT NULL);
-- For each piece of a file, its chunk's number and one bit of each number in its vector.
CREATE TABLE signs (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    signs BLOB NOT NULL
);
-- The model and the cache that those two tables speak of.
CREATE TABLE vectors_from (name TEXT NOT NULL);

CREATE TRIGGER forget_chunk AFTER DELETE ON chunks BEGIN
    DELETE FROM words WHERE rowid = old.id;
    DELETE FROM pieces WHERE chunk = old.id;
END;
