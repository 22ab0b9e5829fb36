//! Finds text as a model would type it: with any kind of space, quote or dash, across runs.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::{
    file::{File, Part},
    line::{Line, Span},
    tree::{Id, Tree},
};

#[derive(Clone)]
pub struct Hit {
    pub part: usize,
    pub span: Span,
    /// False if it begins or ends in the middle of a word.
    pub is_whole: bool,
}

/// Text as it is compared, and for each of its bytes the letter that it came from.
pub fn fold(letters: impl IntoIterator<Item = char>) -> (String, Vec<usize>) {
    let (mut text, mut sources) = (String::new(), Vec::new());
    for (index, letter) in letters.into_iter().enumerate() {
        let mut add = |plain: char| {
            if plain != ' ' || !(text.is_empty() || text.ends_with(' ')) {
                text.push(plain);
                sources.resize(text.len(), index);
            }
        };
        match letter {
            _ if letter.is_whitespace() => add(' '),
            _ if letter.is_ascii() => add(letter),
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{feff}' => {}
            '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' | '´' => add('\''),
            '“' | '”' | '„' | '‟' | '″' => add('"'),
            '\u{2010}'..='\u{2015}' | '−' => add('-'),
            _ => decompose_compatible(letter, add),
        }
    }
    text.truncate(text.trim_end().len());
    (text, sources)
}

/// Whether it is a letter of a script that puts spaces between its words.
pub fn is_of_word(letter: char) -> bool {
    let is_unspaced =
        matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{11ff}' | '\u{2e80}'..='\u{d7ff}');
    (letter.is_alphanumeric() || is_combining_mark(letter)) && !is_unspaced
}

/// Those that show: not what is deleted, nor the second form of a text box.
pub fn paragraphs(tree: &Tree) -> Vec<Id> {
    let (mut found, mut left) = (Vec::new(), vec![tree.root()]);
    while let Some(node) = left.pop() {
        match tree.local(node) {
            "Fallback" | "del" | "moveFrom" | "rPr" | "pPr" => continue,
            "tr" if tree.path(node, &["trPr", "del"]).is_some() => continue,
            _ if tree.name(node) == "p" => found.push(node),
            _ => {}
        }
        left.extend(tree.children(node).rev());
    }
    found
}

impl Part {
    /// Its paragraphs, each of which then has its text in `folded`.
    pub fn fold(&mut self) -> Vec<Id> {
        for node in std::mem::take(&mut self.tree.touched) {
            if let Some(paragraph) = self.tree.around(node, "p") {
                self.folded.remove(&paragraph);
            }
        }
        let all = if self.has_text() { paragraphs(&self.tree) } else { Vec::new() };
        for &it in &all {
            self.folded.entry(it).or_insert_with(|| fold(Line::of(&self.tree, it).letters).0);
        }
        all
    }
}

/// In the order of reading. A number is never found inside a longer one.
pub fn find(file: &mut File, typed: &str) -> Vec<Hit> {
    let (wanted, mut hits) = (fold(typed.chars()).0, Vec::new());
    for (index, part) in file.parts.iter_mut().enumerate().filter(|_| !wanted.is_empty()) {
        let (all, mut text, mut starts) = (part.fold(), String::new(), Vec::new());
        for paragraph in &all {
            starts.push(text.len());
            let own = &part.folded[paragraph];
            text.extend([own.as_str(), if own.is_empty() { "" } else { " " }]);
        }
        for (start, _) in text.match_indices(&wanted) {
            let end = start + wanted.len();
            let [first, last] =
                [start, end - 1].map(|at| starts.partition_point(|it| *it <= at) - 1);
            let paragraphs = all[first..=last].to_vec();
            let tree = &part.tree;
            let edges = [start, end].map(|at| text.split_at_checked(at).map(edge));
            if !may_span(tree, &paragraphs, typed) {
                continue;
            }
            let source =
                |at: usize, byte: usize| fold(Line::of(tree, all[at]).letters).1[byte - starts[at]];
            let span =
                Span { paragraphs, from: source(first, start), to: source(last, end - 1) + 1 };
            let splits_number = |edge: &Option<Edge>, paragraph: Id, offset: usize| {
                *edge == Some(Edge::InNumber)
                    && !Line::of(tree, paragraph).is_parted_at(tree, offset)
            };
            if splits_number(&edges[0], span.first(), span.from)
                || splits_number(&edges[1], span.last(), span.to)
            {
                continue;
            }
            let is_whole = edges.iter().flatten().all(|it| *it == Edge::Between);
            hits.push(Hit { part: index, span, is_whole });
        }
    }
    hits
}

/// Whether some other text has it as whole words.
pub fn holds(text: &str, typed: &str) -> bool {
    let [text, wanted] = [text, typed].map(|it| fold(it.chars()).0);
    let is_between = |at: usize| text.split_at_checked(at).map(edge) == Some(Edge::Between);
    text.match_indices(&wanted).any(|(at, _)| is_between(at) && is_between(at + wanted.len()))
}

#[derive(PartialEq)]
enum Edge {
    Between,
    InWord,
    /// Or between a letter and its accent.
    InNumber,
}

fn edge((before, after): (&str, &str)) -> Edge {
    let (mut before, mut after) = (before.chars().rev(), after.chars());
    let [left, far_left] = [before.next(), before.next()].map(|it| it.unwrap_or(' '));
    let [right, far_right] = [after.next(), after.next()].map(|it| it.unwrap_or(' '));
    let goes_on = |digit: char, next: char, far: char| {
        digit.is_numeric() && (next.is_numeric() || (matches!(next, '.' | ',') && far.is_numeric()))
    };
    if goes_on(left, right, far_right) || goes_on(right, left, far_left) || is_combining_mark(right)
    {
        Edge::InNumber
    } else if [left, right].into_iter().all(|it| is_of_word(it) && !it.is_numeric()) {
        Edge::InWord
    } else {
        Edge::Between
    }
}

/// A row is read as one line, so text may run through its cells. Other paragraphs need a line break.
fn may_span(tree: &Tree, paragraphs: &[Id], typed: &str) -> bool {
    paragraphs.windows(2).all(|pair| {
        let rows = [pair[0], pair[1]].map(|it| tree.around(it, "tr"));
        let are_siblings = tree.parent(pair[0]) == tree.parent(pair[1]);
        (rows[0].is_some() && rows[0] == rows[1]) || (are_siblings && typed.contains('\n'))
    })
}

/// The span, and the same text in the form of its text box that older programs show.
pub fn with_twin(tree: &Tree, span: &Span) -> Vec<Span> {
    let twin = |&paragraph: &Id| {
        let choice = tree.around(paragraph, "Choice")?;
        let index = tree.within(choice, "p").iter().position(|it| *it == paragraph)?;
        let twin = *tree.within(tree.child(tree.parent(choice), "Fallback")?, "p").get(index)?;
        (Line::of(tree, twin).letters == Line::of(tree, paragraph).letters).then_some(twin)
    };
    let twins: Option<Vec<_>> = span.paragraphs.iter().map(twin).collect();
    twins
        .map(|paragraphs| Span { paragraphs, ..span.clone() })
        .into_iter()
        .chain([span.clone()])
        .collect()
}
