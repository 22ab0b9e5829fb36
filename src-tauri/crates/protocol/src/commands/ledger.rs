//! The `_polis/` folder, which shows the journal to people and other tools.

commands! {
    LedgerCall {}
}
