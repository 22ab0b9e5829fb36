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
        /// Take back what an agent did in a turn. A later edit is never lost.
        ChangesUndo "changes.undo" (change::UndoChange) -> change::UndoReport, Owner (repeatable);
        /// Put back what an undo took away.
        ChangesRedo "changes.redo" (change::UndoChange) -> change::UndoReport, Owner (repeatable);
        /// Let agents change the files in a folder of which no copy can be kept, or stop them again.
        ChangesAgree "changes.agree" (change::AgreeToLoss) -> crate::Nothing, Owner (repeatable);
        /// Say how far a checkpoint would cover each of an agent's write mounts.
        ChangesProtection "changes.protection" (change::WhoseProtection) -> Vec<change::Protection>, Owner (repeatable);
    }
}
