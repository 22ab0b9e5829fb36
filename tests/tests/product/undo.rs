//! Checkpoints, and undoing what a turn changed.
