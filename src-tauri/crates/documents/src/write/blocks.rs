//! Markdown as the blocks of which Word files, slides and PDFs are made.

pub use pulldown_cmark::Alignment;
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::{is_line_break, markdown_options, safe_link};
use crate::{Amount, Point};

pub enum Block {
    Heading(usize, Text),
    Paragraph(Paragraph),
    Table(Table),
    Rule,
}

pub type Text = Vec<Run>;

#[derive(Clone, Default)]
pub struct Run {
    pub text: String,
    pub look: Look,
}

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub bold: bool,
    pub italic: bool,
    pub code: bool,
    pub struck: bool,
    pub link: Option<String>,
}

#[derive(Clone, Default)]
pub struct Paragraph {
    pub text: Text,
    /// How many lists it is in.
    pub depth: usize,
    pub mark: Option<Mark>,
    pub is_quoted: bool,
    pub is_code: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Bullet,
    Number(u64),
}

#[derive(Clone)]
pub struct Table {
    pub alignments: Vec<Alignment>,
    /// The headings first. Each has a cell for every column.
    pub rows: Vec<Vec<Text>>,
    /// The kind of chart to draw of it, where charts can be drawn.
    pub chart: Option<String>,
}

pub fn plain(text: &Text) -> String {
    text.iter().map(|run| run.text.as_str()).collect()
}

pub fn emboldened(text: &Text) -> Text {
    let bold = |run: &Run| Run { look: Look { bold: true, ..run.look.clone() }, ..run.clone() };
    text.iter().map(bold).collect()
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text: Text,
    looks: Vec<Look>,
    /// For each link or picture that is open, the address to show after it.
    addresses: Vec<Option<String>>,
    /// For each list that is open, its next number.
    lists: Vec<Option<u64>>,
    mark: Option<Mark>,
    quotes: usize,
    rows: Vec<Vec<Text>>,
    alignments: Vec<Alignment>,
}

/// HTML and images stay text, so opening the file fetches nothing.
pub fn of(markdown: &str) -> Vec<Block> {
    let (markdown, mut reader) = (markdown.trim_start_matches('\u{feff}'), Reader::default());
    Parser::new_ext(markdown, markdown_options()).for_each(|event| reader.take(event));
    reader.end_paragraph();
    reader.blocks
}

impl Reader {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::InlineHtml(tag) if is_line_break(&tag) => self.write("\n"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            Event::InlineMath(text) | Event::DisplayMath(text) => self.write(&text),
            Event::Code(code) => {
                self.look(|it| it.code = true);
                self.write(&code);
                self.looks.pop();
            }
            Event::FootnoteReference(label) => self.write(&format!("[{label}]")),
            Event::TaskListMarker(done) => self.write(if done { "☒ " } else { "☐ " }),
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            Event::Rule => {
                self.end_paragraph();
                self.blocks.push(Block::Rule);
            }
        }
    }

    fn start(&mut self, tag: Tag) {
        if matches!(
            tag,
            Tag::Heading { .. }
                | Tag::CodeBlock(_)
                | Tag::BlockQuote(_)
                | Tag::List(_)
                | Tag::Table(_)
        ) {
            self.end_paragraph();
        }
        match tag {
            Tag::Strong => self.look(|it| it.bold = true),
            Tag::Emphasis => self.look(|it| it.italic = true),
            Tag::Strikethrough => self.look(|it| it.struck = true),
            Tag::CodeBlock(_) => self.look(|it| it.code = true),
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let link = safe_link(&format!("{scheme}{dest_url}")).map(String::from);
                self.addresses.push(link.is_none().then(|| dest_url.into()));
                self.look(|it| it.link = link);
            }
            Tag::Image { dest_url, .. } => {
                self.addresses.push(Some(dest_url.into()));
                self.look(|_| ());
            }
            Tag::FootnoteDefinition(label) => self.write(&format!("[{label}] ")),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(start) => self.lists.push(start),
            Tag::Item => {
                self.mark = Some(match self.lists.last_mut() {
                    Some(Some(next)) => Mark::Number(std::mem::replace(next, *next + 1)),
                    _ => Mark::Bullet,
                });
            }
            Tag::Table(alignments) => self.alignments = alignments,
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough => drop(self.looks.pop()),
            TagEnd::Link | TagEnd::Image => {
                self.looks.pop();
                if let Some(address) = self.addresses.pop().flatten().filter(|it| !it.is_empty()) {
                    self.write(&format!(" ({address})"));
                }
            }
            TagEnd::Heading(level) => {
                self.blocks.push(Block::Heading(level as usize, std::mem::take(&mut self.text)));
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(std::mem::take(&mut self.text));
                }
            }
            TagEnd::Table => self.end_table(),
            _ => self.end_paragraph(),
        }
        match tag {
            TagEnd::CodeBlock => drop(self.looks.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            _ => {}
        }
    }

    fn look(&mut self, change: impl FnOnce(&mut Look)) {
        let mut look = self.looks.last().cloned().unwrap_or_default();
        change(&mut look);
        self.looks.push(look);
    }

    fn write(&mut self, text: &str) {
        let look = self.looks.last().cloned().unwrap_or_default();
        match self.text.last_mut().filter(|run| run.look == look) {
            Some(run) => run.text += text,
            None => self.text.push(Run { text: text.to_owned(), look }),
        }
    }

    fn end_paragraph(&mut self) {
        let mut text = std::mem::take(&mut self.text);
        if let Some(run) = text.last_mut() {
            run.text.truncate(run.text.trim_end().len());
        }
        if !text.is_empty() || (self.mark.is_some() && self.rows.is_empty()) {
            let (depth, mark, is_quoted) = (self.lists.len(), self.mark.take(), self.quotes > 0);
            let is_code = self.looks.last().is_some_and(|it| it.code);
            self.blocks.push(Block::Paragraph(Paragraph { text, depth, mark, is_quoted, is_code }));
        }
    }

    fn end_table(&mut self) {
        let (mut rows, mut alignments) = (std::mem::take(&mut self.rows), self.alignments.clone());
        rows.iter_mut().for_each(|row| row.resize(alignments.len(), Text::new()));
        for (column, alignment) in alignments.iter_mut().enumerate().skip(1) {
            let cells = rows.iter().skip(1).map(|row| plain(&row[column]));
            let mut cells = cells.filter(|it| it.contains(char::is_alphanumeric)).peekable();
            let is_sum =
                cells.peek().is_some() && cells.all(|it| Amount::read(&it, Point::Dot).is_some());
            if is_sum && *alignment == Alignment::None {
                *alignment = Alignment::Right;
            }
        }
        self.blocks.push(Block::Table(Table { alignments, rows, chart: None }));
    }
}
