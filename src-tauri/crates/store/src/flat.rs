//! The line editor for `city.yml` and for front matter, which look like YAML and are not.
//!
//! Every line that is not edited is written back byte for byte.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use encoding_rs::{Encoding, UTF_8};

use crate::{prelude::*, value};

pub const BOM: &str = "\u{feff}";
pub const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct FlatFile {
    path: PathBuf,
    bom: &'static str,
    ending: &'static str,
    /// The opening fence and what precedes it.
    head: String,
    /// The lines that may hold keys, each with its ending.
    keys: Vec<String>,
    /// Which of those lines hold each key, in lower case. A card is asked many times for each agent.
    index: BTreeMap<String, Vec<usize>>,
    /// The closing fence.
    fence: String,
    /// The lines after it, each with its ending.
    body: Vec<String>,
}

/// A line among a file's keys that is meant to say something.
pub struct KeyLine<'a> {
    pub number: u32,
    pub text: &'a str,
    /// Its key in lower case and its raw value, unless it is not of that form.
    pub entry: Option<(Cow<'a, str>, &'a str)>,
}

impl<'a> KeyLine<'a> {
    fn new(index: usize, line: &'a str) -> Self {
        let entry = entry(line).map(|(key, raw)| (lower_case(key), raw));
        Self { number: line_number(index).unwrap_or(u32::MAX), text: line.trim_end(), entry }
    }

    pub fn is_indented(&self) -> bool {
        is_indented(self.text)
    }
}

/// Reads a settings file: UTF-8, or UTF-16 with its mark. A lone CR becomes a line feed.
pub fn read_text(path: &Path) -> Result<String, Fault> {
    Ok(read_to_edit(path)?.trim_start_matches(BOM).to_owned())
}

/// As [`read_text`], with the mark, which a file keeps when it is written back.
pub fn read_to_edit(path: &Path) -> Result<String, Fault> {
    let fault = |line, message| Fault { path: path.to_owned(), line, message };
    let unreadable = |cause| fault(None, format!("It cannot be read: {cause}."));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(fault(None, "It is not a text file of at most 1 MiB.".to_owned()));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let (text, is_malformed) = encoding.decode_without_bom_handling(&bytes);
    let text = match text.contains('\r') {
        true => {
            text.split("\r\n").map(|it| it.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
        }
        false => text.into_owned(),
    };
    // UTF-16 with no mark passes for UTF-8 that is full of zeros.
    let is_wrong = |c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER;
    match text.split_once(is_wrong) {
        None => Ok(text),
        Some((good, _)) => Err(fault(
            line_number(good.matches('\n').count()),
            "It is not UTF-8 text. Save it again as UTF-8.".to_owned(),
        )),
    }
}

/// The refusal to go on with a file that cannot be read.
pub fn damaged(fault: &Fault) -> Error {
    let line = fault.line.map(|line| format!(", line {line}")).unwrap_or_default();
    Error::new(
        Code::Damaged,
        format!("{}{line}: {}", fault.path.display(), fault.message),
        "The file was left as it is. Mend it or put back a copy, then try again.",
    )
}

fn line_number(index: usize) -> Option<u32> {
    u32::try_from(index + 1).ok()
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// Space, and the invisible marks that come with pasted text.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

fn is_indented(line: &str) -> bool {
    line.starts_with(is_blank)
}

/// A key may be indented or quoted, and may have `=` after it.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, raw) = line.split_once([':', '=', '：'])?;
    let key = key.trim_matches(is_blank).trim_matches(['"', '\'']);
    key.starts_with(|first: char| first.is_ascii_alphabetic()).then(|| (key, raw.trim()))
}

fn lower_case(key: &str) -> Cow<'_, str> {
    let has_capital = key.bytes().any(|byte| byte.is_ascii_uppercase());
    if has_capital { key.to_ascii_lowercase().into() } else { key.into() }
}

fn bullet(line: &str) -> Option<&str> {
    line.trim().strip_prefix("- ").map(str::trim_start)
}

impl FlatFile {
    /// A file that is keys from top to bottom.
    pub fn plain(path: &Path, text: &str) -> Self {
        Self::in_lines(path, text).indexed()
    }

    fn in_lines(path: &Path, text: &str) -> Self {
        let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |rest| (BOM, rest));
        let keys: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
        let crlf = keys.first().is_some_and(|line| line.ends_with("\r\n"));
        Self {
            path: path.to_owned(),
            bom,
            ending: if crlf { "\r\n" } else { "\n" },
            head: String::new(),
            keys,
            index: BTreeMap::new(),
            fence: String::new(),
            body: Vec::new(),
        }
    }

    /// Markdown whose keys sit between two `---` lines.
    pub fn fenced(path: &Path, text: &str) -> Result<Self, Fault> {
        let mut file = Self::in_lines(path, text);
        let fault = |index, message: &str| Fault {
            path: path.to_owned(),
            line: line_number(index),
            message: message.to_owned(),
        };
        let open = file.keys.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
        if !file.keys.get(open).is_some_and(|line| is_fence(line)) {
            return Err(fault(open, "It must begin with a `---` line."));
        }
        file.head = file.keys.drain(..=open).collect();
        let Some(close) = file.keys.iter().position(|line| is_fence(line)) else {
            return Err(fault(open, "No second `---` line closes this one."));
        };
        file.body = file.keys.split_off(close + 1);
        file.fence = file.keys.remove(close);
        Ok(file.indexed())
    }

    fn indexed(mut self) -> Self {
        (0..self.keys.len()).for_each(|line| self.index_line(line));
        self
    }

    fn index_line(&mut self, line: usize) {
        if let Some((key, _)) = entry(&self.keys[line]) {
            self.index.entry(key.to_ascii_lowercase()).or_default().push(line);
        }
    }

    pub fn text(&self) -> String {
        [self.bom, &self.head, &self.keys.concat(), &self.fence, &self.body.concat()].concat()
    }

    pub fn save(&self) -> Result<()> {
        let text = self.text();
        if text.len() as u64 > MAX_BYTES {
            return Err(Error::new(
                Code::TooLarge,
                format!("This would make {} larger than 1 MiB.", self.path.display()),
                "Move some of its text to another file, then try again.",
            ));
        }
        // An owner may keep the file elsewhere, under version control, and link to it.
        let real = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        files::write(&real, text.as_bytes())
    }

    pub fn fault(&self, key: &str, message: impl Into<String>) -> Fault {
        let above = self.head.lines().count();
        let line = self.find(key).and_then(|(lines, _)| line_number(above + lines.start));
        Fault { path: self.path.clone(), line, message: message.into() }
    }

    pub fn fault_at(&self, line: &KeyLine, message: impl Into<String>) -> Fault {
        Fault { path: self.path.clone(), line: Some(line.number), message: message.into() }
    }

    /// All but comments, blank lines and the items of lists.
    pub fn key_lines(&self) -> impl Iterator<Item = KeyLine<'_>> {
        let (above, mut is_in_list) = (self.head.lines().count(), false);
        self.keys.iter().enumerate().filter_map(move |(index, line)| {
            let text = line.trim_matches(is_blank);
            let is_silent = text.is_empty() || text.starts_with('#') || is_fence(text);
            if is_silent || is_in_list && bullet(line).is_some() {
                return None;
            }
            is_in_list = entry(line).is_some_and(|(_, raw)| raw.is_empty());
            Some(KeyLine::new(above + index, line))
        })
    }

    /// The lines below the closing fence, read as if they were above it.
    pub fn body_as_keys(&self) -> impl Iterator<Item = KeyLine<'_>> {
        let above = self.head.lines().count() + self.keys.len() + 1;
        self.body.iter().enumerate().map(move |(index, line)| KeyLine::new(above + index, line))
    }

    /// Whether another line gives this line's key another value, and is the one that counts.
    pub fn is_overruled(&self, line: &KeyLine) -> bool {
        let Some((key, raw)) = &line.entry else { return false };
        self.find(key).is_some_and(|(lines, counted)| {
            let is_another =
                line_number(self.head.lines().count() + lines.start) != Some(line.number);
            is_another && (raw.is_empty() || value::read(counted) != value::read(raw))
        })
    }

    /// In lower case, however they are written.
    pub fn keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.keys.iter().filter_map(|line| Some(lower_case(entry(line)?.0)))
    }

    /// The keys that begin with a lower-case `prefix`, in the file's order.
    pub fn keys_under(&self, prefix: &str) -> Vec<String> {
        let from = self.index.range(prefix.to_owned()..);
        let mut found: Vec<_> = from.take_while(|(key, _)| key.starts_with(prefix)).collect();
        found.sort_by_key(|(_, lines)| lines.first().copied());
        found.into_iter().map(|(key, _)| key.clone()).collect()
    }

    /// Whether a key is there, even with nothing after it.
    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// The first entry for a key: its line with any dash list below it, and its raw value. One that
    /// is indented may be part of another's value, so it counts only if there is no other.
    fn find(&self, key: &str) -> Option<(Range<usize>, &str)> {
        let lines = self.index.get(&*lower_case(key))?.iter();
        let start = *lines.min_by_key(|line| is_indented(&self.keys[**line]))?;
        self.entry_at(start)
    }

    fn entry_at(&self, start: usize) -> Option<(Range<usize>, &str)> {
        let (_, raw) = entry(&self.keys[start])?;
        let below = self.keys.iter().skip(start + 1);
        let bullets = below.take_while(|line| raw.is_empty() && bullet(line).is_some()).count();
        Some((start..start + 1 + bullets, raw))
    }

    /// A key with nothing after it counts as absent.
    pub fn get(&self, key: &str) -> Option<String> {
        self.find(key).filter(|(_, raw)| !raw.is_empty()).map(|(_, raw)| value::read(raw))
    }

    /// A value that is one word, and so may have a comment after it.
    pub fn word(&self, key: &str) -> Option<String> {
        let (_, raw) = self.find(key).filter(|(_, raw)| !raw.is_empty())?;
        let comment =
            raw.match_indices('#').find(|(at, _)| raw.split_at(*at).0.ends_with(is_blank));
        Some(value::read(raw.split_at(comment.map_or(raw.len(), |(at, _)| at)).0.trim_end()))
    }

    /// `[a, b]`, or the dash list that Markdown editors turn it into.
    pub fn list(&self, key: &str) -> Result<Vec<String>, Fault> {
        match self.find(key) {
            None => Ok(Vec::new()),
            Some((lines, "")) => Ok(self.keys[lines]
                .iter()
                .filter_map(|line| bullet(line))
                .map(value::read)
                .collect()),
            Some((_, raw)) => value::read_list(raw).map(|(items, _)| items).ok_or_else(|| {
                self.fault(key, format!("The list `{key}` must end with `]` on the same line."))
            }),
        }
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        let value = value.to_string();
        if self.get(key).as_ref() != Some(&value) {
            self.put(key, &value::spell(&value));
        }
    }

    /// Sets a key, and removes the lines that repeat it.
    pub fn settle(&mut self, key: &str, value: impl ToString) {
        while let Some([_, .., last]) = self.index.get(&*lower_case(key)).map(Vec::as_slice)
            && let Some((lines, _)) = self.entry_at(*last)
        {
            self.cut(lines);
        }
        self.set(key, value);
    }

    pub fn set_list(&mut self, key: &str, items: &[String]) {
        if self.has(key) && self.list(key).is_ok_and(|old| old == items) {
            return;
        }
        let old = self.find(key).and_then(|(_, raw)| value::read_list(raw));
        let comment = old.map(|(_, comment)| comment).unwrap_or_default();
        self.put(key, &format!("{}{comment}", value::spell_list(items)));
    }

    /// Gives a key that is absent the value of another, as that is spelt.
    pub fn copy(&mut self, from: &str, to: &str) {
        if let (Some((_, raw)), None) = (self.find(from), self.find(to)) {
            let raw = raw.to_owned();
            self.put(to, &raw);
        }
    }

    /// Gives a key the value or the list that it has in another file.
    pub fn take_from(&mut self, other: &Self, key: &str) {
        match (other.find(key), other.list(key)) {
            (Some((_, "")), Ok(items)) if !items.is_empty() => self.set_list(key, &items),
            (Some((_, raw)), _) => self.put(key, raw),
            (None, _) => {}
        }
    }

    fn put(&mut self, key: &str, raw: &str) {
        let line = format!("{key}: {raw}{}", self.ending);
        if let Some((lines, _)) = self.find(key) {
            self.keys[lines.start] = line;
            self.cut(lines.start + 1..lines.end);
        } else {
            end_last_line(&mut self.keys, self.ending);
            self.keys.push(line);
            self.index_line(self.keys.len() - 1);
        }
    }

    fn cut(&mut self, lines: Range<usize>) -> String {
        self.index.retain(|_, held| {
            held.retain(|line| !lines.contains(line));
            held.iter_mut().filter(|line| **line >= lines.end).for_each(|it| *it -= lines.len());
            !held.is_empty()
        });
        self.keys.drain(lines).collect()
    }

    /// Removes every entry for a key, and returns their lines.
    pub fn remove(&mut self, key: &str) -> String {
        let mut removed = String::new();
        while let Some((lines, _)) = self.find(key) {
            removed += &self.cut(lines);
        }
        removed
    }

    pub fn body(&self) -> impl Iterator<Item = &str> {
        self.body.iter().map(|line| line.trim_end())
    }

    /// The body's lines below a `##` heading that is one of `titles`.
    pub fn section(&self, titles: &[&str]) -> Option<Range<usize>> {
        let is_wanted = |line: &str| line.strip_prefix("## ").is_some_and(|t| titles.contains(&t));
        let start = self.body().position(is_wanted)? + 1;
        let is_heading = |line: &str| line.starts_with("## ") || line.starts_with("# ");
        Some(start..start + self.body().skip(start).take_while(|line| !is_heading(line)).count())
    }

    pub fn splice_body(&mut self, lines: Range<usize>, new: impl IntoIterator<Item = String>) {
        if lines.start == self.body.len() {
            end_last_line(&mut self.body, self.ending);
        }
        self.body.splice(lines, new.into_iter().map(|line| line + self.ending));
    }
}

fn end_last_line(lines: &mut [String], ending: &str) {
    if let Some(last) = lines.last_mut().filter(|last| !last.ends_with('\n')) {
        last.push_str(ending);
    }
}
