//! Turns Markdown into Word's paragraphs and runs.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};
use url::Url;

use super::{
    numbering::{INDENT, LEVELS, Numbering},
    table::Table,
};
use crate::{Unwritten, is_line_break, markdown_options, package::escaped, safe_link};

#[derive(Default)]
pub struct Body {
    pub xml: String,
    pub links: Vec<Url>,
    pub numbering: Numbering,
    around: Around,
    lists: Vec<usize>,
    addresses: Vec<Address>,
    table: Option<Table>,
    in_paragraph: bool,
    /// The next paragraph is an item's first, and so has its bullet or number.
    marked: bool,
    /// The line breaks that ended the last text. A block's last ones are dropped.
    breaks: usize,
}

#[derive(Default)]
struct Around {
    heading: Option<HeadingLevel>,
    code: bool,
    quotes: usize,
    bold: usize,
    italic: usize,
    struck: usize,
    linked: bool,
}

enum Address {
    Linked,
    /// Follows its text in brackets.
    Shown(String),
}

impl Body {
    pub fn of(markdown: &str) -> Result<Self, Unwritten> {
        let mut body = Self::default();
        for event in Parser::new_ext(markdown, markdown_options()) {
            body.take(event)?;
        }
        if body.xml.is_empty() {
            body.xml += "<w:p/>";
        }
        Ok(body)
    }

    fn take(&mut self, event: Event) -> Result<(), Unwritten> {
        match event {
            Event::InlineHtml(tag) if is_line_break(&tag) => self.text("\n"),
            Event::Start(tag) => self.start(tag)?,
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::InlineMath(text) | Event::DisplayMath(text) => self.text(&text),
            Event::Code(code) => self.run(&code, Some("CodeChar")),
            Event::FootnoteReference(label) => self.text(&format!("[{label}]")),
            Event::TaskListMarker(done) => self.text(if done { "☒ " } else { "☐ " }),
            Event::SoftBreak | Event::HardBreak => self.text("\n"),
            Event::Rule => {
                self.close();
                self.xml += r#"<w:p><w:pPr><w:pStyle w:val="Rule"/></w:pPr></w:p>"#;
            }
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag) -> Result<(), Unwritten> {
        // A footnote's label has opened the paragraph that its text goes on with.
        let labelled = matches!(tag, Tag::Paragraph) && self.lists.is_empty();
        if !is_inline(tag.to_end()) && !labelled {
            self.close();
        }
        match tag {
            Tag::Heading { level, .. } => self.around.heading = Some(level),
            Tag::CodeBlock(_) => self.around.code = true,
            Tag::BlockQuote(_) => self.around.quotes += 1,
            Tag::Strong => self.around.bold += 1,
            Tag::Emphasis => self.around.italic += 1,
            Tag::Strikethrough => self.around.struck += 1,
            Tag::FootnoteDefinition(label) => self.text(&format!("[{label}] ")),
            Tag::List(start) => {
                self.flush_mark();
                let level = self.lists.len().min(LEVELS - 1);
                self.lists.push(self.numbering.add(level, start));
            }
            Tag::Item => self.marked = true,
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.link(&format!("mailto:{dest_url}"));
            }
            Tag::Link { dest_url, .. } => self.link(&dest_url),
            Tag::Image { dest_url, .. } => self.addresses.push(Address::Shown(dest_url.into())),
            Tag::Table(alignments) => {
                self.flush_mark();
                self.table = Some(Table::new(self.xml.len(), alignments)?);
            }
            Tag::TableHead => {
                self.around.bold += 1;
                self.xml += "<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>";
            }
            Tag::TableRow => self.xml += "<w:tr>",
            Tag::TableCell => {
                self.xml += "<w:tc>";
                self.open();
            }
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd) {
        if !is_inline(tag) {
            self.close();
        }
        match tag {
            TagEnd::Heading(_) => self.around.heading = None,
            TagEnd::CodeBlock => self.around.code = false,
            TagEnd::BlockQuote(_) => self.around.quotes -= 1,
            TagEnd::Strong => self.around.bold -= 1,
            TagEnd::Emphasis => self.around.italic -= 1,
            TagEnd::Strikethrough => self.around.struck -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Item => self.flush_mark(),
            TagEnd::Link | TagEnd::Image => self.end_address(),
            TagEnd::TableCell => {
                self.xml += "</w:tc>";
                self.table.iter_mut().for_each(Table::end_cell);
            }
            TagEnd::TableHead => {
                self.around.bold -= 1;
                self.xml += "</w:tr>";
            }
            TagEnd::TableRow => self.xml += "</w:tr>",
            TagEnd::Table => {
                if let Some(table) = self.table.take() {
                    self.xml.insert_str(table.start, &table.opening());
                }
                // Word joins tables that have no paragraph between them.
                self.xml += r#"</w:tbl><w:p><w:pPr><w:pStyle w:val="AfterTable"/></w:pPr></w:p>"#;
            }
            _ => {}
        }
    }

    fn link(&mut self, address: &str) {
        match safe_link(address).filter(|_| !self.around.linked) {
            Some(url) => {
                self.open();
                self.xml += &format!(r#"<w:hyperlink r:id="link{}">"#, self.links.len());
                self.links.push(url);
                self.around.linked = true;
                self.addresses.push(Address::Linked);
            }
            None => self.addresses.push(Address::Shown(address.to_owned())),
        }
    }

    fn end_address(&mut self) {
        match self.addresses.pop() {
            Some(Address::Linked) => {
                self.around.linked = false;
                self.xml += "</w:hyperlink>";
            }
            Some(Address::Shown(address)) if !address.is_empty() => {
                self.text(&format!(" ({address})"));
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        self.run(text, self.around.linked.then_some("Hyperlink"));
    }

    fn run(&mut self, text: &str, style: Option<&str>) {
        self.open();
        self.table.iter_mut().for_each(|table| table.measure(text));
        let lines = text.trim_end_matches('\n');
        let breaks =
            "<w:br/>".repeat(std::mem::replace(&mut self.breaks, text.len() - lines.len()));
        let style = style.map(|name| format!(r#"<w:rStyle w:val="{name}"/>"#)).unwrap_or_default();
        let Around { bold, italic, struck, .. } = self.around;
        let looks = [(bold, "<w:b/><w:bCs/>"), (italic, "<w:i/><w:iCs/>"), (struck, "<w:strike/>")];
        let looks: String = looks.iter().filter(|look| look.0 > 0).map(|look| look.1).collect();
        let open = r#"<w:t xml:space="preserve">"#;
        let content = escaped(&lines.replace('\r', ""))
            .replace('\n', &format!("</w:t><w:br/>{open}"))
            .replace('\t', &format!("</w:t><w:tab/>{open}"));
        self.xml +=
            &format!("<w:r><w:rPr>{style}{looks}</w:rPr>{breaks}{open}{content}</w:t></w:r>");
    }

    /// An item with no text of its own still has its bullet or number.
    fn flush_mark(&mut self) {
        if self.marked {
            self.open();
            self.close();
        }
    }

    fn open(&mut self) {
        if !std::mem::replace(&mut self.in_paragraph, true) {
            let layout = match &self.table {
                Some(table) => table.alignment().to_owned(),
                None => self.indentation(),
            };
            self.xml +=
                &format!(r#"<w:p><w:pPr><w:pStyle w:val="{}"/>{layout}</w:pPr>"#, self.style());
            self.marked = false;
        }
    }

    fn close(&mut self) {
        self.breaks = 0;
        if std::mem::take(&mut self.in_paragraph) {
            self.xml += "</w:p>";
        }
    }

    fn style(&self) -> String {
        match self.around {
            Around { heading: Some(level), .. } => return format!("Heading{}", level as u8),
            Around { code: true, .. } => "Code",
            _ if self.table.is_some() => "TableText",
            Around { quotes: 1.., .. } => "Quote",
            _ if !self.lists.is_empty() => "ListParagraph",
            _ => "Normal",
        }
        .to_owned()
    }

    fn indentation(&self) -> String {
        let left = (self.lists.len() + self.around.quotes).min(LEVELS) * INDENT;
        match self.lists.last() {
            Some(list) if self.marked => format!(
                r#"<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="{list}"/></w:numPr><w:ind w:left="{left}" w:hanging="{INDENT}"/>"#,
                self.lists.len().min(LEVELS) - 1
            ),
            _ if left > 0 => format!(r#"<w:ind w:left="{left}"/>"#),
            _ => String::new(),
        }
    }
}

fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::{Emphasis, Image, Link, Strikethrough, Strong};
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}
