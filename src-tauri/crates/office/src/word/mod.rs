//! Edits of a Word document.

mod cells;
mod comments;
mod fields;
mod filling;
mod labels;
mod paragraphs;
mod pen;
mod replacing;
mod rows;

use std::collections::HashSet;

use city_documents::{Editing, Refusal};
use city_protocol::edit::Edit;
use serde_json::Value;

use self::pen::Pen;
use crate::{
    differing::with_own_quotes,
    file::File,
    finding::{Hit, find, with_twin},
    line::Span,
    refusing::{actions, meant},
};

const KINDS: &str = "In Word, give `find` with `replace` (empty to delete), `insert` (new paragraphs \
    after it), `comment`, `append` (rows after its row) or `deleteRow`; or `field` with `value`.";

pub fn edit(file: &mut File, edit: &Edit, editing: &Editing) -> Result<(), Refusal> {
    let shorter = without_label(file, edit);
    let (edit, actions) = (shorter.as_ref().unwrap_or(edit), actions(edit));
    let editing = &Editing {
        is_tracked: must_track(file, &actions)? || editing.is_tracked,
        ..editing.clone()
    };
    if editing.is_tracked && actions != ["comment"] {
        file.note(&format!(
            "The changes are tracked under the name {}, to be accepted or rejected in Word. With \
             `track` false, they would be made directly.",
            editing.author
        ));
    }
    let text = |it: &Option<String>| it.clone().unwrap_or_default();
    match actions.as_slice() {
        ["comment"] => {
            let hits = meant(file, edit)?;
            hits.iter().try_for_each(|hit| comments::add(file, hit, &text(&edit.comment), editing))
        }
        ["replace"] | ["replace", "comment"] => {
            let hits = meant(file, edit)?;
            if let Some(comment) = &edit.comment {
                hits.iter().try_for_each(|hit| comments::add(file, hit, comment, editing))?;
            }
            at_each(file, &hits, editing, |pen, span| {
                pen.replace(span, &text(&edit.find), &text(&edit.replace))
            })
        }
        ["insert"] => {
            let (hits, headings) = (once_in("p", file, edit)?, paragraphs::headings(file));
            at_each(file, &hits, editing, |pen, span| {
                let text = with_own_quotes(pen.tree, span, &text(&edit.insert));
                pen.insert(span.last(), &text, &headings);
                Ok(())
            })
        }
        ["append"] => {
            let hits = once_in("tr", file, edit)?;
            let rows = edit.append.iter().flatten();
            let rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(plain).collect()).collect();
            at_each(file, &hits, editing, |pen, span| pen.add_rows(span.last(), &rows))
        }
        ["deleteRow"] if edit.find.is_some() => {
            let hits = once_in("tr", file, edit)?;
            at_each(file, &hits, editing, |pen, span| pen.delete_row(span.last()))
        }
        ["field", "value"] if edit.find.is_none() => {
            let value = edit.value.as_ref().map(plain).unwrap_or_default();
            filling::fill(file, &text(&edit.field), &value, editing)
        }
        ["deleteRow"] => Err(Refusal::new("`find` is missing", KINDS)),
        [] => Err(Refusal::new("the edit does not say what to do", KINDS)),
        several => {
            Err(Refusal::new(format!("an edit cannot be `{}`", several.join("` and `")), KINDS))
        }
    }
}

/// Reading shows the number or bullet that Word gives a paragraph, so a model may copy that too.
fn without_label(file: &mut File, edit: &Edit) -> Option<Edit> {
    let typed = edit.find.as_deref()?;
    let (label, words) = typed.trim_start().split_once(char::is_whitespace)?;
    let letters = label.chars().filter(|it| it.is_alphabetic()).count();
    if letters > 0 && (letters > 4 || !label.ends_with(['.', ')'])) {
        return None;
    }
    let replace = match edit.replace.as_deref().filter(|it| !it.is_empty()) {
        Some(new) => Some(
            new.trim_start()
                .strip_prefix(label)?
                .strip_prefix(char::is_whitespace)?
                .trim_start()
                .to_owned(),
        ),
        None => edit.replace.clone(),
    };
    let hits = if find(file, typed).is_empty() { find(file, words) } else { Vec::new() };
    let is_item = |Hit { part, span, .. }: &Hit| {
        let tree = &file.parts[*part].tree;
        let has = |name| tree.path(span.first(), &["pPr", name]).is_some();
        span.from == 0 && (has("numPr") || has("pStyle"))
    };
    let are_items = !hits.is_empty() && hits.iter().all(is_item);
    are_items.then(|| Edit { find: Some(words.trim_start().to_owned()), replace, ..edit.clone() })
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        value => value.to_string(),
    }
}

/// One place in each paragraph or row that is meant. With no `find`, the body's last.
fn once_in(element: &str, file: &mut File, edit: &Edit) -> Result<Vec<Hit>, Refusal> {
    if edit.find.is_some() {
        let (mut hits, mut seen) = (meant(file, edit)?, HashSet::new());
        hits.retain(|it| {
            seen.insert((it.part, file.parts[it.part].tree.around(it.span.last(), element)))
        });
        return Ok(hits);
    }
    let tree = &mut file.parts[0].tree;
    let body = tree.child(tree.root(), "body").ok_or(city_documents::Unread::Damaged)?;
    let paragraph = match (element, tree.within(body, "tbl").as_slice()) {
        ("tr", [only]) => tree.within(*only, "p").last().copied(),
        ("tr", _) => None,
        _ => Some(paragraphs::last_of(tree, body)),
    };
    let hint = "Give `find`, with words of the row after which the new ones go.";
    let paragraph =
        paragraph.ok_or_else(|| Refusal::new("it does not have just one table", hint))?;
    Ok(vec![Hit { part: 0, span: Span::over(tree, vec![paragraph]), is_whole: true }])
}

fn at_each(
    file: &mut File,
    hits: &[Hit],
    editing: &Editing,
    change: impl Fn(&mut Pen, &Span) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    hits.iter().try_for_each(|hit| {
        in_part(file, hit.part, editing, |pen| {
            with_twin(pen.tree, &hit.span).iter().try_for_each(|span| change(pen, span))
        })
    })
}

fn in_part<T>(
    file: &mut File,
    part: usize,
    editing: &Editing,
    change: impl FnOnce(&mut Pen) -> T,
) -> T {
    let (notes, unmarked) = Default::default();
    let mut pen = Pen { tree: &mut file.parts[part].tree, editing, notes, unmarked };
    let done = change(&mut pen);
    let Pen { notes, unmarked, .. } = pen;
    notes.iter().for_each(|note| file.note(note));
    for (kind, number) in unmarked {
        let Some(tree) = file.tree(kind) else { continue };
        let note =
            tree.children(tree.root()).find(|it| tree.get(*it, "id").as_ref() == Some(&number));
        if let Some(note) = note {
            tree.remove(note);
        }
    }
    done
}

/// Word lets its author restrict a document to some kinds of change, and so do we.
fn must_track(file: &mut File, actions: &[&str]) -> Result<bool, Refusal> {
    let allowed = file.tree("settings").and_then(|tree| {
        let rule = tree.child(tree.root(), "documentProtection")?;
        let is_enforced = matches!(tree.get(rule, "enforcement")?.as_str(), "1" | "true" | "on");
        tree.get(rule, "edit").filter(|_| is_enforced)
    });
    let only = match (allowed.as_deref(), actions) {
        (Some("trackedChanges"), _) => return Ok(true),
        (Some("comments"), ["comment"]) | (Some("forms"), ["field", ..]) => return Ok(false),
        (Some("comments"), _) => "comments",
        (Some("forms"), _) => "filling in its fields",
        (Some("readOnly"), _) => "reading",
        _ => return Ok(false),
    };
    Err(Refusal::new(
        format!("its author has protected it, and allows only {only}"),
        "Ask the owner to stop the protection in Word, under Review, Restrict Editing.",
    ))
}
