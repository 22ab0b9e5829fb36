//! Turns blocks into Word's paragraphs and runs.

use super::{
    numbering::{INDENT, LEVELS, Numbering},
    table,
};
use crate::{
    Unwritten,
    blocks::{self, Block, Look, Mark, Paragraph, Run, Table, emboldened},
    package::escaped,
};

#[derive(Default)]
pub struct Body {
    pub xml: String,
    pub links: Vec<String>,
    pub numbering: Numbering,
    /// For each depth, the list that is open there and the mark of its next item.
    lists: Vec<Option<(usize, Mark)>>,
}

impl Body {
    pub fn of(markdown: &str) -> Result<Self, Unwritten> {
        let mut body = Self::default();
        for block in blocks::of(markdown) {
            match block {
                Block::Heading(level, text) => body.write(&format!("Heading{level}"), "", &text),
                Block::Paragraph(paragraph) => body.paragraph(&paragraph),
                Block::Table(table) => body.table(&table)?,
                Block::Rule => body.write("Rule", "", &[]),
            }
        }
        if body.xml.is_empty() {
            body.xml += "<w:p/>";
        }
        Ok(body)
    }

    fn paragraph(&mut self, Paragraph { text, depth, mark, is_quoted, is_code }: &Paragraph) {
        let style = match () {
            () if *is_code => "Code",
            () if *is_quoted => "Quote",
            () if *depth > 0 => "ListParagraph",
            () => "Normal",
        };
        self.lists.resize(*depth, None);
        let left = (depth + usize::from(*is_quoted)).min(LEVELS) * INDENT;
        let level = (*depth).clamp(1, LEVELS) - 1;
        let layout = match mark.and_then(|mark| self.list(level, mark)) {
            Some(list) => format!(
                r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr><w:ind w:left="{left}" w:hanging="{INDENT}"/>"#
            ),
            None if left > 0 => format!(r#"<w:ind w:left="{left}"/>"#),
            None => String::new(),
        };
        self.write(style, &layout, text);
    }

    /// The id of the list that an item goes on with, or else of a new one.
    fn list(&mut self, level: usize, mark: Mark) -> Option<usize> {
        let (start, next) = match mark {
            Mark::Bullet => (None, mark),
            Mark::Number(number) => (Some(number), Mark::Number(number + 1)),
        };
        let open = self.lists.last_mut()?;
        let known = open.filter(|it| it.1 == mark).map(|it| it.0);
        let id = known.unwrap_or_else(|| self.numbering.add(level, start));
        *open = Some((id, next));
        Some(id)
    }

    fn table(&mut self, whole: &Table) -> Result<(), Unwritten> {
        self.xml += &table::opening(whole)?;
        for (number, row) in whole.rows.iter().enumerate() {
            self.xml += "<w:tr>";
            if number == 0 {
                self.xml += "<w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>";
            }
            for (cell, alignment) in row.iter().zip(&whole.alignments) {
                let text = if number == 0 { &emboldened(cell) } else { cell };
                self.xml += "<w:tc>";
                self.write("TableText", table::layout(*alignment), text);
                self.xml += "</w:tc>";
            }
            self.xml += "</w:tr>";
        }
        self.xml += "</w:tbl>";
        // Word joins tables that have no paragraph between them.
        self.write("AfterTable", "", &[]);
        Ok(())
    }

    fn write(&mut self, style: &str, layout: &str, text: &[Run]) {
        self.xml += &format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{layout}</w:pPr>"#);
        for runs in text.chunk_by(|one, next| one.look.link == next.look.link) {
            let xml: String = runs.iter().map(|it| run(it, style == "Code")).collect();
            match &runs[0].look.link {
                Some(link) => {
                    let id = self.links.len();
                    self.xml += &format!(r#"<w:hyperlink r:id="link{id}">{xml}</w:hyperlink>"#);
                    self.links.push(link.clone());
                }
                None => self.xml += &xml,
            }
        }
        self.xml += "</w:p>";
    }
}

fn run(Run { text, look }: &Run, in_code: bool) -> String {
    let Look { bold, italic, code, struck, link } = look;
    let looks = [
        (*code && !in_code, r#"<w:rStyle w:val="CodeChar"/>"#),
        (!code && link.is_some(), r#"<w:rStyle w:val="Hyperlink"/>"#),
        (*bold, "<w:b/><w:bCs/>"),
        (*italic, "<w:i/><w:iCs/>"),
        (*struck, "<w:strike/>"),
    ];
    let looks: String = looks.iter().filter(|look| look.0).map(|look| look.1).collect();
    let open = r#"<w:t xml:space="preserve">"#;
    let content = escaped(&text.replace('\r', ""))
        .replace('\n', &format!("</w:t><w:br/>{open}"))
        .replace('\t', &format!("</w:t><w:tab/>{open}"));
    format!("<w:r><w:rPr>{looks}</w:rPr>{open}{content}</w:t></w:r>")
}
