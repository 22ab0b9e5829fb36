//! The one writer of a home folder: bus, mailboxes and turns.
