//! Rich text.

mod groups;
mod letters;
mod markup;
mod page;

use city_documents::Unread;

use self::{
    groups::{Group, Item},
    letters::{Face, Faces, Letters},
};
use crate::{
    html,
    omitted::Omitted,
    paint::Paint,
    pictures::Pictures,
    prose::{Aside, Change, Ink, Look, Prose, Script, check_box, equation, lists},
    xml,
};

/// Groups that are not text, and not marked as optional.
const UNSEEN: [&str; 12] = [
    "fonttbl",
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "nonshppict",
    "nonesttables",
    "shprslt",
    "sp",
    "xe",
    "tc",
    "listtable",
];

struct Story<'a> {
    prose: &'a mut Prose,
    faces: &'a Faces,
    editors: Vec<String>,
    inks: Vec<Ink>,
    /// Of the comment that comes next.
    author: String,
    /// The number or bullet of the paragraph being written.
    label: String,
    /// Whether a cell of the row being written has a colour.
    is_row_shaded: bool,
    /// Whether the page has a background, or this is a text box that may have one.
    may_be_on_colour: bool,
    has_coloured_shape: bool,
    unused_margins: Vec<&'a Group<'a>>,
}

/// What a group inherits.
#[derive(Clone, Copy)]
struct State {
    look: Look,
    face: Face,
    stand_ins: usize,
    in_table: bool,
    /// Whether the paragraph has a colour, or is in an inner table, whose colours come after it.
    may_be_shaded: bool,
    deleted: bool,
    inserted: bool,
    editor: usize,
}

/// Gives its pictures.
pub fn write(bytes: &[u8], prose: &mut Prose) -> Result<Pictures<Vec<u8>>, Unread> {
    let document = Group::parse(bytes)?;
    let faces = Faces::new(&document);
    if document.number("fromhtml").is_some() {
        return Ok(html::write(&markup::html(&document, &faces, false), prose));
    }
    let editors = document.within("revtbl").into_iter().flat_map(Group::groups);
    let editors = editors.map(|it| faces.text(it).trim_end_matches(';').to_owned()).collect();
    let (author, label) = Default::default();
    let mut story = Story {
        prose,
        faces: &faces,
        editors,
        inks: inks(&document),
        author,
        label,
        is_row_shaded: false,
        may_be_on_colour: document.groups().any(|it| it.name() == "background"),
        has_coloured_shape: page::has_coloured_shape(&document),
        unused_margins: page::unused_margins(&document),
    };
    story.content(&document, State::plain(faces.usual));
    story.prose.end_paragraph(&story.label);
    let mut pictures = Pictures::default();
    add_pictures(&document, &mut pictures);
    Ok(pictures)
}

/// The table of colours, in which a semicolon ends each.
fn inks(document: &Group) -> Vec<Ink> {
    let (mut inks, mut ink) = (Vec::new(), Ink::Automatic);
    for item in document.groups().filter(|it| it.name() == "colortbl").flat_map(|it| &it.0) {
        match item {
            Item::Word("red" | "green" | "blue", amount) => {
                ink = match (ink, amount) {
                    (Ink::Automatic | Ink::Black, Some(0)) => Ink::Black,
                    (Ink::Automatic | Ink::White, Some(248..)) => Ink::White,
                    _ => Ink::Other,
                };
            }
            Item::Text(text) => {
                inks.extend(
                    text.iter().filter(|it| **it == b';').map(|_| std::mem::take(&mut ink)),
                );
            }
            _ => {}
        }
    }
    inks
}

fn add_pictures(group: &Group, pictures: &mut Pictures<Vec<u8>>) {
    for group in group.groups() {
        match group.name() {
            // What older programs show in place of a picture, a shape, an equation or an object.
            "nonshppict" | "shprslt" | "mmathPict" | "object" | "listtable" => {}
            "pict" => {
                let (mut digits, mut bytes) = (Vec::<u8>::new(), Vec::<u8>::new());
                for item in &group.0 {
                    match item {
                        Item::Text(text) => digits.extend(text.iter().filter(|it| **it != b' ')),
                        Item::Binary(raw) => bytes.extend(*raw),
                        _ => {}
                    }
                }
                bytes.extend(digits.chunks(2).filter_map(groups::byte));
                pictures.add(&bytes);
            }
            _ => add_pictures(group, pictures),
        }
    }
}

impl State {
    fn plain(face: Face) -> Self {
        let (look, in_table, may_be_shaded, deleted, inserted) = Default::default();
        Self { look, face, stand_ins: 1, in_table, may_be_shaded, deleted, inserted, editor: 0 }
    }
}

impl Story<'_> {
    fn content(&mut self, group: &Group, mut state: State) {
        let mut letters = Letters::default();
        for item in &group.0 {
            if letters.add(item, state.face, state.stand_ins) {
                continue;
            }
            self.write(&letters.take(state.face), state);
            match item {
                Item::Group(group) => self.group(group, state),
                Item::Word(word, number) => self.word(word, *number, &mut state),
                _ => {}
            }
        }
        self.write(&letters.take(state.face), state);
    }

    fn write(&mut self, text: &str, state: State) {
        if !text.is_empty() {
            self.prose.change = (state.deleted || state.inserted).then(|| Change {
                deletes: state.deleted,
                author: self.editors.get(state.editor).cloned().unwrap_or_default(),
            });
            let in_shaded_row = state.in_table && self.is_row_shaded;
            let look = state
                .look
                .on_page(|| self.may_be_on_colour || state.may_be_shaded || in_shaded_row);
            self.prose.write(text, Look { font: state.face.font, ..look });
            self.prose.change = None;
        }
    }

    fn word(&mut self, word: &str, number: Option<i32>, state: &mut State) {
        let (on, count) = (number != Some(0), number.unwrap_or(0).max(0) as usize);
        let script = |script| if on { script } else { Script::Level };
        let ink = self.inks.get(count).copied().filter(|_| on).unwrap_or_default();
        match word {
            "par" if state.deleted => {}
            "par" | "nestcell" | "cell" | "sect" | "page" => {
                let label = std::mem::take(&mut self.label);
                match word {
                    "cell" => self.prose.end_cell(&label),
                    _ if state.in_table => self.prose.end_paragraph_of_cell(&label),
                    _ => self.prose.end_paragraph(&label),
                }
            }
            "row" => self.prose.end_row(),
            "pard" => (state.in_table, state.may_be_shaded) = (false, false),
            "cbpat" | "cfpat" => state.may_be_shaded |= ink.shows_on_white(),
            "shading" => state.may_be_shaded |= on,
            "itap" => state.may_be_shaded |= count > 1,
            "trowd" => self.is_row_shaded = false,
            "clcbpat" | "clcfpat" | "trcbpat" => self.is_row_shaded |= ink.shows_on_white(),
            "clshdng" => self.is_row_shaded |= on,
            "outlinelevel" => crate::shapes::heading(|| u8::try_from(count + 1).ok()),
            "intbl" => state.in_table = true,
            "plain" => {
                let State { in_table, may_be_shaded, stand_ins, .. } = *state;
                *state =
                    State { in_table, may_be_shaded, stand_ins, ..State::plain(self.faces.usual) };
            }
            "f" => state.face = self.faces.get(number.unwrap_or(0)),
            "uc" => state.stand_ins = count,
            "strike" | "striked" => state.look.struck = on,
            "cf" => state.look.ink = ink,
            "highlight" => state.look.highlight = ink,
            "chcbpat" => state.look.shade = ink,
            // Word ignores it, and so it blacks nothing out.
            "cb" if ink.shows_on_white() => state.look.shade = Ink::Other,
            // In half points.
            "fs" => state.look.has_no_size = matches!(count, 1 | 2),
            "v" => state.look.hidden = on,
            "super" | "up" => state.look.script = script(Script::Raised),
            "sub" | "dn" => state.look.script = script(Script::Lowered),
            "nosupersub" => state.look.script = Script::Level,
            "deleted" => state.deleted = on,
            "revised" => state.inserted = on,
            "revauth" | "revauthdel" => state.editor = count,
            _ => self.write(letters::sign(word).unwrap_or_default(), *state),
        }
    }

    fn group(&mut self, group: &Group, state: State) {
        let plain = State { stand_ins: state.stand_ins, ..State::plain(self.faces.usual) };
        match group.name() {
            "field" => {
                self.prose.begin_field(state.look);
                self.content(group, state);
                self.prose.end_field();
            }
            name @ ("fldinst" | "fldrslt") => {
                if let Some(field) = self.prose.field() {
                    field.in_result = name == "fldrslt";
                    let form = group.within("formfield").into_iter().next();
                    field.control = field.control.take().or_else(|| form_field(form?, self.faces));
                }
                self.content(group, state);
            }
            "listtext" | "pntext" => {
                let label = self.paragraphs(group, plain).concat();
                let is_number = label.contains(char::is_alphanumeric) && label != "[symbol]";
                self.label =
                    if is_number && label != "o" { label + " " } else { lists::bullet(&label) };
            }
            "footnote" if group.number("ftnalt").is_some() => {
                self.aside(Aside::Endnote, group, plain)
            }
            "footnote" => self.aside(Aside::Footnote, group, plain),
            "annotation" => self.aside(Aside::Comment, group, plain),
            "atnauthor" => self.author = self.faces.text(group),
            _ if self.unused_margins.iter().any(|it| std::ptr::addr_eq(*it, group)) => {
                if self.paragraphs(group, plain).iter().any(|it| !it.trim().is_empty()) {
                    self.prose.omissions.add(Omitted::HiddenText);
                }
            }
            "header" | "headerl" | "headerr" | "headerf" => self.aside(Aside::Header, group, plain),
            "footer" | "footerl" | "footerr" | "footerf" => self.aside(Aside::Footer, group, plain),
            "shptxt" | "dptxbxtext" => {
                let paragraphs = self.paragraphs(group, plain);
                self.prose.add_box(paragraphs);
            }
            name @ ("shpinst" | "do") => {
                let outside = self.may_be_on_colour;
                self.may_be_on_colour = match page::fill(group) {
                    _ if name == "do" => true,
                    Paint::Clear => outside || state.in_table || self.has_coloured_shape,
                    fill => fill.shows_on_white(),
                };
                self.content(group, state);
                self.may_be_on_colour = outside;
            }
            "ud" => self.content(group, state),
            // The same text twice: for old programs, and in Unicode.
            "upr" => group.within("ud").into_iter().for_each(|it| self.content(it, state)),
            "mmath" => {
                if let Ok(tree) = xml::parse(&markup::equation(group, self.faces)) {
                    self.prose.write_equation(&equation(tree.root_element()), state.look);
                }
            }
            "object" => {
                let class = group.within("objclass").first().map(|it| self.faces.text(it));
                self.prose.write_object(&class.unwrap_or_default(), state.look);
            }
            name if group.is_optional() || UNSEEN.contains(&name) => {}
            _ => self.content(group, state),
        }
    }

    fn paragraphs(&mut self, group: &Group, state: State) -> Vec<String> {
        let (outer, label) = (self.prose.open(), std::mem::take(&mut self.label));
        self.content(group, state);
        self.label = label;
        self.prose.close(outer)
    }

    fn aside(&mut self, kind: Aside, group: &Group, state: State) {
        let (after, author) = (self.prose.anchor(), std::mem::take(&mut self.author));
        let paragraphs = self.paragraphs(group, state);
        self.prose.asides.add(kind, &author, &after, paragraphs);
    }
}

/// What a check box or a drop-down shows.
fn form_field(form: &Group, faces: &Faces) -> Option<String> {
    const AS_BY_DEFAULT: i32 = 25;
    let settings = form.groups().chain([form]).find(|it| it.number("fftype").is_some())?;
    let state = settings.number("ffres").filter(|state| *state != AS_BY_DEFAULT);
    let state = state.or(settings.number("ffdefres")).unwrap_or(0);
    match settings.number("fftype")? {
        1 => Some(check_box(state == 1).to_owned()),
        _ => Some(faces.text(settings.within("ffl").get(usize::try_from(state).ok()?)?)),
    }
}
