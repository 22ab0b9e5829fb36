//! The `_polis/` folder, which shows the journal to people and other tools.

use crate::{
    Nothing,
    ledger::{self, FilePlan, LedgerReport},
};

commands! {
    LedgerCall {
        /// Say where the ledger is, what it holds, and what is wrong with its files.
        LedgerStatus "ledger.status" (Nothing) -> ledger::LedgerStatus, Anyone (repeatable);
        /// Take in edits to the ledger's files, and return once they show all of the journal.
        LedgerSync "ledger.sync" (ledger::SyncLedger) -> Nothing, Anyone (repeatable);
        /// Read the chronicle, newest first.
        LedgerChronicle "ledger.chronicle" (ledger::ReadChronicle) -> ledger::Chronicle, Anyone (repeatable);
        /// Give all that the ledger holds, in the shape of the Polis tool's `polis://state`.
        LedgerState "ledger.state" (Nothing) -> serde_json::Value, Anyone (repeatable);
        /// Write a page of what the city did and learnt.
        LedgerReplay "ledger.report" (ledger::MakeReport) -> LedgerReport, Anyone (repeatable);
        /// Plan, apply or roll back the change of an older ledger to schema 2.
        LedgerMigrate "ledger.migrate" (ledger::MigrateLedger) -> Vec<FilePlan>, Owner;
        /// Accept cards as they now are, and stamp them with their content hashes.
        LedgerStamp "ledger.stamp" (ledger::StampCards) -> Nothing, Owner;
    }
}
