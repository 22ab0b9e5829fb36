//! Reading, searching and writing the documents in mounts.

use crate::{Nothing, document, edit, table};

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
        /// Save `rows` as .xlsx, or `markdown` as .docx, .pdf or .pptx (a slide per heading; `chart: bar` above a table draws it).
        DocumentsSave "documents.save" (document::SaveDocument) -> document::Saved, Anyone (repeatable), tool "documents_save";
        /// Change part of a .docx, .pptx or .xlsx. An edit is `find` with `replace`, `insert`, `comment` or `append` (rows), or `cell` or a template's `field` with `value`.
        DocumentsEdit "documents.edit" (edit::EditDocument) -> edit::Edited, Anyone, tool "documents_edit";
        /// Move or rename files, and make folders.
        DocumentsTidy "documents.tidy" (edit::TidyDocuments) -> edit::Tidied, Anyone, tool "documents_tidy";
        /// Say how far the index of each mount has come, and which files are unread.
        DocumentsStatus "documents.status" (document::WhoseDocuments) -> Vec<document::Progress>, Owner (repeatable);
        /// Show a cited place of a file, with what stands around it.
        DocumentsPreview "documents.preview" (document::PreviewDocument) -> document::Preview, Owner (repeatable);
        /// Open a file of a mount in its own app.
        DocumentsOpen "documents.open" (document::OpenDocument) -> Nothing, Owner (repeatable);
        /// Give the whole of an answer that was said in parts, between tools.
        DocumentsAnswer "documents.answer" (document::WhichAnswer) -> document::WholeAnswer, Owner (repeatable);
        /// Turn a committee's act or an agent's answer into a Word file.
        DocumentsExport "documents.export" (document::Export) -> document::Exported, Owner (repeatable);
    }
}
