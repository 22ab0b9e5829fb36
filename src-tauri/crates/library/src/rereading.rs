//! The other ways to read a file, which are not searched: a page's source, and a workbook's formulas.

use city_documents::{Content, Document, Format, MAX_FILE_BYTES};

use crate::{
    Reader,
    citations::{Span, splits_at_member},
    indexer::{Wanted, slashed},
    reader::Within,
    trouble::Trouble,
};

impl Reader {
    /// A path may go on into a zip or a message, as `papers/bundle.zip:lease.pdf` does.
    pub(crate) fn find_with_member<'t>(
        &self,
        written: &'t str,
    ) -> Result<(Within<'_>, Option<&'t str>), Trouble> {
        self.find(written).map(|file| (file, None)).or_else(|why| {
            let mut ways = splits_at_member(written);
            ways.find_map(|(path, member)| Some((self.find(path).ok()?, Some(member)))).ok_or(why)
        })
    }

    pub(crate) fn document_for(
        &self,
        file: &Within,
        span: Option<&Span>,
    ) -> Result<Document, Trouble> {
        match span {
            Some(span) if self.is_of_source(file, span) => self.document_as(file, Format::Source),
            _ => self.document(file, span.map_or(Wanted::Start(1), Wanted::At)),
        }
    }

    /// A web page or a message has paragraphs, and also the lines that a programmer cites.
    pub(crate) fn is_of_source(&self, file: &Within, span: &Span) -> bool {
        span.is_of_lines()
            && matches!(
                content(file),
                Content::Html | Content::Mail | Content::Mailbox | Content::OfficeXml
            )
    }

    pub(crate) fn may_have_formulas(&self, file: &Within) -> bool {
        matches!(
            content(file),
            Content::Zip
                | Content::Compound
                | Content::OfficeXml
                | Content::Mail
                | Content::Mailbox
        )
    }

    /// It is parsed once, however many parts are asked for.
    pub(crate) fn with_formulas(&self, file: &Within) -> Result<Document, Trouble> {
        let (indexer, path) = (self.indexer_of(file)?, slashed(&file.path));
        let stamp = city_mounts::stamp(&file.mount.target, &file.path)?;
        if let Ok(Some(known)) = indexer.with_index(|index| index.formulas(&path, &stamp)) {
            return Ok(known);
        }
        let document = self.document_as(file, Format::Formulas)?;
        let kept = indexer.with_index(|index| index.put_formulas(&path, &stamp, &document));
        kept.unwrap_or_else(|error| tracing::warn!("{error}"));
        Ok(document)
    }

    pub(crate) fn document_as(&self, file: &Within, format: Format) -> Result<Document, Trouble> {
        let (bytes, _) = city_mounts::read_bytes(&file.mount.target, &file.path, MAX_FILE_BYTES)?;
        let mut document = self.library.worker().parse(format, &bytes)?;
        if !std::mem::take(&mut document.scans).is_empty() {
            document.gaps.push("Its pictures and scans are read only without `formulas`.".into());
        }
        Ok(document)
    }
}

pub fn content(file: &Within) -> Content {
    let start = city_mounts::read_start(&file.mount.target, &file.path, Content::SAMPLE as u64);
    let format = Format::of(&file.real().to_string_lossy());
    start.map_or(Content::Unknown, |start| Content::of(format, &start))
}
