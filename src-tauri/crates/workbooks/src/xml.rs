//! Finds elements in XML by name alone, and replaces them without touching the text around them.

use std::{borrow::Cow, ops::Range};

use city_documents::{Unread, package::escaped};
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

pub struct Element<'a> {
    start: BytesStart<'a>,
    /// Where all of it is, and where its content is.
    pub at: Range<usize>,
    pub within: Range<usize>,
    pub inner: &'a str,
    pub whole: &'a str,
}

/// What [`each`] relies on.
pub fn check(xml: &str) -> Result<(), Unread> {
    let (mut reader, mut depth) = (Reader::from_str(xml), 0_i64);
    loop {
        match reader.read_event().or(Err(Unread::Damaged))? {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => return if depth == 0 { Ok(()) } else { Err(Unread::Damaged) },
            _ => {}
        }
    }
}

/// The outermost elements of that name, at any depth.
pub fn each<'a>(xml: &'a str, name: &str) -> impl Iterator<Item = Element<'a>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().check_end_names = false;
    std::iter::from_fn(move || {
        loop {
            let from = reader.buffer_position() as usize;
            let (start, is_empty) = match reader.read_event().ok()? {
                Event::Start(start) if local(start.name().0) == name => (start, false),
                Event::Empty(start) if local(start.name().0) == name => (start, true),
                Event::Eof => return None,
                _ => continue,
            };
            let opened = reader.buffer_position() as usize;
            let end =
                if is_empty { opened } else { reader.read_to_end(start.name()).ok()?.end as usize };
            let (at, within) = (from..reader.buffer_position() as usize, opened..end);
            let (whole, inner) = (xml.get(at.clone())?, xml.get(within.clone())?);
            return Some(Element { start, at, within, inner, whole });
        }
    })
}

pub fn first<'a>(xml: &'a str, name: &str) -> Option<Element<'a>> {
    each(xml, name).next()
}

/// The XML, with each element of that name replaced by what `change` gives, if it gives anything.
pub fn replace(
    xml: &str,
    name: &str,
    mut change: impl FnMut(&Element) -> Option<String>,
) -> String {
    let (mut done, mut from) = (String::with_capacity(xml.len()), 0);
    for element in each(xml, name) {
        if let Some(new) = change(&element) {
            done.extend([xml.get(from..element.at.start).unwrap_or_default(), &new]);
            from = element.at.end;
        }
    }
    done + xml.get(from..).unwrap_or_default()
}

/// Adds a child at the end of a list, which counts it if it counts at all.
pub fn add_to(xml: &str, list: &str, child: &str) -> String {
    replace(xml, list, |list| {
        let inner = [list.inner, &prefixed(child, list.prefix())].concat();
        let count = list.number("count").map(|count| (count + 1).to_string());
        Some(list.rebuilt(&[("count", count.as_deref())], &inner))
    })
}

/// Some programs give every element a prefix. Our XML has `<` only in its tags.
pub fn prefixed(xml: &str, prefix: &str) -> String {
    let is_prefixed = xml.starts_with(&format!("<{prefix}"));
    if is_prefixed {
        xml.to_owned()
    } else {
        xml.replace('<', &format!("<{prefix}"))
            .replace(&format!("<{prefix}/"), &format!("</{prefix}"))
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

fn plain(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Cow::into_owned)
}

impl Element<'_> {
    /// With its colon.
    pub fn prefix(&self) -> &str {
        let name = self.start.name().0;
        name.strip_suffix(local(name)).unwrap_or_default()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let mut all = self.start.attributes();
        all.with_checks(false)
            .flatten()
            .find(|it| local(it.key.0) == name)
            .map(|it| plain(&it.value))
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }

    pub fn text(&self) -> String {
        let kept = self.inner.strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>"));
        kept.map_or_else(|| plain(self.inner), str::to_owned)
    }

    /// With these attributes set, or with `None` removed.
    pub fn with(&self, changes: &[(&str, Option<&str>)]) -> String {
        self.rebuilt(changes, self.inner)
    }

    pub fn with_text(&self, text: &str) -> String {
        self.rebuilt(&[], &escaped(text))
    }

    pub fn rebuilt(&self, changes: &[(&str, Option<&str>)], inner: &str) -> String {
        let (name, mut left) = (self.start.name().0, changes.to_vec());
        let mut tag = format!("<{name}");
        for old in self.start.attributes().with_checks(false).flatten() {
            let value = match left.iter().position(|it| it.0 == local(old.key.0)) {
                Some(at) => left.remove(at).1.map(escaped),
                None => Some(old.value.replace('"', "&quot;")),
            };
            tag.extend(value.map(|value| format!(" {}=\"{value}\"", old.key.0)));
        }
        tag.extend(
            left.iter().filter_map(|(key, it)| Some(format!(" {key}=\"{}\"", escaped((*it)?)))),
        );
        if inner.is_empty() { tag + "/>" } else { format!("{tag}>{inner}</{name}>") }
    }
}
