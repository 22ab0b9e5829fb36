//! A presentation in any format: a passage for each slide.

use city_documents::{Place, Reading, Unread};

use crate::prose::by;

#[derive(Default)]
pub struct Slide {
    pub lines: Vec<String>,
    pub notes: Vec<String>,
    /// Each with its author first.
    pub comments: Vec<(String, String)>,
    pub hidden: bool,
}

pub fn add(slides: Vec<Slide>, reading: &mut Reading) -> Result<(), Unread> {
    let mut hidden = Vec::new();
    for (number, mut slide) in (1..).zip(slides) {
        hidden.extend(slide.hidden.then_some(number));
        if !slide.notes.is_empty() {
            slide.lines.push(format!("Notes: {}", slide.notes.join("\n")));
        }
        let comments = slide.comments.iter();
        slide.lines.extend(comments.map(|(author, text)| format!("Comment{}: {text}", by(author))));
        reading.add(Place::Slide(number), &slide.lines.join("\n"))?;
    }
    reading.gap_at("Slide", &hidden, ["is", "are"], "hidden in the show");
    Ok(())
}
