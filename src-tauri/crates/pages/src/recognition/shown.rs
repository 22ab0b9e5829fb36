//! Recognises words to point at them.

use city_documents::Unread;
use image::RgbImage;

use super::{Recogniser, SIZE, Strip, UPRIGHT, finding};
use crate::layout::{Letter, Look};

impl Recogniser {
    /// Unlike the words that are read, these are not moved onto level lines.
    pub(crate) fn words_where_they_are(&self, picture: &RgbImage) -> Result<Vec<Letter>, Unread> {
        let (mut strips, mut main) = finding::find(&self.finder, picture)?;
        let level = strips.iter().filter(|strip| strip.direction.dot(main) > 0.9);
        if self.is_upside_down(picture, level.copied().collect())? {
            strips = strips.into_iter().map(Strip::reversed).collect();
            main = -main;
        }
        let depth = |strip: &Strip| main.cross(strip.centre.to_vec2());
        strips.sort_by(|one, other| depth(one).total_cmp(&depth(other)));
        let mut letters = Vec::new();
        for strip in strips {
            let mut line = self.line(picture, strip)?;
            if strip.direction.dot(main) < 0.5 && line.sureness < UPRIGHT {
                let turned = self.line(picture, strip.reversed())?;
                line = if turned.sureness > line.sureness { turned } else { line };
            }
            let (strip, size) = (line.strip, SIZE * line.strip.height);
            letters.extend(line.words.iter().map(|word| Letter {
                text: word.text.as_str().into(),
                start: strip.at(word.from, 0.33 * size),
                end: strip.at(word.to, 0.33 * size),
                direction: strip.direction,
                size,
                look: Look::Recognised,
            }));
        }
        Ok(letters)
    }
}
