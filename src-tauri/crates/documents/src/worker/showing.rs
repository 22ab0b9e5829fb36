//! What is asked for a person who is looking at a file.

use super::{Worker, ask, frames::Request};
use crate::{
    Format, Model, Unread,
    shown::{Showing, Shown, Wanted, Words},
};

impl Worker {
    pub fn show(
        &self,
        (format, file): (Format, &[u8]),
        within: &[String],
        wanted: Wanted,
    ) -> Result<Shown, Unread> {
        // Recognition takes seconds, for which no page is to wait.
        let is_slow = matches!(wanted, Wanted::Words { models: Some(_), .. });
        let what = Request::Show(Box::new(Showing { format, within: within.to_vec(), wanted }));
        ask(if is_slow { &self.reading } else { &self.showing }, &what, file, self.time_limit)
    }

    pub fn words_on(
        &self,
        file: (Format, &[u8]),
        within: &[String],
        page: u32,
        recognise: bool,
    ) -> Result<Words, Unread> {
        let models = recognise.then(|| self.folder_with(Model::Scans)).transpose()?;
        match self.show(file, within, Wanted::Words { page, models })? {
            Shown::Words(words) => Ok(words),
            _ => Err(Unread::Unavailable),
        }
    }
}
