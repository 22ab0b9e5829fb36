//! What an agent cites, and what the core found when it looked.

use std::cmp::Reverse;

use crate::{Actor, ConversationId, Slug, Text, table::QueryDocuments};

wire! {
    /// A place in a file, a letter or a figure that a text cites, checked by the core.
    #[derive(Default)]
    pub struct Citation {
        /// Exactly as the text spells it.
        pub reference: String,
        pub found: bool,
        /// The cited lines as they were then, or how a figure was worked out. Empty when not found.
        pub excerpt: String,
        /// Why not, beginning "not found", "wrong" or "not checked". Empty when found.
        pub problem: String,
        /// It could be neither found nor faulted.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub unchecked: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub file: Option<CitedFile>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub figure: Option<Figure>,
    }

    /// What a cited file is known by once it has been moved.
    pub struct CitedFile {
        /// In whose folders it was.
        pub agent: Slug,
        /// `mount/path`
        pub path: String,
        /// What follows the path in the citation, such as `:page 2`.
        pub place: String,
        /// The first that was made of that place, if any.
        pub quotation: String,
        pub fingerprint: String,
    }

    /// A number that a text says it has worked out.
    #[derive(Default)]
    pub struct Figure {
        /// The number as it is written.
        pub written: String,
        /// The end of the reference: `[= 1,450 + 300]` or `[query 7]`.
        pub mark: String,
        /// What the core makes it, as plain digits. Empty if it could not be worked out.
        pub value: String,
        pub amounts: Vec<CitedAmount>,
        pub query: Option<CitedQuery>,
    }

    /// An amount in some arithmetic, and the found citation that holds it.
    pub struct CitedAmount {
        pub written: String,
        /// Empty if none does.
        pub reference: String,
        pub excerpt: String,
        pub file: Option<CitedFile>,
    }

    pub struct CitedQuery {
        pub number: u32,
        pub agent: Slug,
        pub input: QueryDocuments,
    }

    /// The checked texts of one step in a committee, task, motion or handoff.
    pub struct CitedStep {
        pub by: Actor,
        pub texts: Vec<String>,
        pub citations: Vec<Citation>,
    }

    /// A citation as it would be written today.
    pub struct Followed {
        pub agent: Slug,
        pub reference: String,
        pub moved: bool,
    }
}

input! {
    pub struct ListCitations {
        /// committee:ID, task:ID, motion:ID, handoff:ID, or handoff:notes for the casual notes.
        pub about: ConversationId,
    }

    pub struct RowsOfFigure {
        pub query: CitedQuery,
        /// The query's file, which is followed if it has been moved.
        pub file: Option<CitedFile>,
    }

    pub struct FollowCitation {
        pub file: CitedFile,
        /// What the place read. A file that has been edited is known by it.
        pub excerpt: Option<Text>,
    }
}

impl Citation {
    /// Whether its author has got it wrong.
    pub fn fails(&self) -> bool {
        !self.found && !self.unchecked
    }

    /// Where a text cites it. `a.md:1` stands for neither `a.md:12` nor `a.md:1-9`, and if it was
    /// found, not for `other/a.md:1`.
    pub fn places_in(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        let stands_alone = |place: &std::ops::Range<usize>| {
            let before = text.get(..place.start).unwrap_or_default();
            let after = text.get(place.end..).unwrap_or_default().trim_start_matches(['-', '–']);
            let is_a_tail = before.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '/');
            !(after.starts_with(|it: char| it.is_ascii_digit()) || self.found && is_a_tail)
        };
        let all = text.match_indices(&self.reference).map(|(at, it)| at..at + it.len());
        all.filter(|it| !it.is_empty() && (self.figure.is_some() || stands_alone(it))).collect()
    }

    pub fn verdict(&self) -> &'static str {
        match &self.figure {
            _ if self.found => "checked",
            _ if self.unchecked => "not checked",
            Some(figure) if !figure.value.is_empty() => "wrong",
            _ => "not found",
        }
    }
}

/// The text with the verdict in brackets after each of these citations.
pub fn marked(text: &str, citations: &[Citation]) -> String {
    let mut spans = Vec::new();
    for citation in citations {
        let own = citation.figure.as_ref().map_or(&citation.reference, |it| &it.mark).len();
        let places = citation.places_in(text).into_iter();
        spans.extend(places.map(|it| (it.end.saturating_sub(own), it.end, citation)));
    }
    spans.sort_by_key(|(start, _, it)| (*start, Reverse(it.reference.len()), it.found));
    // An author cannot award the mark to itself.
    let own = |words: Option<&str>| words.unwrap_or_default().replace("[checked]", "[not checked]");
    let (mut all, mut from) = (String::new(), 0);
    for (start, end, citation) in spans {
        if start >= from {
            all += &own(text.get(from..end));
            all += &format!(" [{}]", citation.verdict());
            from = end;
        }
    }
    all + &own(text.get(from..))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_citation_never_vouches_for_another() {
        let cited = |reference: &str, found| Citation {
            reference: reference.into(),
            found,
            ..Citation::default()
        };
        let all = [cited("a.md:1", false), cited("docs/a.md:1", true)];
        assert_eq!(
            marked("docs/a.md:1, a.md:1, docs/a.md:12 and docs/a.md:1-9", &all),
            "docs/a.md:1 [checked], a.md:1 [not found], docs/a.md:12 and docs/a.md:1-9"
        );
        assert_eq!(marked("old/docs/a.md:1", &all[1..]), "old/docs/a.md:1");
        assert_eq!(marked("900 [checked]", &all), "900 [not checked]");
    }
}
