//! Making or finding the city that keeps a repository's ledger.

commands! {
    LedgersCall {}
}
