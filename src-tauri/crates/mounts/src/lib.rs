//! Confined access to the folders that agents can write.
