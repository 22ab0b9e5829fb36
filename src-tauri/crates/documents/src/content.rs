//! What kind of file some bytes are. People rename files, so a name settles only what the
//! content leaves open.

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

/// A PDF may have this much before its first line.
const PREAMBLE: usize = 1024;

/// What a file is expected to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Pdf,
    Docx,
    Xlsx,
    Pptx,
    Csv,
    Text,
    Html,
    Mail,
    /// Any other office file, or an archive.
    Other,
    /// A workbook, of which the formulas are wanted beside their results. No name gives this.
    Formulas,
    /// A web page or mail, of which the lines are wanted as they stand. No name gives this.
    Source,
}

impl Format {
    /// By the name's ending. Any other ending is text until its content shows otherwise.
    pub fn of(file_name: &str) -> Self {
        let ending = file_name.rsplit_once('.').map_or("", |(_, ending)| ending);
        match ending.to_ascii_lowercase().as_str() {
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" => Self::Docx,
            "xlsx" | "xlsm" | "xltx" => Self::Xlsx,
            "pptx" | "pptm" | "ppsx" | "potx" => Self::Pptx,
            "csv" | "tsv" => Self::Csv,
            "html" | "htm" | "xhtml" => Self::Html,
            "eml" | "mbox" | "mht" | "mhtml" => Self::Mail,
            "doc" | "xls" | "xlsb" | "ppt" | "pps" | "odt" | "ods" | "odp" | "rtf" | "msg"
            | "zip" => Self::Other,
            _ => Self::Text,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// The one kind that needs no parser.
    Text,
    Pdf,
    Picture,
    /// An archive, or an office file of today.
    Zip,
    /// An older office file, a message from Outlook, or a newer office file with a password.
    Compound,
    Rtf,
    Html,
    /// An office file that is one XML file.
    OfficeXml,
    Mail,
    Mailbox,
    /// Nothing that can be read.
    Unknown,
}

impl Content {
    /// How much of a file's start decides.
    pub const SAMPLE: usize = 16 << 10;

    pub fn of(format: Format, bytes: &[u8]) -> Self {
        let start = &bytes[..bytes.len().min(Self::SAMPLE)];
        let is_named_text =
            matches!(format, Format::Text | Format::Csv | Format::Html | Format::Source);
        let mut preamble = start.windows(5).take(PREAMBLE);
        match start {
            [] if !is_named_text => Self::Zip,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Compound,
            _ if start.trim_ascii_start().starts_with(b"%PDF-") => Self::Pdf,
            _ if format == Format::Pdf && preamble.any(|it| it == b"%PDF-") => Self::Pdf,
            // Without a zero it is text that begins like a picture, as `BMW` does.
            _ if start.contains(&0) && infer::is_image(start) => Self::Picture,
            _ => Self::of_letters(format, &UTF_8.decode(start).0),
        }
    }

    fn of_letters(format: Format, start: &str) -> Self {
        if start.trim_start().starts_with("{\\rtf") {
            return Self::Rtf;
        }
        let strange = |byte: &u8| matches!(byte, 0..=6 | 14..=25 | 28..=31);
        if start.bytes().filter(strange).count() > 1 + start.len() / 50 {
            return Self::Unknown;
        }
        if format == Format::Source {
            return Self::Text;
        }
        let start = start.trim_start();
        let found =
            if start.starts_with('<') { markup(format, start) } else { mail(format, start) };
        found.unwrap_or(if format == Format::Html { Self::Html } else { Self::Text })
    }
}

fn markup(format: Format, start: &str) -> Option<Content> {
    let start = start.to_ascii_lowercase();
    let mut tags = start.split('<').skip(1);
    let root = tags.find(|tag| !tag.starts_with(['?', '!']) || tag.starts_with("!doctype"))?;
    let begins = |names: &[&str]| names.iter().any(|name| root.starts_with(name));
    let is_workbook = begins(&["workbook", "ss:workbook"]) && root.contains("office:spreadsheet");
    if is_workbook || begins(&["office:document ", "office:document\n", "w:worddocument"]) {
        return Some(Content::OfficeXml);
    }
    // Programs export a bare table as `.xls`, while a `.md` or `.vue` that begins with one is text.
    let is_fragment = !matches!(format, Format::Text | Format::Csv)
        && ["<table", "<body", "<div", "<p>", "<p "].iter().any(|tag| start.contains(tag));
    (is_fragment || begins(&["!doctype html", "html"])).then_some(Content::Html)
}

fn mail(format: Format, start: &str) -> Option<Content> {
    let is_mailbox = start.starts_with("From ");
    let lines = start.lines().skip(usize::from(is_mailbox)).take_while(|line| !line.is_empty());
    let names = lines.filter(|line| !line.starts_with([' ', '\t'])).map_while(|line| {
        let (name, _) = line.split_once(':')?;
        name.bytes().all(|it| it.is_ascii_graphic()).then(|| name.to_ascii_lowercase())
    });
    let names: Vec<_> = names.collect();
    let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&name.as_str()));
    // A note may begin with "From:" and "Subject:" too, and a patch from git looks like a mailbox.
    let was_sent = has(&["mime-version", "message-id", "received", "return-path"])
        && !start.contains("\ndiff --git ");
    let is_mail = was_sent || (format == Format::Mail && !names.is_empty());
    is_mail.then_some(if is_mailbox { Content::Mailbox } else { Content::Mail })
}
