CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL, -- waiting, read, unread or online
    stamp BLOB,
    -- For one that is unread, the reason. For one that is read, its gaps, a line each.
    note TEXT NOT NULL DEFAULT ''
);
CREATE INDEX files_not_read ON files (state, path) WHERE state != 'read';

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    passages BLOB NOT NULL
);
CREATE INDEX chunks_of_file ON chunks (file);

-- It is given words that are already folded, so its tokenizer only splits at spaces.
CREATE VIRTUAL TABLE words USING fts5 (
    folded, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '.'"
);
CREATE TRIGGER forget_words AFTER DELETE ON chunks BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;
