//! What turns changed in mounts, and undoing it.

commands! {
    ChangesCall {
    }
}
