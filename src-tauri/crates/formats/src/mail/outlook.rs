//! A message as Outlook saves it, which [MS-OXMSG] describes: a stream for each long property.

use city_documents::Unread;
use encoding_rs::Encoding;
use mail_parser::DateTime;

use super::{Body, Message, mime, person};
use crate::{bytes::Bytes, compound::Compound, html};

pub const STREAM: &str = "__properties_version1.0";
/// From 1601, where Windows counts from, to 1970.
const EPOCH_SECONDS: i64 = 11_644_473_600;

const SUBJECT: u16 = 0x0037;
const SENT: u16 = 0x0039;
const REPLY_TO: u16 = 0x0050;
const HEADING_AS_SENT: u16 = 0x007d;
const RECIPIENT_KIND: u16 = 0x0c15;
const SENDER: u16 = 0x0c1a;
const SHOWN_TO: u16 = 0x0e04;
const RECEIVED: u16 = 0x0e06;
const TEXT: u16 = 0x1000;
const RTF: u16 = 0x1009;
const HTML: u16 = 0x1013;
const NAME: u16 = 0x3001;
const ATTACHMENT: u16 = 0x3701;
const HTML_CODE_PAGE: u16 = 0x3fde;
const CODE_PAGE: u16 = 0x3ffd;
/// Of each of these, the first that is there counts.
const SENDER_ADDRESSES: [u16; 2] = [0x5d01, 0x0c1f];
const ADDRESSES: [u16; 2] = [0x39fe, 0x3003];
const FILE_NAMES: [u16; 3] = [0x3707, 0x3704, NAME];

struct Properties<'f, 'a> {
    file: &'f mut Compound<'a>,
    /// Of the strings that are not UTF-16.
    encoding: Option<&'static Encoding>,
}

pub fn open(file: &mut Compound) -> Message {
    let mut all = Properties { file, encoding: None };
    all.encoding = all.code_page(CODE_PAGE);
    let bodies = all.body().into_iter().collect();
    let mut message = Message { heading: all.heading(), bodies, ..Message::default() };
    for folder in all.file.folders("__attach_version1.0_") {
        let name = FILE_NAMES.into_iter().find_map(|id| all.text(&folder, id));
        let name = name.unwrap_or_else(|| "attachment".to_owned());
        match all.bytes(&folder, ATTACHMENT) {
            Some(bytes) => message.attach(&name, Ok(bytes)),
            None => match all.file.copy_of(&format!("{folder}/__substg1.0_{ATTACHMENT:04X}000D")) {
                Ok(inner) => {
                    message.attach(&format!("{}.msg", name.trim_end_matches(".msg")), Ok(inner))
                }
                Err(_) => message.attach(&name, Err(Unread::UnknownFormat)),
            },
        }
    }
    message
}

impl Properties<'_, '_> {
    fn heading(&mut self) -> Vec<(&'static str, String)> {
        let mut people = [Vec::new(), Vec::new(), Vec::new()];
        for folder in self.file.folders("__recip_version1.0_") {
            let kind = self.number(&folder, RECIPIENT_KIND).unwrap_or(1) & 3;
            people[kind.max(1) as usize - 1].push(self.person(&folder, NAME, ADDRESSES));
        }
        let [to, copy, blind] = people.map(|all| all.join(", "));
        let sent = self.number("", SENT).or_else(|| self.number("", RECEIVED));
        let sent =
            sent.map(|time| DateTime::from_timestamp((time / 10_000_000) as i64 - EPOCH_SECONDS));
        // Outlook's own list has the names alone, which may hide another address.
        let reply_to = self.text("", HEADING_AS_SENT).and_then(|it| mime::reply_to(&it));
        vec![
            ("From", self.person("", SENDER, SENDER_ADDRESSES)),
            ("Reply-To", reply_to.or_else(|| self.text("", REPLY_TO)).unwrap_or_default()),
            ("To", if to.is_empty() { self.text("", SHOWN_TO).unwrap_or_default() } else { to }),
            ("Cc", copy),
            ("Bcc", blind),
            ("Date", sent.map(|date| date.to_rfc822()).unwrap_or_default()),
            ("Subject", self.text("", SUBJECT).unwrap_or_default()),
        ]
    }

    /// The richest of its forms.
    fn body(&mut self) -> Option<Body> {
        let page = self.bytes("", HTML).map(|page| match self.code_page(HTML_CODE_PAGE) {
            Some(encoding) => encoding.decode(&page).0.into_owned(),
            None => html::decode(&page).into_owned(),
        });
        let page = page.or_else(|| self.text("", HTML)).map(Body::Html);
        let rich = page.or_else(|| {
            let packed = self.bytes("", RTF).filter(|packed| packed.len() > 16)?;
            // Stored as it is, often with a false size, on which the library would panic.
            if packed[8..].starts_with(b"MELA") {
                return Some(Body::Rtf(packed[16..].to_vec()));
            }
            // The library gives each byte as the letter of that number.
            let letters = compressed_rtf::decompress_rtf(&packed).ok()?;
            Some(Body::Rtf(letters.chars().map(|letter| letter as u8).collect()))
        });
        rich.or_else(|| self.text("", TEXT).map(Body::Text))
    }

    fn code_page(&mut self, id: u16) -> Option<&'static Encoding> {
        codepage::to_encoding(self.number("", id)? as u16)
    }

    fn stream(&mut self, folder: &str, id: u16, kind: u16) -> Option<Vec<u8>> {
        self.file.stream(&format!("{folder}/__substg1.0_{id:04X}{kind:04X}")).ok()
    }

    fn bytes(&mut self, folder: &str, id: u16) -> Option<Vec<u8>> {
        self.stream(folder, id, 0x102)
    }

    fn text(&mut self, folder: &str, id: u16) -> Option<String> {
        let wide = self.stream(folder, id, 0x1f).map(|bytes| Bytes(&bytes).utf16());
        let text = wide.or_else(|| {
            let bytes = self.stream(folder, id, 0x1e)?;
            let text = self
                .encoding
                .map_or_else(|| city_documents::decode(&bytes), |it| it.decode(&bytes).0);
            Some(text.trim_end_matches('\0').to_owned())
        });
        text.filter(|text| !text.is_empty())
    }

    /// Short properties are in one list, after a heading whose size depends on where that is.
    fn number(&mut self, folder: &str, id: u16) -> Option<u64> {
        let list = self.file.stream(&format!("{folder}/{STREAM}")).ok()?;
        let heading = if folder.is_empty() { 32 - list.len() % 16 } else { 8 };
        let mut entries = list.get(heading..)?.chunks_exact(16).map(Bytes);
        let entry = entries.find(|entry| entry.at(2).u16() == Some(id))?;
        Some(u64::from_le_bytes(entry.at(8).0.try_into().ok()?))
    }

    fn person(&mut self, folder: &str, name: u16, addresses: [u16; 2]) -> String {
        let address = addresses
            .into_iter()
            .filter_map(|id| self.text(folder, id))
            .find(|it| it.contains('@'));
        person(&self.text(folder, name).unwrap_or_default(), &address.unwrap_or_default())
    }
}
