//! Replaces text on slides and in their notes. New text looks like the text that it replaces.

use std::ops::Range;

use city_documents::Refusal;
use city_protocol::edit::Edit;

use crate::{
    differing::{BREAK, Change, changes, is_address},
    file::File,
    finding::{Hit, with_twin},
    line::{Line, Piece, Span},
    refusing::{actions, meant},
    tree::{Id, Tree},
};

pub fn edit(file: &mut File, edit: &Edit) -> Result<(), Refusal> {
    let (["replace"], Some(new)) = (actions(edit).as_slice(), &edit.replace) else {
        let hint = "Give `find` and `replace`. A line break in `replace` begins a new bullet.";
        return Err(Refusal::new("on slides, only text can be replaced", hint));
    };
    let typed = edit.find.as_deref().unwrap_or_default();
    if new.chars().count() > typed.chars().count() * 3 / 2 + 20 {
        file.note("The new text is much longer. Ask the owner to see that it fits its slide.");
    }
    let mut has_unlinked = false;
    for Hit { part, span, .. } in meant(file, edit)? {
        let tree = &mut file.parts[part].tree;
        for span in with_twin(tree, &span) {
            let is_whole = span == Span::over(tree, span.paragraphs.clone());
            for change in changes(tree, &span, typed, new)? {
                has_unlinked |= make(tree, &change);
            }
            // An empty bullet would leave a gap, but a shape needs one paragraph.
            let siblings = tree.within(tree.parent(span.first()), "p").len();
            if is_whole && new.is_empty() && siblings > 1 {
                tree.remove(span.first());
            }
        }
    }
    if has_unlinked {
        file.note("An address that was changed is no longer a link, which led to the old one.");
    }
    Ok(())
}

/// Says whether it took a link away, which must not show one address and lead to another.
fn make(tree: &mut Tree, Change { span, text }: &Change) -> bool {
    let first = span.first();
    let (mut gone, mut old) = (Vec::new(), String::new());
    for (paragraph, range) in span.stretches(tree) {
        fix_fields(tree, paragraph, &range);
        old += &Line::of(tree, paragraph).text(range.clone());
        let line = Line::cut(tree, paragraph, [range.start, range.end]);
        for piece in &line.pieces {
            let run =
                if tree.name(piece.node) == "br" { piece.node } else { tree.isolate(piece.node) };
            if piece.is_within(&range) {
                gone.push(run);
            }
        }
    }
    let line = Line::of(tree, first);
    let run_of = |letter: usize| {
        let node = line.pieces[line.holder(letter)?].node;
        Some(if tree.name(node) == "br" { node } else { tree.parent(node) })
    };
    let (before, after) = (span.from.checked_sub(1).and_then(run_of), run_of(span.from));
    let model = gone.first().copied().or(before).or(after);
    let look = model.and_then(|it| tree.child(it, "rPr")).map(|it| tree.copy(it));
    look.into_iter().for_each(|it| tree.unset(it, "strike"));
    let link = look.and_then(|it| tree.child(it, "hlinkClick")).filter(|_| is_address(&old));
    link.into_iter().for_each(|it| tree.remove(it));
    let mut last = tree.make("<a:here/>");
    let here = last;
    match (before, after) {
        (Some(before), _) => tree.after(before, here),
        (None, Some(after)) => tree.before(after, here),
        (None, None) => add(tree, first, here),
    }
    gone.into_iter().for_each(|run| tree.remove(run));
    for &next in &span.paragraphs[1..] {
        tree.content(next).into_iter().for_each(|run| add(tree, first, run));
        tree.remove(next);
    }
    let mut ends = Vec::new();
    for piece in text.split_inclusive(['\n', BREAK]) {
        let words = piece.trim_end_matches(['\n', BREAK]);
        let run = (!words.is_empty()).then(|| {
            let run = tree.make("<a:r><a:t/></a:r>");
            tree.set_text(tree.content(run)[0], words);
            run
        });
        let end = (words != piece).then(|| tree.make("<a:br/>"));
        for node in run.into_iter().chain(end) {
            if let Some(look) = look.map(|it| tree.copy(it)) {
                tree.prepend(node, look);
            }
            tree.after(std::mem::replace(&mut last, node), node);
        }
        ends.extend(end.filter(|_| piece.ends_with('\n')));
    }
    ends.into_iter().for_each(|end| end_paragraph(tree, end));
    tree.remove(here);
    link.is_some() && !text.is_empty()
}

/// A field that is partly changed, such as today's date, becomes text. PowerPoint would write it
/// anew beside the change.
fn fix_fields(tree: &mut Tree, paragraph: Id, changed: &Range<usize>) {
    for Piece { node, letters } in Line::of(tree, paragraph).pieces {
        let field = tree.parent(node);
        if tree.name(field) == "fld" && letters.start < changed.end && changed.start < letters.end {
            let run = tree.make("<a:r/>");
            tree.child(field, "rPr").into_iter().chain([node]).for_each(|it| tree.append(run, it));
            tree.before(field, run);
            tree.remove(field);
        }
    }
}

/// At the end of a paragraph's text, which comes before its last setting.
fn add(tree: &mut Tree, paragraph: Id, run: Id) {
    match tree.child(paragraph, "endParaRPr") {
        Some(end) => tree.before(end, run),
        None => tree.append(paragraph, run),
    }
}

fn end_paragraph(tree: &mut Tree, at: Id) {
    let (first, rest) = (tree.parent(at), tree.following(at).collect::<Vec<_>>());
    let second = tree.shell(first);
    let settings = tree.child(first, "pPr").map(|it| tree.copy(it));
    settings.into_iter().chain(rest).for_each(|it| tree.append(second, it));
    tree.after(first, second);
    tree.remove(at);
}
