//! Fills in a template: its controls, form and merge fields, placeholders and labelled cells.

use std::collections::BTreeSet;

use city_documents::{Editing, Refusal};

use super::{
    at_each,
    fields::{Field, fields, spell_out},
    in_part,
    labels::answer_to,
    pen::Pen,
};
use crate::{
    differing::{BREAK, Change},
    file::File,
    finding::{find, fold, paragraphs},
    line::{Line, Span},
    refusing::quoted,
    tree::{Id, Tree},
};

/// Those that hold others come first.
const BRACKETS: [[&str; 2]; 9] = [
    ["{{", "}}"],
    ["{{ ", " }}"],
    ["${", "}"],
    ["{", "}"],
    ["{ ", " }"],
    ["[", "]"],
    ["[ ", " ]"],
    ["«", "»"],
    ["<<", ">>"],
];
/// What draws the eye to a blank is not for the answer.
const EMPHASIS: [&str; 1] = ["highlight"];
const MAX_NAMED: usize = 60;

/// Wherever it stands, since a template asks for the same thing more than once.
pub fn fill(file: &mut File, name: &str, value: &str, editing: &Editing) -> Result<(), Refusal> {
    let name = name.trim_matches(|it: char| it.is_whitespace() || "{}[]«»<>$".contains(it));
    let value = value.replace("\r\n", "\n").replace('\n', &BREAK.to_string());
    let parts: Vec<_> = (0..file.parts.len()).filter(|it| file.parts[*it].has_text()).collect();
    let mut count = 0;
    for &part in &parts {
        count += in_part(file, part, editing, |pen| {
            Ok::<_, Refusal>(pen.fill_controls(name, &value)? + pen.fill_fields(name, &value)?)
        })?;
    }
    for [open, close] in BRACKETS {
        let mut hits = find(file, &format!("{open}{name}{close}"));
        hits.reverse();
        count += hits.len();
        at_each(file, &hits, editing, |pen, span| {
            pen.fill(span.clone(), &value);
            Ok(())
        })?;
    }
    if count > 0 {
        return Ok(());
    }
    let labelled = parts.iter().flat_map(|&part| {
        labels(&file.parts[part].tree, name).into_iter().map(move |cell| (part, cell))
    });
    match labelled.collect::<Vec<_>>()[..] {
        [(part, label)] => {
            let cell = answer_to(&file.parts[part].tree, label)?;
            in_part(file, part, editing, |pen| pen.fill_all_of(cell, &value));
            Ok(())
        }
        [] => Err(unknown(file, name)),
        _ => Err(Refusal::new(
            format!("several cells have the label {}", quoted(name)),
            "Use `find` and `replace` on the text of the one that you mean.",
        )),
    }
}

fn is_same(one: &str, other: &str) -> bool {
    let plain = |it: &str| fold(it.trim().trim_end_matches(':').chars()).0.to_lowercase();
    !one.trim().is_empty() && plain(one) == plain(other)
}

fn control_names(tree: &Tree, control: Id) -> Vec<String> {
    let settings = tree.child(control, "sdtPr");
    ["alias", "tag"].iter().filter_map(|it| tree.setting(settings?, it)).collect()
}

fn field_name(tree: &Tree, line: &Line, field: &Field) -> Option<String> {
    let form = tree.child(line.pieces[*field.pieces.start()].node, "ffData");
    form.and_then(|it| tree.setting(it, "name")).or_else(|| merged_name(&field.instruction))
}

fn merged_name(instruction: &str) -> Option<String> {
    let name = instruction.trim().strip_prefix("MERGEFIELD")?.split('\\').next()?;
    Some(name.trim().trim_matches('"').to_owned())
}

/// The cells with a paragraph that says just this.
fn labels(tree: &Tree, name: &str) -> Vec<Id> {
    let labels =
        paragraphs(tree).into_iter().filter(|it| is_same(&Line::of(tree, *it).whole(), name));
    labels.filter_map(|it| tree.around(it, "tc")).collect()
}

/// As a drop-down list shows it.
fn listed(tree: &Tree, list: Id, value: &str) -> Result<String, Refusal> {
    let shown = |item| tree.get(item, "displayText").or_else(|| tree.get(item, "value"));
    let entries: Vec<_> = tree.children(list).filter_map(shown).collect();
    Ok(entries[position_in(&entries, value)?].clone())
}

fn position_in(entries: &[String], value: &str) -> Result<usize, Refusal> {
    entries.iter().position(|it| is_same(it, value)).ok_or_else(|| {
        Refusal::new("that field is a list", format!("Give one of: {}.", entries.join(", ")))
    })
}

fn is_ticked(value: &str) -> Result<bool, Refusal> {
    match value.trim().to_lowercase().as_str() {
        "true" | "yes" | "x" | "1" | "☒" => Ok(true),
        "false" | "no" | "" | "0" | "☐" => Ok(false),
        _ => Err(Refusal::new("that field is a check box", "Give it the value true or false.")),
    }
}

impl Pen<'_> {
    fn fill(&mut self, span: Span, value: &str) {
        self.make(&Change { span, text: value.to_owned() }, &EMPHASIS);
    }

    /// A cell, or a control around whole paragraphs.
    fn fill_all_of(&mut self, holder: Id, value: &str) {
        let all = self.tree.within(holder, "p");
        let parent = all.first().map(|it| self.tree.parent(*it));
        let own: Vec<_> =
            all.into_iter().filter(|it| Some(self.tree.parent(*it)) == parent).collect();
        if !own.is_empty() {
            self.fill(Span::over(self.tree, own), value);
        }
    }

    fn fill_controls(&mut self, name: &str, value: &str) -> Result<usize, Refusal> {
        let mut controls = self.tree.within(self.tree.root(), "sdt");
        controls.retain(|it| control_names(self.tree, *it).iter().any(|it| is_same(it, name)));
        for &control in &controls {
            let kind = |name| self.tree.path(control, &["sdtPr", name]);
            let value = &match (kind("checkbox"), kind("dropDownList")) {
                (Some(_), _) => String::from(if is_ticked(value)? { "☒" } else { "☐" }),
                (_, Some(list)) => listed(self.tree, list, value)?,
                _ => value.to_owned(),
            };
            let Some(paragraph) = self
                .tree
                .around(control, "p")
                .filter(|_| self.tree.within(control, "p").is_empty())
            else {
                self.fill_all_of(control, value);
                continue;
            };
            let mut pieces = Line::of(self.tree, paragraph).pieces;
            pieces.retain(|it| {
                !it.letters.is_empty() && self.tree.outwards(it.node).any(|it| it == control)
            });
            if let Some((first, last)) = pieces.first().zip(pieces.last()) {
                let (from, to) = (first.letters.start, last.letters.end);
                self.fill(Span { paragraphs: vec![paragraph], from, to }, value);
            } else {
                let content = self.tree.child(control, "sdtContent");
                let content = content.unwrap_or_else(|| self.tree.make("<w:sdtContent/>"));
                let look = self.settings_like(self.tree.child(control, "sdtPr"), "rPr");
                let run = self.run(value, look);
                self.tree.append(control, content);
                self.tree.append(content, run);
                self.take_over_control(run);
                self.settle_control(run, value);
            }
        }
        Ok(controls.len())
    }

    fn fill_fields(&mut self, name: &str, value: &str) -> Result<usize, Refusal> {
        for simple in self.tree.within(self.tree.root(), "fldSimple") {
            let own = self.tree.get(simple, "instr").and_then(|it| merged_name(&it));
            if own.is_some_and(|it| is_same(&it, name)) {
                spell_out(self.tree, simple);
            }
        }
        let mut count = 0;
        for paragraph in self.tree.within(self.tree.root(), "p") {
            let line = Line::of(self.tree, paragraph);
            for field in fields(self.tree, &line).into_iter().rev() {
                if field_name(self.tree, &line, &field).is_some_and(|it| is_same(&it, name)) {
                    count += 1;
                    if !self.choose(line.pieces[*field.pieces.start()].node, value)? {
                        let (from, to) = (field.letters.start, field.letters.end);
                        self.fill(Span { paragraphs: vec![paragraph], from, to }, value);
                    }
                }
            }
        }
        Ok(count)
    }

    /// Sets a check box or a list of the older kind, and says whether it is one.
    fn choose(&mut self, begin: Id, value: &str) -> Result<bool, Refusal> {
        if let Some(tick) = self.tree.path(begin, &["ffData", "checkBox"]) {
            let state =
                self.tree.make(&format!(r#"<w:checked w:val="{}"/>"#, u8::from(is_ticked(value)?)));
            self.tree.strip(tick, &["checked"]);
            self.tree.append(tick, state);
            return Ok(true);
        }
        let Some(list) = self.tree.path(begin, &["ffData", "ddList"]) else { return Ok(false) };
        let entries = self.tree.within(list, "listEntry");
        let entries: Vec<_> = entries.iter().filter_map(|it| self.tree.get(*it, "val")).collect();
        let chosen = position_in(&entries, value)?;
        let state = self.tree.make(&format!(r#"<w:result w:val="{chosen}"/>"#));
        self.tree.strip(list, &["result"]);
        self.tree.prepend(list, state);
        Ok(true)
    }
}

fn unknown(file: &File, name: &str) -> Refusal {
    let mut names = BTreeSet::new();
    for tree in file.parts.iter().filter(|it| it.has_text()).map(|it| &it.tree) {
        for control in tree.within(tree.root(), "sdt") {
            names.extend(control_names(tree, control).into_iter().take(1));
        }
        for simple in tree.within(tree.root(), "fldSimple") {
            names.extend(tree.get(simple, "instr").and_then(|it| merged_name(&it)));
        }
        for line in paragraphs(tree).into_iter().map(|it| Line::of(tree, it)) {
            names.extend(fields(tree, &line).iter().filter_map(|it| field_name(tree, &line, it)));
            let text = line.whole();
            for [open, close] in BRACKETS {
                let inside = text.split(open).skip(1).filter_map(|it| it.split_once(close));
                names.extend(inside.map(|it| it.0.trim_matches([' ', '{']).to_owned()));
            }
        }
    }
    let names: Vec<_> =
        names.iter().filter(|it| !it.is_empty()).take(MAX_NAMED).map(|it| quoted(it)).collect();
    let hint = match names.as_slice() {
        [] => "It has no named fields. Use `find` and `replace`.".to_owned(),
        _ => format!("It has: {}. Or use `find` and `replace`.", names.join(", ")),
    };
    Refusal::new(format!("it has no field called {}", quoted(name)), hint)
}
