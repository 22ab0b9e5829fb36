//! The text of a body, a note or a header.

use std::collections::HashMap;

use roxmltree::Node;

use super::{numbering::Numbering, styles::Styles};
use crate::{
    omitted::Omitted,
    prose::{Aside, Change, Font, Look, Prose, Remark, Script, check_box, equation},
    xml::{Element, is_off},
};

/// In half points. Text that is moved this far from its neighbour is raised or lowered by hand.
const SHIFT: i32 = 4;

#[derive(Default)]
pub struct Story<'a> {
    pub prose: Prose,
    pub styles: Styles<'a>,
    pub numbering: Numbering<'a>,
    /// By kind and id.
    pub notes: HashMap<(Aside, &'a str), Node<'a, 'a>>,
    /// The paragraphs of the parts that are in another format, by link.
    pub chunks: HashMap<String, Vec<String>>,
    /// How high the last run stood that was neither raised nor lowered.
    pub baseline: i32,
}

impl<'a> Story<'a> {
    /// Those that hold text.
    pub fn paragraphs(&mut self, parent: Node<'a, 'a>, look: Look) -> Vec<String> {
        let outer = self.prose.open();
        self.children(parent, look);
        self.prose.close(outer)
    }

    pub fn children(&mut self, parent: Node<'a, 'a>, look: Look) {
        for child in parent.content() {
            self.element(child, look);
        }
    }

    fn element(&mut self, node: Node<'a, 'a>, look: Look) {
        match node.name() {
            "p" => self.paragraph(node, look),
            "r" => self.run(node, look),
            "tr" => self.row(node, look),
            "tc" => {
                let span = node.child("tcPr").and_then(|it| it.setting("gridSpan")?.parse().ok());
                let paragraphs = self.paragraphs(node, look);
                self.prose.add_cell(&paragraphs, span.unwrap_or(1));
            }
            "txbxContent" => {
                let paragraphs = self.paragraphs(node, Look::default());
                self.prose.add_box(paragraphs);
            }
            "t" | "delText" => self.prose.write(node.text().unwrap_or_default(), look),
            "instrText" | "delInstrText" => {
                if let Some(field) = self.prose.field() {
                    field.instruction += node.text().unwrap_or_default();
                }
            }
            "tab" | "ptab" => self.prose.write("\t", look),
            "br" | "cr" => self.prose.write("\n", look),
            "noBreakHyphen" => self.prose.write_sign("-", look),
            "sym" | "symEx" => self.symbol(node, look),
            // WordArt, and so watermarks.
            "textpath" => {
                self.prose.add_box(node.get("string").map(str::to_owned).into_iter().collect())
            }
            "oMath" | "oMathPara" => self.prose.write_equation(&equation(node), look),
            "fldChar" => self.field_mark(node, look),
            "sdt" => self.control(node, look),
            "control" => self.prose.omissions.add(Omitted::Controls),
            "OLEObject" => match node.get("id").and_then(|id| self.chunks.remove(id)) {
                Some(paragraphs) => self.prose.add_box(paragraphs),
                None => self.prose.write_object(node.get("ProgID").unwrap_or_default(), look),
            },
            "altChunk" => {
                let paragraphs = node.get("id").and_then(|id| self.chunks.remove(id));
                self.prose.add_box(paragraphs.unwrap_or_default());
                self.prose.end_paragraph("");
            }
            "footnoteReference" => self.note(Aside::Footnote, node),
            "endnoteReference" => self.note(Aside::Endnote, node),
            "commentReference" => self.note(Aside::Comment, node),
            // Word 2003 has these in the text.
            "footnote" => self.aside(Aside::Footnote, node),
            "endnote" => self.aside(Aside::Endnote, node),
            "hdr" => self.aside(Aside::Header, node),
            "ftr" => self.aside(Aside::Footer, node),
            "del" | "moveFrom" | "ins" | "moveTo" => self.changed(Some(node), node, look),
            // Settings, among them tab stops, and the reading aids above Japanese words.
            "pPr" | "rPr" | "trPr" | "tcPr" | "sdtPr" | "rt" => {}
            _ => self.children(node, look),
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>, look: Look) {
        let settings = node.child("pPr");
        let look = self.styles.look(look, settings.and_then(|it| it.setting("pStyle")), None);
        self.children(node, look);
        let end = settings.and_then(|settings| settings.child("rPr"));
        // A paragraph whose end was deleted runs on into the next.
        if !end.and_then(tracked).is_some_and(|mark| change(mark).deletes) {
            let label = settings.and_then(|it| self.numbering.next_label(it, &self.styles));
            crate::shapes::heading(|| self.styles.heading_level(settings?));
            self.prose.end_paragraph(&label.unwrap_or_default());
        }
    }

    fn run(&mut self, node: Node<'a, 'a>, look: Look) {
        let own = node.child("rPr");
        let look = self.styles.look(look, own.and_then(|it| it.setting("rStyle")), own);
        let mut look = look.on_page(|| self.styles.may_be_on_colour(node));
        let height = own.and_then(|it| it.setting("position")?.parse().ok()).unwrap_or(0_i32);
        let touches = self.prose.last().is_some_and(char::is_alphanumeric) && height != 0;
        match height.saturating_sub(self.baseline) {
            shift if touches && shift >= SHIFT => look.script = Script::Raised,
            shift if touches && shift <= -SHIFT => look.script = Script::Lowered,
            _ => self.baseline = height,
        }
        crate::shapes::emphasis(|| self.styles.emphasis(node));
        self.children(node, look);
    }

    fn row(&mut self, node: Node<'a, 'a>, look: Look) {
        self.prose.end_paragraph("");
        let settings = node.child("trPr");
        if let Some(skipped @ 1..) = settings.and_then(|it| it.setting("gridBefore")?.parse().ok())
        {
            self.prose.add_cell(&[], skipped);
        }
        self.changed(settings.and_then(tracked), node, look);
        self.prose.end_row();
    }

    fn changed(&mut self, mark: Option<Node>, content: Node<'a, 'a>, look: Look) {
        let outer = self.prose.change.clone();
        if mark.is_some() && !self.prose.is_deleting() {
            self.prose.change = mark.map(change);
        }
        self.children(content, look);
        self.prose.change = outer;
    }

    fn symbol(&mut self, node: Node, look: Look) {
        let code = node.get("char").and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let font = Font::named(node.get("font").unwrap_or_default());
        if let Some(sign) = code.and_then(char::from_u32) {
            self.prose.write(&sign.to_string(), Look { font, ..look });
        }
    }

    fn field_mark(&mut self, node: Node, look: Look) {
        match node.get("fldCharType") {
            Some("begin") => self.prose.begin_field(look),
            Some("end") => return self.prose.end_field(),
            _ => {}
        }
        if let Some(field) = self.prose.field() {
            field.in_result = node.get("fldCharType") == Some("separate");
            field.control = field.control.take().or_else(|| form_field(node.child("ffData")?));
        }
    }

    /// A control's content is what it shows, but some programs save only its state.
    fn control(&mut self, node: Node<'a, 'a>, look: Look) {
        let setting = |name| node.child("sdtPr")?.child(name);
        let prompt = setting("showingPlcHdr").is_some_and(|it| !is_off(it.get("val")));
        let has_text = |it: Node| it.name() == "sym" || (it.name() == "t" && it.text().is_some());
        if !node.descendants().any(has_text) {
            let ticked = setting("checkbox").map(|it| it.child("checked"));
            let ticked = ticked.map(|it| check_box(it.is_some_and(|it| !is_off(it.get("val")))));
            let chosen = setting("dropDownList").or(setting("comboBox")).and_then(|list| {
                let value = list.get("lastValue")?;
                let item = list.each("listItem").find(|item| item.get("value") == Some(value));
                item.and_then(|item| item.get("displayText")).or(Some(value))
            });
            self.prose.write_sign(ticked.or(chosen).unwrap_or_default(), look);
        }
        self.children(
            node,
            Look { remark: prompt.then_some(Remark::Unfilled).or(look.remark), ..look },
        );
    }

    fn note(&mut self, kind: Aside, mark: Node<'a, 'a>) {
        let note = mark.get("id").and_then(|id| self.notes.remove(&(kind, id)));
        if let Some(note) = note.filter(|_| !self.prose.is_deleting()) {
            self.aside(kind, note);
        }
    }

    pub fn aside(&mut self, kind: Aside, node: Node<'a, 'a>) {
        let (after, change) = (self.prose.anchor(), self.prose.change.take());
        let paragraphs = self.paragraphs(node, Look::default());
        self.prose.asides.add(kind, node.get("author").unwrap_or_default(), &after, paragraphs);
        self.prose.change = change;
    }
}

/// The mark of a tracked change among some settings, a deletion before an insertion.
fn tracked<'a>(settings: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    ["del", "moveFrom", "ins"].into_iter().find_map(|name| settings.child(name))
}

fn change(mark: Node) -> Change {
    let author = mark.get("author").unwrap_or_default().to_owned();
    Change { deletes: matches!(mark.name(), "del" | "moveFrom"), author }
}

/// What a check box or a drop-down of the older kind shows.
fn form_field(data: Node) -> Option<String> {
    if let Some(tick) = data.child("checkBox") {
        let state = tick.child("checked").or(tick.child("default"));
        return Some(check_box(state.is_some_and(|it| !is_off(it.get("val")))).to_owned());
    }
    let list = data.child("ddList")?;
    let chosen = list.setting("result").or(list.setting("default")).unwrap_or("0").parse().ok()?;
    list.each("listEntry").nth(chosen)?.get("val").map(str::to_owned)
}
