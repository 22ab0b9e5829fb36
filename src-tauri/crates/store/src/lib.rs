//! A city's files, journals and private database.
