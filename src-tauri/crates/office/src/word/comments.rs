//! A comment in the margin.

use city_documents::{Editing, Refusal, package::escaped};

use crate::{
    file::File,
    finding::Hit,
    line::Line,
    tree::{Id, Tree},
};

pub fn add(
    file: &mut File,
    Hit { part, span, .. }: &Hit,
    text: &str,
    editing: &Editing,
) -> Result<(), Refusal> {
    if matches!(file.parts[*part].kind.as_str(), "header" | "footer") {
        let hint = "Put the comment on words of the body.";
        return Err(Refusal::new("Word allows no comment in a header or a footer", hint));
    }
    if text.trim().is_empty() {
        return Err(Refusal::new("`comment` is empty", "Give its text."));
    }
    let tree = &mut file.parts[*part].tree;
    let number = tree.number();
    // A text box can hold none either, so it goes on the box.
    let boxed = tree.outwards(span.first()).filter(|it| tree.name(*it) == "r").last();
    let ends = boxed.map(|run| (run, run)).or_else(|| {
        Line::cut(tree, span.first(), [span.from; 2]);
        Line::cut(tree, span.last(), [span.to; 2]);
        let first = run_at(tree, span.first(), span.from)?;
        Some((first, run_at(tree, span.last(), span.to - 1)?))
    });
    let (first, last) = ends.ok_or(city_documents::Unread::Damaged)?;
    let [start, end] =
        ["Start", "End"].map(|it| tree.make(&format!(r#"<w:commentRange{it} w:id="{number}"/>"#)));
    let mark = tree.make(&format!(r#"<w:r><w:commentReference w:id="{number}"/></w:r>"#));
    tree.before(first, start);
    tree.after(last, end);
    // Rejecting an insertion must not take the comment with it.
    let outermost =
        tree.outwards(end).take_while(|it| !matches!(tree.name(*it), "p" | "sdtContent")).last();
    tree.after(outermost.unwrap_or(end), mark);

    let lines = text.trim().lines().enumerate().map(|(index, line)| {
        let sign = if index == 0 { "<w:r><w:annotationRef/></w:r>" } else { "" };
        format!(r#"<w:p>{sign}<w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p>"#, escaped(line))
    });
    let initials: String =
        editing.author.split_whitespace().filter_map(|it| it.chars().next()).collect();
    let comments = file.provide("comments")?;
    let comment = comments.make(&format!(
        r#"<w:comment w:id="{number}" w:author="{}" w:date="{}" w:initials="{}">{}</w:comment>"#,
        escaped(&editing.author),
        editing.time,
        escaped(&initials),
        lines.collect::<String>()
    ));
    comments.append(comments.root(), comment);
    Ok(())
}

/// A run that holds only the piece with this letter.
fn run_at(tree: &mut Tree, paragraph: Id, letter: usize) -> Option<Id> {
    let line = Line::of(tree, paragraph);
    Some(tree.isolate(line.pieces[line.holder(letter)?].node))
}
