//! The owner's view of the city's folders, and of the documents in them.

use crate::{Nothing, files, view};

commands! {
    FilesCall {
        /// List the folders that agents were given, and who can read or change each.
        FilesFolders "files.folders" (Nothing) -> Vec<files::CityFolder>, Owner (repeatable);
        /// List what is in one folder.
        FilesList "files.list" (files::ListFolder) -> files::FolderListing, Owner (repeatable);
        /// List what could not be read in a folder, and why.
        FilesUnread "files.unread" (files::ListUnread) -> files::UnreadFiles, Owner (repeatable);
        /// Find files by name and by content, in all of the city's folders.
        FilesSearch "files.search" (files::SearchFiles) -> files::FoundFiles, Owner (repeatable);
        /// Find the turn that made a change.
        FilesTurn "files.turn" (files::FindTurn) -> files::ChangeTurn, Owner (repeatable);
        /// Show a page of a document as it looks, with a cited place marked.
        FilesView "files.view" (view::ViewDocument) -> view::View, Owner (repeatable);
        /// Find where a quotation stands on the page that `files.view` shows. A scan takes seconds.
        FilesBoxes "files.boxes" (view::ViewDocument) -> view::Boxes, Owner (repeatable);
    }
}
