//! What a turn changed in a mount.
