//! Findings and notes that one agent passes to another.

commands! {
    HandoffsCall {}
}
