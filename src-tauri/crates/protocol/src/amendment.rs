//! The constitution, and changes to it.
