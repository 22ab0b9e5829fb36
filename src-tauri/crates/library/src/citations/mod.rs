//! Checks evidence against its author's mounts, so that an owner can tell it from invention.

mod arithmetic;
mod cells;
mod checking;
mod constants;
mod figures;
mod following;
mod letters;
mod numbers;
mod queries;
mod quotations;
mod references;
mod span;
mod subject;
mod surroundings;
mod values;

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use city_mounts::{Problem, locate};
use city_protocol::{
    Slug,
    agent::Mount,
    citation::{Citation, CitedFile, CitedQuery},
};

use crate::{Reader, reader::Within, trouble::Trouble};
pub use figures::queries_cited;
pub use letters::check_letters;
use quotations::Anchor;
pub use quotations::{Haystack, OMISSION};
use references::{Mention, cites_documents};
pub use references::{may_cite, splits_at_member};
pub use span::Span;
pub use values::read_typed;

const MAX_CITATIONS: usize = 200;
const MAX_LOOK_UPS: usize = 2_000;
/// No further file is read once those before it add up to this.
const MAX_BYTES_READ: u64 = 128 << 20;
const EXCERPT_CHARS: usize = 600;
/// Of a cited place, in which the amounts of some arithmetic are looked for.
const MAX_HELD_BYTES: usize = 256 << 10;

/// What an author has to go on, besides its own mounts.
#[derive(Default)]
pub struct Grounds {
    pub author: Option<Slug>,
    /// The found citations that it has made or been shown. It may repeat another agent's.
    pub known: Vec<Citation>,
    /// The passages of others that it may read around, and so cite the neighbours of.
    pub around: Vec<CitedFile>,
    /// The mounts of the other agents.
    pub others: BTreeMap<Slug, Vec<Mount>>,
    /// Those of its own queries that the texts cite.
    pub queries: Vec<CitedQuery>,
    /// The texts ask for something, and so may point to what only their reader can open.
    pub is_request: bool,
}

struct Cited<'m, 't> {
    reference: &'t str,
    /// What follows the file's path.
    place: &'t str,
    span: Span,
    quotations: Vec<&'t str>,
    file: Result<Within<'m>, Trouble>,
}

/// A place that holds all that is quoted of it.
#[derive(Clone)]
struct Seen {
    excerpt: String,
    /// Its text, if a figure needs that.
    whole: String,
    fingerprint: String,
}

impl Grounds {
    fn by_others(&self) -> impl Iterator<Item = &Citation> {
        let is_own = |it: &CitedFile| Some(&it.agent) == self.author.as_ref();
        self.known
            .iter()
            .filter(move |it| it.figure.is_none() && !it.file.as_ref().is_some_and(is_own))
    }

    /// `own`, and then the mounts of other agents in which they have cited something.
    fn widened(&self, own: &[Mount]) -> Vec<Mount> {
        let mut all = own.to_vec();
        for file in self.by_others().filter_map(|it| it.file.as_ref()) {
            let theirs = self.others.get(&file.agent).map_or(&[][..], Vec::as_slice);
            let mount = locate::mount_of(theirs, &file.path);
            let is_new = |it: &&Mount| all.iter().all(|known| known.name != it.name);
            let mount = mount.filter(is_new).cloned();
            all.extend(mount);
        }
        all
    }

    /// An earlier citation of a file that is now out of reach, if it holds all that is quoted. The
    /// author's own counts only if its file has been moved within the author's mounts.
    fn repeated(&self, cited: &Cited, reader: &Reader) -> Option<&Citation> {
        let is_same = |known: &&Citation| cited.repeats(known);
        self.by_others().find(is_same).or_else(|| {
            let own = self.known.iter().find(is_same)?;
            let readers = [(self.author.clone()?, reader.library.reader(reader.mounts.clone()))];
            Reader::follow(&readers, own.file.as_ref()?, &own.excerpt).ok().and(Some(own))
        })
    }

    /// Another agent's citation that reads the same, of another folder that has the same name as
    /// the one in which this was looked for.
    fn namesake(&self, cited: &Cited) -> Option<&Citation> {
        let tried = &cited.file.as_ref().ok()?.mount.target;
        let is_elsewhere = |file: &CitedFile| {
            let theirs =
                self.others.get(&file.agent).and_then(|it| locate::mount_of(it, &file.path));
            theirs.is_some_and(|mount| mount.target != *tried)
        };
        self.by_others().find(|it| cited.repeats(it) && it.file.as_ref().is_some_and(is_elsewhere))
    }
}

impl Cited<'_, '_> {
    /// Whether it is written as `known` was, and quotes only what was found there.
    fn repeats(&self, known: &Citation) -> bool {
        let quoted = known.file.as_ref().map_or("", |file| file.quotation.as_str());
        let holds = |quotation: &&str| {
            [known.excerpt.as_str(), quoted]
                .into_iter()
                .any(|it| Haystack::of([it]).holds(quotation))
        };
        known.reference == self.reference && self.quotations.iter().all(holds)
    }
}

impl Reader {
    /// Checks each citation in the texts, with every quotation of it, once, in the order in which
    /// they first appear: those of files, and then the figures.
    pub fn check(&self, texts: &[&str], grounds: &Grounds) -> Vec<Citation> {
        let wide = self.library.reader(grounds.widened(&self.mounts));
        let mut cited = wide.citations_in(texts.iter().copied());
        let lenders: Vec<_> = cited.iter_mut().map(|it| self.lender(&wide, it, grounds)).collect();
        let seen = wide.look_at(&cited, texts.iter().any(|text| figures::has_mark(text)));

        let (mut citations, mut held) = (Vec::new(), Vec::new());
        for ((cited, lender), seen) in cited.iter().zip(lenders).zip(seen) {
            let blank = Citation { reference: cited.reference.to_owned(), ..Citation::default() };
            let earlier = match &seen {
                Ok(_) => None,
                Err(Trouble::File(Problem::NoMount | Problem::NoFile)) => {
                    grounds.repeated(cited, self)
                }
                Err(_) => grounds.namesake(cited),
            };
            let citation = match (seen, earlier) {
                (Ok(Seen { excerpt, whole, fingerprint }), _) => {
                    let agent = lender.or(grounds.author.as_ref()).cloned();
                    let file = agent.zip(cited.file.as_ref().ok()).map(|(agent, file)| CitedFile {
                        agent,
                        path: file.name(),
                        place: cited.place.to_owned(),
                        quotation: cited.quotations.first().copied().unwrap_or_default().to_owned(),
                        fingerprint,
                    });
                    let citation = Citation { found: true, excerpt, file, ..blank };
                    // Of another agent's file, the author knows only what it was shown.
                    held.extend(lender.is_none().then(|| (citation.clone(), whole)));
                    citation
                }
                (_, Some(known)) => known.clone(),
                (Err(Trouble::File(Problem::NoMount)), _) if grounds.is_request => {
                    let problem = "not checked: it is not in its author's own folders".to_owned();
                    Citation { unchecked: true, problem, ..blank }
                }
                (Err(Trouble::Elsewhere(quotation, _) | Trouble::Unquoted(quotation)), _)
                    if lender.is_some() =>
                {
                    Citation {
                        problem: format!("not found: {}", Trouble::NotThere(quotation)),
                        ..blank
                    }
                }
                (Err(why), _) => {
                    let problem = format!("not found: {why}");
                    Citation { unchecked: why.leaves_it_open(), problem, ..blank }
                }
            };
            citations.push(citation);
        }
        let figures = figures::check(self, texts, &citations, held, grounds);
        citations.into_iter().chain(figures).collect()
    }

    /// Keeps a citation outside the author's mounts only if another agent has cited that very
    /// place, or one that the author may read around, and says which agent.
    fn lender<'g>(&self, wide: &Self, cited: &mut Cited, grounds: &'g Grounds) -> Option<&'g Slug> {
        let is_own = |mount: &Mount| self.mounts.iter().any(|own| own.name == mount.name);
        if locate::locate(&wide.mounts, cited.reference).is_some_and(|it| !is_own(it.mount))
            || cited.file.as_ref().is_ok_and(|file| !is_own(file.mount))
        {
            let path = cited.file.as_ref().ok().map(Within::name);
            let mut files = grounds.by_others().filter_map(|it| it.file.as_ref());
            let same = files.find(|file| {
                let place = || wide.first_citation(&format!("{}{}", file.path, file.place));
                Some(&file.path) == path.as_ref() && place().is_some_and(|it| it.1 == cited.span)
            });
            let same = same.or_else(|| {
                let mut files = grounds.around.iter().filter(|it| Some(&it.path) == path.as_ref());
                files.find(|file| wide.is_around(file, &cited.span))
            });
            if same.is_none() {
                cited.file = Err(Problem::NoMount.into());
            }
            return same.map(|file| &file.agent);
        }
        None
    }

    fn look_at(&self, cited: &[Cited], wants_whole: bool) -> Vec<Result<Seen, Trouble>> {
        let mut all = vec![None; cited.len()];
        let mut bytes = 0;
        let of_source =
            |it: &Cited| it.file.as_ref().is_ok_and(|file| self.is_of_source(file, &it.span));
        let of_source: Vec<_> = cited.iter().map(of_source).collect();
        for (index, Cited { file, span, .. }) in cited.iter().enumerate() {
            if all[index].is_some() {
                continue;
            }
            // One file at a time is in memory, for all the citations of it.
            let read = file.clone().and_then(|file| {
                if bytes >= MAX_BYTES_READ {
                    return Err(Trouble::NotChecked);
                }
                bytes += city_mounts::stamp(&file.mount.target, &file.path)?.size;
                Ok((self.document_for(&file, Some(span))?, following::fingerprint(&file)?))
            });
            for (other, it) in cited.iter().enumerate().skip(index) {
                if all[other].is_some() || it.file != *file || of_source[other] != of_source[index]
                {
                    continue;
                }
                let seen = read.as_ref().map_err(Clone::clone).and_then(|(document, print)| {
                    let excerpt = checking::check(document, &it.span, &it.quotations)?;
                    let mut whole = String::new();
                    for text in checking::texts(document, &it.span) {
                        if !wants_whole || whole.len() > MAX_HELD_BYTES {
                            break;
                        }
                        whole.extend([text, "\n"]);
                    }
                    Ok(Seen { excerpt, whole, fingerprint: print.clone() })
                });
                // Only the scans of the first place were recognised, so a later one has its own go.
                if other == index || !matches!(seen, Err(Trouble::Unrecognised)) {
                    all[other] = Some(seen);
                }
            }
        }
        all.into_iter().flatten().collect()
    }

    pub(crate) fn first_citation(&self, text: &str) -> Option<(Result<Within<'_>, Trouble>, Span)> {
        self.citations_in([text]).into_iter().next().map(|cited| (cited.file, cited.span))
    }

    fn citations_in<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Cited<'_, 't>> {
        let mut finder = Finder { reader: self, known: HashMap::new() };
        let (mut cited, mut seen) = (Vec::<Cited>::new(), HashMap::new());
        for text in texts {
            let (mut anchors, mut indexes) = (Vec::new(), Vec::new());
            for mention in references::mentions(&self.mounts, text) {
                let Some((reference, place, member, file)) = finder.settle(&mention) else {
                    continue;
                };
                // Code and its output name files as their own tools do.
                let is_code =
                    || text.get(..mention.end).is_some_and(|it| it.matches("```").count() % 2 == 1);
                if file == Err(Problem::NoMount.into()) && is_code() {
                    continue;
                }
                let at = mention.end - reference.len()..mention.end;
                anchors.push(Anchor { at, loosely: cites_documents(reference) });
                indexes.push(*seen.entry(reference).or_insert_with(|| {
                    let file =
                        if cited.len() < MAX_CITATIONS { file } else { Err(Trouble::NotChecked) };
                    cited.push(Cited {
                        reference,
                        place,
                        span: mention.span.within(member),
                        quotations: Vec::new(),
                        file,
                    });
                    cited.len() - 1
                }));
            }
            for (index, quotations) in indexes.into_iter().zip(quotations::attach(text, &anchors)) {
                cited[index].quotations.extend(quotations);
            }
        }
        cited
    }
}

/// Asks the disk which reading of a mention is meant.
struct Finder<'m, 't> {
    reader: &'m Reader,
    known: HashMap<(&'m Path, &'t str), Result<Within<'m>, Trouble>>,
}

impl<'m, 't> Finder<'m, 't> {
    /// Gives the reference, what follows its path, the name of what is cited within the file, and the file.
    fn settle(
        &mut self,
        mention: &Mention<'m, 't>,
    ) -> Option<(&'t str, &'t str, &'t str, Result<Within<'m>, Trouble>)> {
        for reading in &mention.readings {
            if let Ok(file) = self.find(reading.place) {
                let place = reading.reference.strip_prefix(reading.path).unwrap_or_default();
                return Some((reading.reference, place, reading.member, Ok(file)));
            }
        }
        let guess = mention.guess.as_ref()?;
        let file = guess.place.map_or(Err(Problem::NoMount.into()), |place| self.find(place));
        Some((guess.reference, "", "", file))
    }

    fn find(&mut self, place: locate::MountPath<'m, 't>) -> Result<Within<'m>, Trouble> {
        let key = (place.mount.target.as_path(), place.within);
        if self.known.len() >= MAX_LOOK_UPS && !self.known.contains_key(&key) {
            return Err(Trouble::NotChecked);
        }
        self.known.entry(key).or_insert_with(|| self.reader.resolve(place)).clone()
    }
}
