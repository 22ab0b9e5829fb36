//! Reads PDFs.

mod pdf;

pub use pdf::read;
