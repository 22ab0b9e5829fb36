//! Turns the bytes of a file into passages.

mod active;
mod archive;
mod arrangement;
mod bytes;
mod compound;
mod doc;
mod docx;
mod drawing;
mod embedded;
mod html;
mod mail;
mod members;
mod odf;
mod omitted;
mod package;
mod paint;
mod pictures;
mod ppt;
mod pptx;
mod prose;
mod rtf;
mod shapes;
mod sheets;
mod shown;
mod slides;
mod xml;

use std::{borrow::Cow, cell::Cell};

use city_documents::{
    Content, Document, Format, MAX_FILE_BYTES, Place, Reading, Unread, plain_text,
};

pub use self::{
    active::runs_code,
    sheets::grids::grids,
    shown::{member, outline},
};
use self::{
    compound::Compound,
    members::Nesting,
    package::MAX_UNPACKED_BYTES,
    pictures::Pictures,
    prose::Prose,
    sheets::{xls, xlsb, xlsx},
    xml::Element,
};

pub use package::Package;
pub use sheets::Numbers;

/// A file, opened far enough to tell what it is.
enum File<'a> {
    /// Each with the name of its main part.
    Docx(Package<'a>, String),
    Xlsx(Package<'a>, String),
    Xlsb(Package<'a>, String),
    Pptx(Package<'a>, String),
    OpenDocument(Package<'a>),
    Archive(Package<'a>),
    Doc(Compound<'a>),
    Xls(Compound<'a>),
    Ppt(Compound<'a>),
    Message(mail::Message),
    Mailbox,
    Rtf,
    Html,
    OfficeXml,
    Pages,
    Text,
}

/// Reads in this process, which a bad file can stall or end. The product uses [`city_documents::Parser`].
pub fn extract(format: Format, bytes: &[u8]) -> Result<Document, Unread> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Unread::TooLarge);
    }
    let (room, shows_formulas) = (&Cell::new(MAX_UNPACKED_BYTES), format == Format::Formulas);
    read(format, bytes, Nesting { depth: 0, in_zip: false, shows_formulas, room })
}

/// The bytes of the PDF or picture that holds a place, and the number of its page there.
pub fn inside<'a>(bytes: &'a [u8], place: &Place) -> Result<(Cow<'a, [u8]>, u32), Unread> {
    let (mut bytes, mut place) = (Cow::Borrowed(bytes), place);
    loop {
        if let Place::Page(number) = place {
            return Ok((bytes, *number));
        }
        // What holds a place that is no page is not plain text, whatever its name was.
        let file = match File::open(Format::Mail, &bytes)? {
            File::Text => File::Html,
            file => file,
        };
        bytes = file.part(&bytes, place).ok_or(Unread::NoPicture)?.into();
        match place {
            Place::Within { place: inner, .. } => place = inner,
            _ => return Ok((bytes, 1)),
        }
    }
}

fn read(format: Format, bytes: &[u8], nesting: Nesting) -> Result<Document, Unread> {
    let mut reading = Reading::default();
    match File::open(format, bytes)? {
        File::Text => plain_text(bytes),
        File::Pages => city_pages::read(bytes),
        file => read_into(file, bytes, nesting, &mut reading).map(|()| reading.finish()),
    }
}

fn read_into(
    mut file: File,
    bytes: &[u8],
    nesting: Nesting,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let formulas = nesting.shows_formulas;
    if let Some(package) = file.package() {
        nesting.unpack(package.unpacked)?;
    }
    match file {
        File::Text | File::Pages => Ok(()),
        File::Docx(mut package, main) => docx::read(&mut package, &main, nesting, reading),
        File::Xlsx(mut package, main) => xlsx::read(&mut package, &main, formulas, reading),
        File::Xlsb(mut package, main) => xlsb::read(&mut package, &main, bytes, formulas, reading),
        File::Pptx(mut package, main) => pptx::read(&mut package, &main, nesting, reading),
        File::OpenDocument(mut package) => odf::read(&mut package, formulas, reading),
        File::Archive(mut package) => archive::read(&mut package, nesting, reading),
        File::Doc(mut compound) => doc::read(&mut compound, reading),
        File::Xls(mut compound) => xls::read(&mut compound, bytes, formulas, reading),
        File::Ppt(mut compound) => ppt::read(&mut compound, reading),
        File::Message(message) => message.read(nesting, reading),
        File::Mailbox => mail::mime::mailbox(bytes)
            .try_for_each(|(name, message)| members::read(&name, message, nesting, reading)),
        File::OfficeXml => office_xml(&xml::decode(bytes), formulas, reading),
        File::Rtf | File::Html => {
            let mut prose = Prose::default();
            file.write(bytes, &mut prose)?.tell(reading, &mut prose.omissions);
            prose.finish(reading)
        }
    }
}

fn office_xml(text: &str, formulas: bool, reading: &mut Reading) -> Result<(), Unread> {
    if text.contains("<office:document") {
        return odf::read_flat(text, formulas, reading);
    }
    let tree = xml::parse(text)?;
    match tree.root_element() {
        root if root.name() == "Workbook" => sheets::xml::read(root, formulas, reading),
        root => docx::read_flat(root, reading),
    }
}

impl<'a> File<'a> {
    fn open(format: Format, bytes: &'a [u8]) -> Result<Self, Unread> {
        Ok(match Content::of(format, bytes) {
            Content::Zip => Self::of_package(Package::open(bytes)?)?,
            Content::Compound => Self::of_compound(Compound::open(bytes)?)?,
            Content::Mail => Self::Message(mail::mime::open(bytes)?),
            Content::Mailbox => Self::Mailbox,
            Content::Rtf => Self::Rtf,
            Content::Html => Self::Html,
            Content::OfficeXml => Self::OfficeXml,
            Content::Picture if !city_pages::is_picture(bytes) => {
                return Err(Unread::UnknownFormat);
            }
            Content::Pdf | Content::Picture => Self::Pages,
            Content::Text => Self::Text,
            Content::Unknown => return Err(Unread::UnknownFormat),
        })
    }

    fn of_package(mut package: Package<'a>) -> Result<Self, Unread> {
        let Some(main) = package.main()? else {
            return match odf::kind(&mut package) {
                Some(_) => Ok(Self::OpenDocument(package)),
                // Apple's Pages, Numbers and Keynote.
                None if package.has("Index/Document.iwa") => Err(Unread::UnknownFormat),
                None => Ok(Self::Archive(package)),
            };
        };
        match main.split_once('/') {
            Some(("word", _)) => Ok(Self::Docx(package, main)),
            Some(("xl", name)) if name.ends_with(".bin") => Ok(Self::Xlsb(package, main)),
            Some(("xl", _)) => Ok(Self::Xlsx(package, main)),
            Some(("ppt", _)) => Ok(Self::Pptx(package, main)),
            _ => Err(Unread::UnknownFormat),
        }
    }

    fn of_compound(mut file: Compound<'a>) -> Result<Self, Unread> {
        match () {
            () if file.has("EncryptedPackage") => Err(Unread::Locked),
            () if file.has(doc::STREAM) => Ok(Self::Doc(file)),
            () if file.has(ppt::STREAM) => Ok(Self::Ppt(file)),
            () if xls::STREAMS.iter().any(|name| file.has(name)) => Ok(Self::Xls(file)),
            () if file.has(mail::outlook::STREAM) => {
                Ok(Self::Message(mail::outlook::open(&mut file)))
            }
            () => Err(Unread::UnknownFormat),
        }
    }

    fn package(&mut self) -> Option<&mut Package<'a>> {
        match self {
            Self::Docx(it, _) | Self::Xlsx(it, _) | Self::Xlsb(it, _) | Self::Pptx(it, _) => {
                Some(it)
            }
            Self::OpenDocument(it) | Self::Archive(it) => Some(it),
            _ => None,
        }
    }

    /// Of rich text or a web page. Gives its pictures.
    fn write(&self, bytes: &[u8], prose: &mut Prose) -> Result<Pictures<Vec<u8>>, Unread> {
        match self {
            Self::Rtf => rtf::write(bytes, prose),
            _ => Ok(html::write(&html::decode(bytes), prose)),
        }
    }

    /// The bytes of what a place is within, or of the picture that it is.
    fn part(self, bytes: &[u8], place: &Place) -> Option<Vec<u8>> {
        match (self, place) {
            (Self::Message(message), _) => message.part(place),
            (Self::Archive(mut zip), Place::Within { name, .. }) => archive::file(&mut zip, name),
            (Self::Mailbox, Place::Within { name, .. }) => {
                mail::mime::mailbox(bytes).find(|(own, _)| own == name)?.1.ok()
            }
            (Self::Doc(mut file), Place::Picture(it)) => doc::pictures(&mut file).numbered(*it),
            (Self::Xls(mut file), Place::Picture(it)) => xls::pictures(&mut file).numbered(*it),
            (Self::Ppt(mut file), Place::Picture(it)) => ppt::pictures(&mut file).numbered(*it),
            (file @ (Self::Rtf | Self::Html), Place::Picture(number)) => {
                file.write(bytes, &mut Prose::default()).ok()?.numbered(*number)
            }
            (mut file, Place::Picture(number)) => {
                let package = file.package()?;
                let name = package.pictures().numbered(*number)?;
                package.bytes(&name).ok()
            }
            _ => None,
        }
    }
}
