//! The worker's answers to somebody who is looking at a file.

use std::path::PathBuf;

use city_documents::{
    Content, Unread,
    shown::{Showing, Shown, Wanted},
};
use city_pages::{Recogniser, shown};

pub fn show(
    file: &[u8],
    Showing { format, within, wanted }: &Showing,
    recogniser: &mut Option<(PathBuf, Recogniser)>,
) -> Result<Shown, Unread> {
    let (format, bytes) = city_formats::member(*format, file, within)?;
    let has_pages = Content::of(format, &bytes) == Content::Pdf || city_pages::is_picture(&bytes);
    Ok(match wanted {
        Wanted::Look { page, side } if has_pages => Shown::Page(shown::page(&bytes, *page, *side)?),
        Wanted::Look { .. } => Shown::Outline(city_formats::outline(format, &bytes)?),
        Wanted::Words { .. } if !has_pages => return Err(Unread::NoPicture),
        Wanted::Words { page, models: None } => Shown::Words(shown::written(&bytes, *page)?),
        Wanted::Words { page, models: Some(models) } => {
            let recogniser = crate::loaded(recogniser, models, Recogniser::load)?;
            Shown::Words(shown::recognised(&bytes, *page, recogniser)?)
        }
        Wanted::Bytes => Shown::Bytes(bytes.into_owned()),
        Wanted::RunsCode => Shown::RunsCode(city_formats::runs_code(format, &bytes)?),
    })
}
