//! Puts what is filled into a form where its fields are, whether or not the file draws it.

use std::iter::successors;

use hayro::{
    hayro_syntax::object::{Array, Dict, Name, Object},
    kurbo::Rect,
};

use super::{
    annotations::{Annotation, text_of},
    canvas::{Canvas, Glyph, Ink},
};
use crate::layout::{self, Letter, UNKNOWN};

const PASSWORD: u32 = 1 << 13;
const RADIO: u32 = 1 << 15;
const PUSH_BUTTON: u32 = 1 << 16;
/// In points, for a value that the file does not draw.
const SIZE: f64 = 10.0;
/// Of a field's parents, which may name each other.
const MOST_PARENTS: usize = 32;

/// Gives the values that the file does not draw as they are, each with its field's area.
pub fn fill(canvas: &mut Canvas, annotations: &[Annotation], redraws: bool) -> Vec<(Rect, String)> {
    let drawn_from = canvas.annotated.0.min(canvas.glyphs.len());
    let mut drawn = canvas.glyphs.split_off(drawn_from);
    let (mut filled, mut typed) = (Vec::new(), Vec::new());
    for field in annotations.iter().filter(|annotation| annotation.kind == "Widget") {
        let area = field.area;
        let is_own = |glyph: &Glyph| {
            glyph.clip.area() > 0.0 && area.inflate(1.0, 1.0).contains_rect(glyph.clip)
        };
        let flags =
            inherited(field, "Ff").and_then(Object::into_number).map_or(0, |it| it.as_i64() as u32);
        let size = SIZE.min(area.height());
        let letter = match inherited(field, "FT")
            .and_then(Object::into_name)
            .as_ref()
            .map(Name::as_str)
        {
            Some("Btn") if flags & PUSH_BUTTON == 0 => {
                // The page may draw a box of its own under the field.
                canvas.glyphs.retain(|it| {
                    !(area.contains(it.letter.middle())
                        && it.letter.text.contains(['☐', '□', '○', '❑', '◯']))
                });
                canvas.shapes.marks.retain(|mark| !area.contains(mark.bounds.center()));
                Some(layout::tick_box(is_on(field, flags & RADIO != 0), area, size))
            }
            Some("Tx" | "Ch") if flags & PASSWORD == 0 => {
                let own = || drawn.iter().filter(|glyph| is_own(glyph) && !glyph.letter.is_blank());
                let is_whole = own()
                    .all(|it| it.clip.contains(it.letter.middle()) && it.letter.text != UNKNOWN);
                let shown: String = own().map(|glyph| glyph.letter.text.as_str()).collect();
                let value = value(field);
                // What is drawn has the value's format, such as its currency. A list draws all its choices.
                let is_list = inherited(field, "Opt").is_some() && value.is_some();
                if !shown.is_empty() && is_whole && !is_list && (!redraws || value.is_none()) {
                    continue;
                }
                let is_undrawn = shown.is_empty() || redraws;
                typed.extend(value.clone().filter(|_| is_undrawn).map(|value| (area, value)));
                value.map(|value| {
                    let line = Rect { y1: area.y1.min(area.y0 + 2.4 * size), ..area };
                    let width = (0.5 * size * value.chars().count() as f64).min(area.width() - 4.0);
                    Letter::filling(
                        &value,
                        Rect { x0: line.x0 + 2.0, x1: line.x0 + 2.0 + width, ..line },
                        size,
                    )
                })
            }
            Some("Sig")
                if inherited(field, "V").is_some()
                    && !drawn.iter().any(is_own)
                    && area.area() > 0.0 =>
            {
                Some(Letter::filling("[signed digitally]", area, size))
            }
            _ => continue,
        };
        drawn.retain(|glyph| !is_own(glyph));
        filled.extend(letter);
    }
    let (clip, layer) = (canvas.shapes.page, canvas.shapes.areas.len());
    canvas.glyphs.append(&mut drawn);
    canvas.glyphs.extend(filled.into_iter().map(|letter| Glyph {
        letter,
        ink: Ink::Mixed,
        clip,
        layer,
        font: None,
    }));
    typed
}

fn inherited<'a>(field: &Annotation<'a>, key: &str) -> Option<Object<'a>> {
    let line = successors(Some(field.entries.clone()), |entries| entries.get::<Dict>(b"Parent"));
    line.take(MOST_PARENTS).find_map(|entries| entries.get(key))
}

/// Programs that fill forms often set the value and leave the state that is drawn.
fn is_on(field: &Annotation, is_radio: bool) -> bool {
    let name = |object: Object| match object {
        Object::Name(name) => Some(name.as_str().to_owned()),
        other => text_of(&other).map(|text| text.trim_start_matches('/').to_owned()),
    };
    let on = |state: &String| !state.is_empty() && state != "Off";
    let state = field.entries.get(b"AS").and_then(name);
    let value = inherited(field, "V").and_then(name).filter(on);
    let looks =
        field.entries.get::<Dict>(b"AP").and_then(|looks| looks.get::<Object>(b"N")?.into_dict());
    match (state, looks, value) {
        (Some(state), ..) if on(&state) => true,
        (_, Some(looks), Some(value)) => {
            !is_radio && !field.entries.contains_key(b"Parent") && looks.contains_key(&value)
                || looks.contains_key(&value) && !field.entries.contains_key(b"AS")
        }
        (_, None, Some(_)) => !is_radio && field.entries.contains_key(b"T"),
        _ => false,
    }
}

/// For a choice, the words that the list shows for it.
fn value(field: &Annotation) -> Option<String> {
    let values: Vec<_> = match inherited(field, "V")? {
        Object::Array(values) => values.iter::<Object>().filter_map(|it| text_of(&it)).collect(),
        one => vec![text_of(&one)?],
    };
    let choices = inherited(field, "Opt").and_then(Object::into_array).unwrap_or_default();
    let pairs = choices.iter::<Object>().filter_map(Object::into_array);
    let pairs: Vec<Vec<_>> = pairs
        .map(|pair: Array| pair.iter::<Object>().filter_map(|it| text_of(&it)).collect())
        .collect();
    let shown = |value: &String| {
        pairs
            .iter()
            .find(|pair| pair.first() == Some(value))
            .and_then(|pair| pair.get(1))
            .unwrap_or(value)
            .clone()
    };
    Some(values.iter().map(shown).collect::<Vec<_>>().join(", "))
        .filter(|text| !text.trim().is_empty())
}
