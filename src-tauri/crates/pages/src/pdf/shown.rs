//! What a viewer asks of a PDF, without reading all of its pages.

use city_documents::{Unread, shown::Words};
use hayro::{
    hayro_syntax::object::{Dict, MaybeRef, Name, Object},
    kurbo::Vec2,
};
use image::RgbImage;

use super::{File, Pages, SHARP};

/// Keys that hold a script, a form with scripts of its own, or a film's player.
const SCRIPTS: [&str; 3] = ["JS", "XFA", "RichMediaContent"];

impl File {
    pub fn count(&self) -> u32 {
        self.0.pages().len() as u32
    }

    pub fn draw_sharply(&self, page: u32) -> Result<RgbImage, Unread> {
        self.draw(page, SHARP)
    }

    pub fn words(&self, number: u32) -> Result<Words, Unread> {
        let source = self.page(number)?;
        let page = Pages::new(&self.catalog()).read(source);
        let (width, height) = source.render_dimensions();
        let size = Vec2::new(width.into(), height.into());
        Ok(Words {
            text: page.text(),
            pieces: crate::shown::pieces(&page.letters_as_shown(), size),
            has_pictures: page.is_unclear || !page.art.is_empty(),
        })
    }

    pub fn has_scripts(&self) -> bool {
        self.0.objects().into_iter().any(|object| runs(&object))
    }
}

/// What it only refers to is an object too, and has its own turn.
fn runs(object: &Object) -> bool {
    let is_run = |it: MaybeRef<Object>| matches!(it, MaybeRef::NotRef(inner) if runs(&inner));
    let in_dictionary = |it: &Dict| {
        SCRIPTS.iter().any(|key| it.contains_key(key))
            || it.get::<Name>("S").is_some_and(|action| action.as_str() == "Launch")
            || it.entries().any(|(_, value)| is_run(value))
    };
    match object {
        Object::Dict(dictionary) => in_dictionary(dictionary),
        Object::Stream(stream) => in_dictionary(stream.dict()),
        Object::Array(array) => array.raw_iter().any(is_run),
        _ => false,
    }
}
