//! Who is working on which files.
