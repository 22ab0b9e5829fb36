//! What turns changed in mounts, and undoing it.

use crate::change;

commands! {
    ChangesCall {
        /// List the turns that changed files, newest first.
        ChangesList "changes.list" (change::ListChanges) -> Vec<change::Change>, Owner (repeatable);
        /// List the files that a turn added, changed or removed.
        ChangesShow "changes.show" (change::ShowChange) -> change::ChangedFiles, Owner (repeatable);
        /// Show how a turn changed one file: by line, paragraph, page, slide or cell.
        ChangesDiff "changes.diff" (change::DiffFile) -> change::FileDiff, Owner (repeatable);
        /// Put files back as they were before a turn. A later edit is never lost.
        ChangesUndo "changes.undo" (change::UndoChange) -> change::UndoReport, Owner (repeatable);
        /// Say how far a checkpoint would cover each of an agent's write mounts.
        ChangesProtection "changes.protection" (change::WhoseProtection) -> Vec<change::Protection>, Owner (repeatable);
    }
}
