//! The cell that a label in a table asks to have filled.

use city_documents::Refusal;

use super::cells::{in_line_with, is_covered, next_row};
use crate::{
    line::Line,
    refusing::quoted,
    tree::{Id, Tree},
};

/// The cell beside `label`. If that may be another label, the blank one below it.
pub fn answer_to(tree: &Tree, label: Id) -> Result<Id, Refusal> {
    let beside = tree.following(label).find(|it| tree.name(*it) == "tc");
    let below =
        tree.around(label, "tr").and_then(|it| in_line_with(tree, label, next_row(tree, it)?));
    let answer = beside.filter(|it| is_answer(tree, label, *it));
    let answer = answer.or(below.filter(|it| is_blank(tree, *it)));
    answer.filter(|it| !is_covered(tree, *it)).ok_or_else(|| {
        let holds = beside.map(|it| format!(", and {} is beside it", quoted(&text(tree, it))));
        Refusal::new(
            format!(
                "the label {} has no blank cell{}",
                quoted(&text(tree, label)),
                holds.unwrap_or_default()
            ),
            "To change what a cell says, use `find` and `replace`. To add a row, use `append`.",
        )
    })
}

/// Words may be a heading or another label, and so may a year in the first row.
fn is_answer(tree: &Tree, label: Id, beside: Id) -> bool {
    let words = text(tree, beside);
    let is_asked = text(tree, label).ends_with(':') && !words.ends_with(':');
    let has_row_above = tree.preceding(tree.parent(label)).any(|it| tree.name(it) == "tr");
    is_blank(tree, beside) || is_asked || (has_row_above && !words.contains(char::is_alphabetic))
}

/// With nothing in it but a line to write on, or a prompt.
fn is_blank(tree: &Tree, cell: Id) -> bool {
    let words = text(tree, cell);
    let is_prompt =
        words.starts_with(['[', '{', '<', '«']) && words.ends_with([']', '}', '>', '»']);
    is_prompt
        || !words.contains(char::is_alphanumeric)
        || !tree.within(cell, "showingPlcHdr").is_empty()
}

fn text(tree: &Tree, cell: Id) -> String {
    let lines: Vec<_> =
        tree.within(cell, "p").iter().map(|it| Line::of(tree, *it).whole()).collect();
    lines.join(" ").trim().to_owned()
}
