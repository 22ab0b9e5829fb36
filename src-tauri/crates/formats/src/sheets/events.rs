//! XML as it streams by, for the parts that are too large to hold as a tree.

use std::{borrow::Cow, io::BufRead, str::FromStr};

use city_documents::Unread;
use quick_xml::{
    Reader,
    escape::{resolve_predefined_entity, unescape},
    events::{BytesStart, Event},
};

/// Of one tag or one stretch of text.
const MAX_STEP_BYTES: u64 = 64 << 20;

/// Names are without their prefix.
pub enum Step<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub struct Tag<'a>(&'a BytesStart<'a>);

impl<'a> Tag<'a> {
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let mut all = self.0.attributes();
        all.with_checks(false);
        all.flatten().map(|it| match it.value {
            Cow::Borrowed(value) => (local(it.key.0), unescape(value).unwrap_or(value.into())),
            owned => (local(it.key.0), owned),
        })
    }

    pub fn get(self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn number<T: FromStr>(self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }
}

/// An empty element opens and closes.
pub fn each(
    source: impl BufRead,
    mut visit: impl FnMut(Step) -> Result<(), Unread>,
) -> Result<(), Unread> {
    let (mut reader, mut buffer) = (Reader::from_reader(source.take(MAX_STEP_BYTES)), Vec::new());
    let mut depth = 0_usize;
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_STEP_BYTES);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(Unread::TooLarge);
        }
        match event.or(Err(Unread::Damaged))? {
            Event::Start(tag) => {
                depth += 1;
                visit(Step::Open(local(tag.name().0), Tag(&tag)))?;
            }
            Event::Empty(tag) => {
                visit(Step::Open(local(tag.name().0), Tag(&tag)))?;
                visit(Step::Close(local(tag.name().0)))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Step::Close(local(tag.name().0)))?;
            }
            Event::Text(text) => visit(Step::Text(&text.xml10_content()))?,
            Event::CData(text) => visit(Step::Text(&text.xml10_content()))?,
            Event::GeneralRef(name) => {
                let letter = name.resolve_char_ref().ok().flatten().map(String::from);
                let named = resolve_predefined_entity(&name.xml10_content());
                visit(Step::Text(letter.as_deref().or(named).ok_or(Unread::Damaged)?))?;
            }
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err(Unread::Damaged),
            _ => {}
        }
    }
}

fn local(name: &str) -> &str {
    let colon = name.bytes().position(|byte| byte == b':');
    colon.and_then(|at| name.get(at + 1..)).unwrap_or(name)
}
