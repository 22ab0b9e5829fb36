//! Reading, searching and writing the documents in mounts.

use crate::{Nothing, document, table};

commands! {
    DocumentsCall {
        /// List the files in your folders.
        DocumentsList "documents.list" (document::ListDocuments) -> document::Listing, Anyone (repeatable), tool "documents_list";
        /// Read a PDF, scan, photo, office file, mail or zip.
        DocumentsRead "documents.read" (document::ReadDocument) -> document::Part, Anyone (repeatable), tool "documents_read";
        /// Search all your files, by words and meaning.
        DocumentsSearch "documents.search" (document::SearchDocuments) -> document::Findings, Anyone (repeatable), tool "documents_search";
        /// Sum or filter a workbook or CSV, with SQLite.
        DocumentsQuery "documents.query" (table::QueryDocuments) -> table::Answer, Anyone (repeatable), tool "documents_query";
        /// Save a .docx from `markdown`, or an .xlsx from `rows`.
        DocumentsSave "documents.save" (document::SaveDocument) -> document::Saved, Anyone (repeatable), tool "documents_save";
        /// Say how far the index of each mount has come, and which files are unread.
        DocumentsStatus "documents.status" (document::WhoseDocuments) -> Vec<document::Progress>, Owner (repeatable);
        /// Show a cited place of a file, with what stands around it.
        DocumentsPreview "documents.preview" (document::PreviewDocument) -> document::Preview, Owner (repeatable);
        /// Open a file of a mount in its own app.
        DocumentsOpen "documents.open" (document::OpenDocument) -> Nothing, Owner (repeatable);
        /// Turn a committee's act or an agent's answer into a Word file.
        DocumentsExport "documents.export" (document::Export) -> document::Exported, Owner (repeatable);
    }
}
