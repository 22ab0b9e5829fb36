//! Which places an edit means, or why that cannot be told.

use std::collections::HashSet;

use city_documents::{Format, Refusal};
use city_protocol::edit::Edit;

use crate::{
    file::File,
    finding::{Hit, find, fold, holds},
    line::{Line, Span},
};

const MAX_SHOWN: usize = 12;
const MAX_CLOSEST: usize = 3;
const LETTERS_AROUND: usize = 40;
const MAX_QUOTED: usize = 300;
/// A sign that no document uses, around the number of a place.
const MARK: char = '\u{2e3b}';

/// The last first, so that changing one leaves the others where they are. After a refusal the file
/// is good for nothing.
pub fn meant(file: &mut File, edit: &Edit) -> Result<Vec<Hit>, Refusal> {
    let typed = edit.find.as_deref().filter(|it| !it.trim().is_empty()).ok_or_else(|| {
        Refusal::new("`find` is missing or empty", "Give some words of the place that you mean.")
    })?;
    let (whole, partial): (Vec<_>, Vec<_>) =
        find(file, typed).into_iter().partition(|it| it.is_whole);
    let skipped = if whole.is_empty() { 0 } else { partial.len() };
    let mut hits = if whole.is_empty() { partial } else { whole };
    let (quoted, count) = (quoted(typed), hits.len());
    match (edit.occurrence, edit.all == Some(true)) {
        (Some(_), true) => Err(Refusal::new("it has `occurrence` and `all`", "Give one of them.")),
        _ if count == 0 => Err(nowhere(file, typed)),
        (None, true) => {
            file.note(&format!("{quoted} was found in {}.", places(count)));
            if skipped > 0 {
                file.note(&format!("It was left in {} inside a longer word.", places(skipped)));
            }
            for (holder, _) in file.fixed_texts().iter().filter(|it| holds(&it.1, typed)) {
                file.note(&format!(
                    "{quoted} is still in {holder}, which cannot be changed. Say so."
                ));
            }
            hits.reverse();
            Ok(hits)
        }
        (None, false) if count == 1 => Ok(hits),
        (Some(number), _) if (1..=count).contains(&(number as usize)) => {
            Ok(vec![hits.swap_remove(number as usize - 1)])
        }
        _ => {
            let shown = (1..).zip(located(file, &hits[..count.min(MAX_SHOWN)]));
            let list: Vec<_> = shown.map(|(number, place)| format!("({number}) {place}")).collect();
            let more = if count > MAX_SHOWN { "; and more" } else { "" };
            Err(Refusal::new(
                format!("{quoted} is in {}: {}{more}", places(count), list.join("; ")),
                "Add the words around it, give its number as `occurrence`, or set `all`.",
            ))
        }
    }
}

fn places(count: usize) -> String {
    format!("{count} place{}", if count == 1 { "" } else { "s" })
}

pub fn quoted(text: &str) -> String {
    let shown: String = text.trim().chars().take(MAX_QUOTED).collect();
    let more = if shown.len() < text.trim().len() { "…" } else { "" };
    format!("“{}{more}”", shown.replace(['\n', '\t'], " "))
}

fn nowhere(file: &mut File, typed: &str) -> Refusal {
    let words = |text: &str| -> HashSet<String> {
        let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let (wanted, mut close) = (words(&fold(typed.chars()).0), Vec::new());
    for (index, part) in file.parts.iter_mut().enumerate() {
        for paragraph in part.fold() {
            let own = words(&part.folded[&paragraph]);
            let shared = own.intersection(&wanted).count();
            if shared * 2 >= wanted.len().max(1) {
                close.push((std::cmp::Reverse(shared), own.len(), index, paragraph));
            }
        }
    }
    close.sort();
    let close = close.iter().take(MAX_CLOSEST).map(|&(.., part, paragraph)| Hit {
        part,
        span: Span::over(&file.parts[part].tree, vec![paragraph]),
        is_whole: true,
    });
    let close: Vec<_> = close.collect();
    let closest = match located(file, &close).join("; ") {
        list if list.is_empty() => list,
        list => format!(". The closest: {list}"),
    };
    Refusal::new(
        format!("{} is not in it{closest}", quoted(typed)),
        "Copy the words exactly, without a list's own numbers or bullets, or marks in [brackets] \
         that reading adds. Text in charts, diagrams, pictures, comments and the slides' \
         master cannot be changed.",
    )
}

/// Each as its place and the words around it. To number the places just as reading does, it marks
/// them in the file and has that read.
fn located(file: &mut File, hits: &[Hit]) -> Vec<String> {
    let excerpt = |Hit { part, span, .. }: &Hit| {
        let line = Line::of(&file.parts[*part].tree, span.first());
        let (letters, is_one) = (&line.letters, span.paragraphs.len() == 1);
        let is_space = |it: &usize| letters[*it].is_whitespace();
        let from =
            (0..span.from.saturating_sub(LETTERS_AROUND)).rev().take(LETTERS_AROUND).find(is_space);
        let to = (span.to + LETTERS_AROUND..letters.len()).find(is_space).filter(|_| is_one);
        let from = from.unwrap_or(span.from.saturating_sub(2 * LETTERS_AROUND));
        quoted(&line.text(from..to.unwrap_or(letters.len())))
    };
    let excerpts: Vec<_> = hits.iter().map(excerpt).collect();
    let prefix = if file.format == Format::Pptx { "a" } else { "w" };
    for (index, Hit { part, span, .. }) in hits.iter().enumerate() {
        let tree = &mut file.parts[*part].tree;
        let run = tree.make(&format!(
            "<{prefix}:r><{prefix}:t>{MARK}{index}{MARK}</{prefix}:t></{prefix}:r>"
        ));
        tree.append(span.first(), run);
    }
    let read = file.save().ok().and_then(|bytes| city_formats::extract(file.format, &bytes).ok());
    let passages = read.unwrap_or_default().passages;
    let place = |(index, (hit, excerpt)): (usize, (&Hit, String))| {
        let mark = format!("{MARK}{index}{MARK}");
        let place =
            passages.iter().find(|it| it.text.contains(&mark)).map(|it| it.place.to_string());
        // Such as a hidden shape, or a header that is switched off.
        let Some(place) = place else { return "hidden text".to_owned() };
        match file.parts[hit.part].kind.as_str() {
            kind @ ("header" | "footer") => format!("a {kind}, {excerpt}"),
            "footnotes" | "endnotes" | "notesSlide" => format!("a note at {place}, {excerpt}"),
            _ => format!("{place}, {excerpt}"),
        }
    };
    hits.iter().zip(excerpts).enumerate().map(place).collect()
}

/// The fields of an edit that say what it does, in the order of the command.
pub fn actions(edit: &Edit) -> Vec<&'static str> {
    let given = [
        ("replace", edit.replace.is_some()),
        ("insert", edit.insert.is_some()),
        ("comment", edit.comment.is_some()),
        ("deleteRow", edit.delete_row == Some(true)),
        ("field", edit.field.is_some()),
        ("cell", edit.cell.is_some()),
        ("value", edit.value.is_some()),
        ("formula", edit.formula.is_some()),
        ("append", edit.append.is_some()),
        ("sheet", edit.sheet.is_some()),
        ("addSheet", edit.add_sheet.is_some()),
    ];
    given.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}
