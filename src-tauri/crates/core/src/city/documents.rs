//! Documents.

use city_protocol::{Error, Result, commands::DocumentsCall};

use super::{Caller, Reply, Writer};

impl Writer {
    pub(super) fn answer_documents(&mut self, _: &Caller, _: DocumentsCall) -> Result<Reply> {
        Err(Error::internal("documents are not served yet"))
    }
}
