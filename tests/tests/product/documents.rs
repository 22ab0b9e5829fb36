//! Reading, searching, citing and saving documents.
