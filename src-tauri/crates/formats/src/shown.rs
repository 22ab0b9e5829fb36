//! A file for a person to look at, and the files within it.

use std::borrow::Cow;

use city_documents::{
    Content, Format, Place, Unread,
    shown::{Member, Outline, place_of},
};

use crate::{File, members, shapes};

/// The attachment, message or picture that these names lead to, from the outermost.
pub fn member<'a>(
    mut format: Format,
    bytes: &'a [u8],
    within: &[String],
) -> Result<(Format, Cow<'a, [u8]>), Unread> {
    let mut bytes = Cow::Borrowed(bytes);
    for name in within {
        let part = File::open(format, &bytes)?.part(&bytes, &place_of(name));
        (format, bytes) = (members::format(name), part.ok_or(Unread::NoPicture)?.into());
    }
    Ok((format, bytes))
}

pub fn outline(format: Format, bytes: &[u8]) -> Result<Outline, Unread> {
    let mut outline = shapes::record(|| crate::extract(format, bytes))?;
    let pictures = outline.document.scans.iter().filter(|it| matches!(it, Place::Picture(_)));
    outline.members.extend(pictures.map(|place| Member {
        name: place.to_string(),
        title: None,
        bytes: None,
        is_picture: true,
    }));
    if format == Format::Csv && Content::of(format, bytes) == Content::Text {
        // One that cannot be parted into cells is shown as its lines.
        let rows = crate::grids(format, bytes).into_iter().flatten().flat_map(|grid| grid.rows);
        let texts = |cells: Vec<_>| cells.iter().map(ToString::to_string).collect();
        outline.records = rows.map(|(line, cells)| (line + 1, texts(cells))).collect();
    }
    Ok(outline)
}
