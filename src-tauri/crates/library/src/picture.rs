//! A page or a photo as a picture, for what its words do not tell.

use base64::{Engine, prelude::BASE64_STANDARD};
use city_documents::{MAX_FILE_BYTES, Place};
use city_protocol::{
    Code, Error, Result,
    document::{Part, Picture, ReadDocument},
};

use crate::{Reader, trouble::Trouble};

impl Reader {
    /// The page at `place`, or else the first.
    pub fn picture(&self, input: &ReadDocument) -> Result<Part> {
        let unseen = |why: Trouble| why.error(&input.path, "shown as a picture");
        let place = input.place.as_deref().map_or(Ok(Place::Page(1)), page)?;
        let file = self.find(&input.path).map_err(unseen)?;
        let (bytes, _) = city_mounts::read_bytes(&file.mount.target, &file.path, MAX_FILE_BYTES)
            .map_err(|why| unseen(why.into()))?;
        let picture =
            self.library.worker().picture(&bytes, &place).map_err(|why| unseen(why.into()))?;
        let mime = if picture.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        Ok(Part {
            path: file.name(),
            text: format!("[{place}] is the picture."),
            part: 1,
            parts: 1,
            notes: Vec::new(),
            picture: Some(Picture {
                mime: mime.to_owned(),
                base64: BASE64_STANDARD.encode(picture),
            }),
        })
    }
}

/// A number alone is a page, and the name of an attachment alone is its first.
fn page(written: &str) -> Result<Place> {
    let is_name = |it: &&str| it.contains('.');
    let first = Some(written).filter(is_name).map(|name| format!("{name}:page 1"));
    let ways = [written.to_owned(), format!("page {written}")].into_iter().chain(first);
    ways.into_iter().find_map(|way| way.parse().ok()).ok_or_else(|| {
        Error::new(
            Code::InvalidInput,
            "`place` was refused: it is not one page or picture.",
            "Write it as `page 3`, `picture 1`, or `lease.pdf:page 3` for an attachment.",
        )
        .owner_message("That is not one page or picture.")
        .owner_hint("Open the document, and look for it there.")
    })
}
