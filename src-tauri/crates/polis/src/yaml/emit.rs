//! Block YAML. The canonical form is PyYAML's to the byte, since a card's hash is taken of it.

use city_rules::yaml::Value;

use super::{Node, TYPED, Yaml};

const WIDTH: usize = 80;

/// In its own order, with each value on one line: the Polis tool edits single lines.
pub fn plain(yaml: &Yaml) -> String {
    Page { text: String::new(), column: 0, canonical: false, folds: false }.whole(yaml)
}

/// Sorted, and folded past 80 characters.
pub fn canonical(yaml: &Yaml) -> String {
    Page { text: String::new(), column: 0, canonical: true, folds: true }.whole(yaml)
}

struct Page {
    text: String,
    column: usize,
    canonical: bool,
    /// Whether a text may run over several lines. A key never does.
    folds: bool,
}

impl Page {
    fn whole(mut self, yaml: &Yaml) -> String {
        self.value(&yaml.0, 0);
        self.text + "\n"
    }

    fn push(&mut self, c: char) {
        self.text.push(c);
        self.column = if c == '\n' { 0 } else { self.column + 1 };
    }

    fn write(&mut self, text: &str) {
        text.chars().for_each(|c| self.push(c));
    }

    fn new_line(&mut self, indent: usize) {
        self.push('\n');
        (0..indent).for_each(|_| self.push(' '));
    }

    fn is_past(&self, width: usize) -> bool {
        self.folds && self.column > width
    }

    /// Begins where the text stands. Further lines have `indent`.
    fn value(&mut self, value: &Value, indent: usize) {
        match value {
            Value::Mapping(map) if !map.is_empty() => {
                let mut entries: Vec<_> = map.iter().collect();
                if self.canonical {
                    entries.sort_by_cached_key(|(key, _)| Node(key).text());
                }
                for (n, (key, value)) in entries.into_iter().enumerate() {
                    if n > 0 {
                        self.new_line(indent);
                    }
                    self.entry(key, value, indent);
                }
            }
            Value::Sequence(items) if !items.is_empty() => {
                for (n, item) in items.iter().enumerate() {
                    if n > 0 {
                        self.new_line(indent);
                    }
                    self.write("- ");
                    self.value(item, indent + 2);
                }
            }
            Value::Mapping(_) => self.write("{}"),
            Value::Sequence(_) => self.write("[]"),
            Value::Null => self.write("null"),
            Value::Bool(truth) => self.write(&truth.to_string()),
            Value::Number(number) => self.write(&number.to_string()),
            Value::String(text) => self.string(text, indent),
            Value::Tagged(tagged) => match tagged.value.as_str().filter(|it| TYPED.is_match(it)) {
                Some(bare) if self.canonical => self.write(&resolved(bare)),
                Some(bare) => self.write(bare),
                None => self.value(&tagged.value, indent),
            },
        }
    }

    fn entry(&mut self, key: &Value, value: &Value, indent: usize) {
        let folds = std::mem::take(&mut self.folds);
        self.value(key, indent);
        self.folds = folds;
        self.push(':');
        let mut inner = indent + 2;
        match value {
            Value::Mapping(map) if !map.is_empty() => self.new_line(inner),
            Value::Sequence(items) if !items.is_empty() => {
                inner = indent;
                self.new_line(inner);
            }
            _ => self.push(' '),
        }
        self.value(value, inner);
    }

    fn string(&mut self, text: &str, indent: usize) {
        if is_a_name(text) {
            self.column += text.len();
            return self.text.push_str(text);
        }
        let is_odd = |c: char| c != '\n' && !is_printable(c);
        let breaks_badly = !self.folds || text.contains(" \n") || text.contains("\n ");
        if text.contains(is_odd) || (text.contains('\n') && breaks_badly) {
            return self.escaped(text, indent);
        }
        // Our own parser follows YAML 1.2, in which `1e3` is a number.
        let is_number =
            text.parse::<f64>().is_ok() || text.trim_start_matches(['+', '-']).starts_with("0o");
        let quote = if needs_quotes(text) || (is_number && !self.canonical) { "'" } else { "" };
        let chars: Vec<_> = text.chars().collect();
        self.write(quote);
        for (n, &c) in chars.iter().enumerate() {
            let (before, after) = (n.checked_sub(1).map(|n| chars[n]), chars.get(n + 1).copied());
            let is_lone = [before, after].iter().all(|side| side.is_some_and(|it| it != ' '));
            match c {
                ' ' if is_lone && self.is_past(WIDTH) => self.new_line(indent),
                '\n' => {
                    self.push('\n');
                    if after != Some('\n') {
                        self.new_line(indent);
                    }
                }
                '\'' if !quote.is_empty() => self.write("''"),
                c => self.push(c),
            }
        }
        self.write(quote);
    }

    /// In double quotes. A line may be folded before a space or after an escape.
    fn escaped(&mut self, text: &str, indent: usize) {
        let chars: Vec<_> = text.chars().collect();
        let mut follows_escape = false;
        self.push('"');
        for (n, &c) in chars.iter().enumerate() {
            let is_inner = n > 0 && n + 1 < chars.len();
            let escape = escape_of(c);
            if let Some(escape) = &escape {
                self.write(escape);
            }
            if is_inner && (escape.is_some() || follows_escape || c == ' ') {
                let (next, overshoot) = if escape.is_some() { (chars[n + 1], 1) } else { (c, 0) };
                if self.is_past(WIDTH + overshoot) {
                    self.push('\\');
                    self.new_line(indent);
                    self.write(if next == ' ' { "\\" } else { "" });
                }
            }
            follows_escape = escape.is_some();
            if !follows_escape {
                self.push(c);
            }
        }
        self.push('"');
    }
}

/// Most keys are like this, and neither version of YAML takes one for anything but text.
fn is_a_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.contains(['_', '-'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn escape_of(c: char) -> Option<String> {
    let named = "\0\u{7}\u{8}\t\n\u{b}\u{c}\r\u{1b}\"\\\u{85}\u{2028}\u{2029}".chars();
    match named.zip("0abtnvfre\"\\NLP".chars()).find(|(it, _)| *it == c) {
        Some((_, letter)) => Some(format!("\\{letter}")),
        None if is_printable(c) && c <= '\u{ffff}' => None,
        None if c <= '\u{ff}' => Some(format!("\\x{:02X}", c as u32)),
        None if c <= '\u{ffff}' => Some(format!("\\u{:04X}", c as u32)),
        None => Some(format!("\\U{:08X}", c as u32)),
    }
}

fn needs_quotes(text: &str) -> bool {
    ["", "-", "?"].contains(&text)
        || text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        || text.ends_with([' ', ':'])
        || ["\n", ": ", " #"].iter().any(|part| text.contains(part))
        || TYPED.is_match(text)
}

/// A bare value, as PyYAML writes what it took it for.
fn resolved(bare: &str) -> String {
    match bare.to_lowercase().as_str() {
        "yes" | "on" => "true".to_owned(),
        "no" | "off" => "false".to_owned(),
        _ => bare.replace(['T', 't'], " ").replace('Z', "+00:00"),
    }
}
