//! Whether the app that opens a file could run something in it. Apps go by content as much as by
//! name, and so does this.

use city_documents::{Content, Format, Unread, decode};

use crate::{File, compound::Compound, package::Package};

/// In the names of parts, without case: macros, Excel's older macro sheets, controls, and Java.
const ACTIVE_PARTS: [&str; 6] =
    ["vbaproject", "macrosheets/", "activex/", "scripts/", "manifest.mf", ".class"];
/// In a package's list of types, which tells such parts under any name.
const ACTIVE_TYPES: [&str; 3] = ["vbaproject", "macrosheet", "activex"];
/// Where Word and Excel keep macros in their older formats.
const MACRO_FOLDERS: [&str; 2] = ["Macros", "_VBA_PROJECT_CUR"];
/// The record that begins a macro sheet, in Excel 97 and in Excel 5.
const MACRO_SHEETS: [&[u8]; 2] = [b"\x09\x08\x10\0\0\x06\x40\0", b"\x09\x08\x08\0\0\x05\x40\0"];
/// PowerPoint's record on macros. Its second number says whether there are any.
const MACRO_NOTE: &[u8] = b"\x02\0\0\x04\x0c\0\0\0";
/// How text begins that a desktop takes for a program, a page or a sheet of macros.
const ACTIVE_STARTS: [&str; 7] = ["#!", "@echo", "id;p", "<?", "<svg", "<!doctype", "<html"];

pub fn runs_code(format: Format, bytes: &[u8]) -> Result<bool, Unread> {
    match Content::of(format, bytes) {
        _ if bytes.is_empty() => Ok(false),
        _ if bytes.starts_with(b"#!") => Ok(true),
        Content::Picture => Ok(false),
        Content::Pdf => city_pages::shown::has_scripts(bytes),
        Content::Zip => in_package(&mut Package::open(bytes)?),
        Content::Compound => in_compound(bytes),
        // A mail program runs nothing, but an office program takes this for a page with macros.
        Content::Mail | Content::Mailbox => Ok(format != Format::Mail),
        Content::Rtf => Ok([&b"\\objupdate"[..], b"\\objautlink", b"\\*\\template", b"DDEAUTO"]
            .iter()
            .any(|word| has(bytes, word))),
        Content::Text => Ok(in_text(format, &decode(bytes).to_lowercase())),
        Content::Html | Content::OfficeXml | Content::Unknown => Ok(true),
    }
}

fn has(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|it| it == part)
}

fn in_text(format: Format, text: &str) -> bool {
    // A spreadsheet starts the program in a cell such as `=cmd|'/c …'!A1`.
    let calls = |cell: &str| {
        let cell = cell.trim_start_matches(['"', ' ']);
        let has_link = cell.split_once('|').is_some_and(|(_, rest)| rest.contains('!'));
        cell.starts_with(['=', '+', '-', '@']) && (has_link || cell.contains("dde("))
    };
    ACTIVE_STARTS.iter().any(|start| text.trim_start().starts_with(start))
        || text.lines().any(|line| line.trim() == "[desktop entry]")
        || (format != Format::Text && text.split([',', ';', '\t', '\n', '\r']).any(calls))
        || text.split("```").next().is_some_and(|before_code| before_code.contains("<script"))
}

fn in_package(package: &mut Package) -> Result<bool, Unread> {
    let names: Vec<_> = package.zip.file_names().flatten().map(String::from).collect();
    for name in names.iter().filter(|name| !name.ends_with('/')) {
        let small = name.to_lowercase();
        let words: &[&str] = match () {
            () if ACTIVE_PARTS.iter().any(|part| small.contains(part)) => return Ok(true),
            // LibreOffice lists its libraries of macros even if they are empty.
            () if small.starts_with("basic/") && !small.contains("/script-l") => return Ok(true),
            () if small == "[content_types].xml" => &ACTIVE_TYPES,
            () if small.contains("externallinks/") => &["ddelink"],
            // A template on another computer brings its macros with it.
            () if small.ends_with("settings.xml.rels") => &["\"http", "\"\\\\", "\"file://\\\\"],
            () if small.starts_with("word/") && small.ends_with(".xml") => &["ddeauto"],
            () => continue,
        };
        let text = package.text(name)?.to_lowercase();
        if words.iter().any(|word| text.contains(word)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn in_compound(bytes: &[u8]) -> Result<bool, Unread> {
    // Such a file may also be an installer, or locked so that nothing can be seen of it.
    Ok(match File::of_compound(Compound::open(bytes)?)? {
        File::Doc(file) => MACRO_FOLDERS.iter().any(|name| file.has(name)),
        File::Xls(mut file) => {
            let books = crate::xls::STREAMS.iter().filter_map(|name| file.stream(name).ok());
            let books: Vec<_> = books.collect();
            // The record after the first says whether the rest is encrypted.
            if books.iter().any(|book| book.get(20..22) == Some(b"\x2f\0")) {
                return Err(Unread::Locked);
            }
            MACRO_FOLDERS.iter().any(|name| file.has(name))
                || books.iter().any(|book| MACRO_SHEETS.iter().any(|start| has(book, start)))
        }
        File::Ppt(mut file) => {
            let show = file.stream(crate::ppt::STREAM)?;
            show.windows(13).any(|it| it.starts_with(MACRO_NOTE) && it.ends_with(&[1]))
        }
        _ => false,
    })
}
