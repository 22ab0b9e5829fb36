//! Making or finding the city that keeps a repository's ledger.

use crate::{
    city::City,
    ledger::{InitLedger, LedgerPlace, LedgerPlan},
};

commands! {
    LedgersCall {
        /// Make or adopt the `_polis` of a folder, as a city's ledger.
        LedgerInit "ledger.init" (InitLedger) -> LedgerPlan, Owner;
        /// Find the city that keeps the ledger in a folder.
        LedgerFind "ledger.find" (LedgerPlace) -> Option<City>, Owner (repeatable);
    }
}
