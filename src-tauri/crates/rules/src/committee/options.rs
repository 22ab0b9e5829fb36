//! The answers that a brief lists, and whom a synthesis that favours one must hear.

use city_protocol::committee::{Position, Stance};

use super::{Committee, Context};
use crate::prelude::*;

/// The item that `query` gives by its text, or by its number from 1.
pub(super) fn pick<'a>(items: &'a [Text], query: &str) -> Option<&'a Text> {
    let by_text = items.iter().find(|known| known.to_lowercase() == query.to_lowercase());
    by_text.or_else(|| items.get(query.parse::<usize>().ok()?.checked_sub(1)?))
}

pub(super) fn how_to_pick(items: &[Text]) -> String {
    let known: Vec<_> = items.iter().zip(1..).map(|(known, n)| format!("{n}. {known}")).collect();
    format!("Give one of these, or its number: {}", known.join(" "))
}

impl Committee {
    pub(super) fn option(&self, context: &Context, field: &str, query: &str) -> Result<Text> {
        let options = &self.record.brief.options;
        pick(options, query).cloned().ok_or_else(|| match options.as_slice() {
            [] => context.invalid(field, "The brief lists no options.", "Leave it out."),
            _ => context.invalid(field, "That is not one of the options.", how_to_pick(options)),
        })
    }

    /// An option, or a stance if the brief lists none.
    pub(super) fn side(&self, context: &Context, query: &str) -> Result<Text> {
        if !self.record.brief.options.is_empty() {
            return self.option(context, "favours", query);
        }
        let side = query.to_lowercase();
        let is_side = matches!(side.parse::<Stance>(), Ok(Stance::Support | Stance::Oppose));
        side.parse().ok().filter(|_| is_side).ok_or_else(|| {
            let hint = "Give `support` or `oppose`, or leave it out.";
            context.invalid("favours", "The brief lists no options.", hint)
        })
    }

    /// Those whom a synthesis goes against, and those whom the chair names.
    pub(super) fn concerned(
        &self,
        context: &Context,
        favours: Option<&Text>,
        named: &[Text],
    ) -> Result<Vec<Slug>> {
        let brief = &self.record.brief;
        let favours = favours.filter(|_| !brief.hears_everyone);
        let is_against = |position: &Position| match (favours, position.stance) {
            (None, _) => true,
            (_, Stance::Abstain) => false,
            (Some(side), stance) if brief.options.is_empty() => stance.as_str() != &**side,
            (option, stance) => stance == Stance::Oppose || position.option.as_ref() != option,
        };
        let against = self.record.positions.iter().filter(|(_, position)| is_against(position));
        let mut concerned: BTreeSet<_> = against.map(|(member, _)| member.clone()).collect();
        for query in named {
            let member = self.known_as(&brief.participants, query).ok_or_else(|| {
                let hint = context.choose_from(brief.participants.iter());
                context.invalid("hear", "Only a member can be heard.", hint)
            })?;
            concerned.insert(member.clone());
        }
        Ok(concerned.into_iter().collect())
    }
}
