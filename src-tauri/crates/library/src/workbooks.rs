//! A new workbook, with the results of its formulas.

use city_documents::{Refusal, Tab, Written};
use city_protocol::document::SaveDocument;

use crate::Reader;

impl Reader {
    pub(crate) fn workbook(&self, input: &SaveDocument) -> Result<Written, Refusal> {
        let first = input.rows.iter().map(|rows| Tab { name: "Sheet1", rows, ..Tab::default() });
        let named = input.sheets.iter().flatten().map(|sheet| Tab {
            name: &sheet.name,
            rows: &sheet.rows,
            formats: sheet.formats.as_deref().unwrap_or_default(),
            chart: sheet.chart.map(|kind| kind.as_str()),
            charted: sheet.chart_columns.as_deref().unwrap_or_default(),
        });
        let (tabs, formulas) = (Vec::from_iter(first.chain(named)), input.formulas == Some(true));
        if tabs.is_empty() {
            return Err(Refusal::new(
                "it has no sheet",
                "Give `rows`, or `sheets` with one at least.",
            ));
        }
        let mut written = city_documents::workbook(&tabs, formulas)?;
        let mut cells = tabs.iter().flat_map(|tab| tab.rows).flatten();
        match (cells.any(|it| it.as_str().is_some_and(|it| it.starts_with('='))), formulas) {
            (true, true) => {
                let Written { bytes, notes } = self.library.worker().calculate(&written.bytes)?;
                written = Written { bytes, notes: [written.notes, notes].concat() };
            }
            (true, false) if input.formulas.is_none() => {
                written
                    .notes
                    .push("What begins with = is text, since `formulas` is not set.".into());
            }
            _ => {}
        }
        Ok(written)
    }
}
