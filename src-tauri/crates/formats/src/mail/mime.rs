//! Mail as it is sent, and mailboxes of it.

use city_documents::Unread;
use mail_parser::{
    Address, Encoding, MessageParser, MessagePart, MimeHeaders, PartType,
    decoders::{
        base64::base64_decode, html::html_to_text, quoted_printable::quoted_printable_decode,
    },
    mailbox::mbox::MessageIterator,
};

use super::{Body, Message, person};
use crate::html;

/// Each message of a mailbox, with the name that its places are within.
pub fn mailbox(bytes: &[u8]) -> impl Iterator<Item = (String, Result<Vec<u8>, Unread>)> {
    (1..).zip(MessageIterator::new(unmarked(bytes))).map(|(number, message)| {
        (
            format!("message {number}"),
            message.map(|it| it.unwrap_contents()).or(Err(Unread::Damaged)),
        )
    })
}

pub fn open(bytes: &[u8]) -> Result<Message, Unread> {
    let bytes = unmarked(bytes);
    let mail = MessageParser::default().parse(bytes).ok_or(Unread::Damaged)?;
    let heading = vec![
        ("From", people(mail.from())),
        ("Reply-To", people(mail.reply_to())),
        ("To", people(mail.to())),
        ("Cc", people(mail.cc())),
        ("Bcc", people(mail.bcc())),
        ("Date", mail.date().map(|date| date.to_rfc822()).unwrap_or_default()),
        ("Subject", mail.subject().unwrap_or_default().to_owned()),
    ];
    let mut message = Message { heading, ..Message::default() };
    // Of a body in two forms, these are the ones that a mail program shows.
    let has_words = |part: &MessagePart| {
        part.text_contents().is_some_and(|it| !html_to_text(it).trim().is_empty())
    };
    let is_blank = !mail.html_bodies().any(has_words);
    for part in
        mail.html_bodies().chain(mail.text_bodies().filter(|it| is_blank && !it.is_text_html()))
    {
        message.bodies.extend(match (&part.body, unlabelled(part, bytes)) {
            (PartType::Html(_), Some(raw)) => Some(Body::Html(html::decode(&raw).into_owned())),
            (PartType::Text(_), Some(raw)) => Some(plain(part, &city_documents::decode(&raw))),
            (PartType::Html(page), None) => Some(Body::Html(page.to_string())),
            (PartType::Text(text), None) => Some(plain(part, text)),
            _ => None,
        });
    }
    for part in mail.attachments() {
        let content = match &part.body {
            PartType::Text(text) | PartType::Html(text) => {
                unlabelled(part, bytes).unwrap_or_else(|| text.as_bytes().to_vec())
            }
            _ => part.contents().to_vec(),
        };
        let whole = if part.is_encoding_problem { Err(Unread::Damaged) } else { Ok(content) };
        message.attach(&name(part), whole);
    }
    Ok(message)
}

/// A flowed text (RFC 3676) is cut into lines only for sending, even in the middle of a number.
fn plain(part: &MessagePart, text: &str) -> Body {
    let says = |name, value: &str| {
        let said = part.content_type().and_then(|kind| kind.attribute(name));
        said.is_some_and(|said| said.eq_ignore_ascii_case(value))
    };
    if !says("format", "flowed") {
        return Body::Text(text.to_owned());
    }
    let (mut whole, mut flowing) = (String::new(), None);
    for line in text.lines() {
        let rest = line.trim_start_matches('>');
        let (depth, rest) = (line.len() - rest.len(), rest.strip_prefix(' ').unwrap_or(rest));
        let begins_signature = rest == "-- ";
        if flowing != Some(depth) || begins_signature {
            whole.extend(["\n", &">".repeat(depth), if depth > 0 { " " } else { "" }]);
        }
        let cut = rest.strip_suffix(' ').filter(|_| !begins_signature);
        flowing = cut.map(|_| depth);
        whole += cut.filter(|_| says("delsp", "yes")).unwrap_or(rest);
    }
    Body::Text(whole)
}

/// The addresses for an answer, in a heading as it was sent.
pub fn reply_to(heading: &str) -> Option<String> {
    Some(people(Some(MessageParser::default().parse_headers(heading)?.reply_to()?)))
}

fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

/// The bytes of a text that the parser took for UTF-8, though it is not.
fn unlabelled(part: &MessagePart, mail: &[u8]) -> Option<Vec<u8>> {
    part.text_contents().filter(|text| text.contains(char::REPLACEMENT_CHARACTER))?;
    let raw = mail.get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.to_vec()),
    }
}

fn name(part: &MessagePart) -> String {
    let ending = match part.content_type().and_then(|kind| kind.subtype()) {
        _ if part.is_message() => "eml",
        Some("plain") | None => "txt",
        Some(kind) => kind,
    };
    part.attachment_name().map_or_else(|| format!("attachment.{ending}"), str::to_owned)
}

fn people(addresses: Option<&Address>) -> String {
    let all = addresses.into_iter().flat_map(Address::iter);
    let all = all.map(|it| person(it.name().unwrap_or_default(), it.address().unwrap_or_default()));
    all.collect::<Vec<_>>().join(", ")
}
