use std::io::{Cursor, Write};

use city_documents::{Format, Place};
use city_formats::{extract, inside};
use mail_parser::decoders::base64::base64_decode;

use crate::{fixture, placed, texts};

const PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

fn message() -> String {
    format!(
        "From: Accounts <accounts@example.com>\nTo: office@example.com\n\
         Date: Fri, 14 Mar 2025 09:30:00 +0100\nSubject: =?iso-8859-1?Q?Caf=E9?= rent\n\
         MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=a\n\n\
         --a\nContent-Type: multipart/alternative; boundary=b\n\n\
         --b\nContent-Type: text/plain\n\n900 750\n\
         --b\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n\
         <p><s>900</s> 750 =E2=82=AC</p>\n--b--\n\
         --a\nContent-Type: text/csv\nContent-Disposition: attachment; filename=\"due: May.csv\"\n\
         Content-Transfer-Encoding: quoted-printable\n\nRent,=A3900\n\
         --a\nContent-Type: image/png; name=logo.png\nContent-Transfer-Encoding: base64\n\n{PIXEL}\n\
         --a\nContent-Type: application/octet-stream; name=logo.png\n\
         Content-Transfer-Encoding: base64\n\nAAECAwAB\n\
         --a\nContent-Type: message/rfc822\n\nFrom: bank@example.com\nSubject: Earlier\n\nOne\n\nTwo\n--a--\n"
    )
}

#[test]
fn a_message_is_decoded_with_its_attachments() {
    let mail = extract(Format::of("no ending"), message().as_bytes()).unwrap();
    assert_eq!(
        placed(&mail),
        [
            "paragraph 1: From: Accounts <accounts@example.com>\nTo: office@example.com\n\
             Date: Fri, 14 Mar 2025 09:30:00 +0100\nSubject: Café rent\n\
             Attachments: due_ May.csv, logo.png, logo (2).png, attachment.eml",
            "paragraph 2: [struck: 900] 750 €",
            "due_ May.csv:line 1: Rent,£900",
            "attachment.eml:paragraph 1: From: bank@example.com\nSubject: Earlier",
            "attachment.eml:paragraph 2: One",
            "attachment.eml:paragraph 3: Two",
        ]
    );
    assert_eq!(mail.scans, [Place::Page(1).within("logo.png")]);
    assert!(mail.gaps[0].starts_with("“logo (2).png” is not read: its format is unknown"));
}

#[test]
fn the_heading_says_where_an_answer_would_go() {
    let mail = "From: bank@example.com\nReply-To: other@example.org\n\nPay";
    assert_eq!(
        texts(&extract(Format::Mail, mail.as_bytes()).unwrap()),
        ["From: bank@example.com\nReply-To: other@example.org", "Pay"]
    );
}

#[test]
fn a_mailbox_numbers_its_messages() {
    let start = "From accounts@example.com Fri Mar 14 09:30:00 2025\n";
    let mailbox = format!("{start}Subject: First\n\n>From now on\n\n{start}{}", message());
    let all = extract(Format::of("inbox.mbox"), mailbox.as_bytes()).unwrap();
    assert_eq!(placed(&all)[1], "message 1:paragraph 2: From now on");
    assert_eq!(all.scans[0].to_string(), "message 2:logo.png:page 1");
    let (picture, _) = inside(mailbox.as_bytes(), &all.scans[0]).unwrap();
    assert_eq!(*picture, base64_decode(PIXEL.as_bytes()).unwrap());
}

#[test]
fn a_note_or_a_patch_that_looks_like_mail_stays_text() {
    let patch =
        "From 1a2b Mon Sep 17 00:00:00 2001\nMIME-Version: 1.0\n\n---\ndiff --git a/a b/a\n";
    for text in ["From: the office\nSubject: keys\n\nThey are here.", patch] {
        assert_eq!(
            extract(Format::Text, text.as_bytes()).unwrap().passages[0].place,
            Place::Line(1)
        );
    }
}

#[test]
fn outlook_s_message_has_its_body_its_files_and_its_forwarded_mail() {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let body = r"{\rtf1\ansi\fromhtml1{\*\htmltag <p><s>}900{\*\htmltag </s>}\htmlrtf twice\htmlrtf0  caf\'e9}";
    let sent = [
        [0; 32].as_slice(),
        &[0x40, 0, 0x39, 0, 0, 0, 0, 0],
        &133_864_182_000_000_000_u64.to_le_bytes(),
    ];
    let (first, second) = ("__attach_version1.0_#00000000", "__attach_version1.0_#00000001");
    let inner = format!("{second}/__substg1.0_3701000D");
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (folder, name, bytes) in [
        ("", "__properties_version1.0", sent.concat()),
        ("", "__substg1.0_0037001E", b"Rent \xa3900".to_vec()),
        ("", "__substg1.0_0050001F", wide("Bank")),
        ("", "__substg1.0_007D001F", wide("Reply-To: Bank <other@example.org>\r\n\r\n")),
        ("", "__substg1.0_10090102", compressed_rtf::compress_rtf(body).unwrap()),
        (first, "__substg1.0_3707001F", wide("costs.xls")),
        (first, "__substg1.0_37010102", fixture("old.xls")),
        (second, "__substg1.0_3001001F", wide("Earlier")),
        (&inner, "__properties_version1.0", vec![0; 24]),
        (&inner, "__substg1.0_1000001F", wide("Sent before")),
    ] {
        file.create_storage_all(format!("/{folder}")).unwrap();
        file.create_stream(format!("{folder}/{name}")).unwrap().write_all(&bytes).unwrap();
    }
    let mail = extract(Format::Text, &file.into_inner().into_inner()).unwrap();
    assert_eq!(
        texts(&mail)[..2],
        [
            "Reply-To: Bank <other@example.org>\n\
             Date: Fri, 14 Mar 2025 09:30:00 +0000\nSubject: Rent £900\nAttachments: costs.xls, Earlier.msg",
            "[struck: 900] café"
        ]
    );
    assert!(placed(&mail).contains(&"costs.xls:Costs!B2: 12,400.00".to_owned()));
    assert_eq!(placed(&mail).last().unwrap(), "Earlier.msg:paragraph 1: Sent before");
    assert_eq!(mail.gaps, ["In “costs.xls”: The sheet “Margins” is hidden in Excel."]);
}

#[test]
fn the_plain_form_is_read_when_the_formatted_one_is_empty() {
    let mail = "From: bank@example.com\nContent-Type: multipart/alternative; boundary=b\n\n\
        --b\nContent-Type: text/plain\n\nPay 900\n--b\nContent-Type: text/html\n\n<p> </p>\n--b--\n";
    assert_eq!(texts(&extract(Format::Mail, mail.as_bytes()).unwrap())[1..], ["Pay 900"]);
}

#[test]
fn a_flowed_text_has_the_lines_that_its_writer_typed() {
    let read = |kind: &str, body: &str| {
        let mail = format!("From: bank@example.com\nContent-Type: text/plain{kind}\n\n{body}");
        texts(&extract(Format::Mail, mail.as_bytes()).unwrap())[1..].join("|")
    };
    let quoted = "> Pets are \n> not allowed \nThey \nare.\n From now\n-- \nAccounts";
    assert_eq!(
        read("; format=flowed", quoted),
        "> Pets are not allowed\nThey are.\nFrom now\n--\nAccounts"
    );
    assert_eq!(read("; Format=Flowed; DelSp=Yes", "Pay 12 \n500  \nnow"), "Pay 12500 now");
    assert_eq!(read("", "Pay 12 \n500"), "Pay 12\n500");
}
