//! Where a task makes its changes, and what becomes of them.

commands! {
    WorktreesCall {}
}
