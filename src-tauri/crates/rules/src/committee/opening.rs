//! Opening a committee, afresh or from another's reopen condition.

use city_protocol::{
    DeliberationId, MAX_TEXT_CHARS,
    committee::{Brief, CityRef, Hearing, Holder, Open, Reopen},
};

use super::{
    Committee, Context, Opening,
    options::{how_to_pick, pick},
    refusal::only_the_chair,
};
use crate::{limit::MAX_DEADLINE_SECONDS, prelude::*};

const DEFAULT_REBUTTALS: u32 = 2;
const MAX_REBUTTALS: u32 = 5;
const DEFAULT_DEADLINE_SECONDS: u32 = 15 * 60;

pub fn open(
    context: &Context,
    city: CityRef,
    origin: Option<ConversationId>,
    input: Open,
) -> Result<Opening> {
    if !context.actor.may_chair() {
        return Err(only_the_chair());
    }
    let max_rebuttals = input.max_rebuttals.unwrap_or(DEFAULT_REBUTTALS);
    if max_rebuttals > MAX_REBUTTALS {
        let hint = "Give a number from 0 to 5.";
        return Err(context.invalid("maxRebuttals", "`maxRebuttals` is too high.", hint));
    }
    let deadline_seconds = input.deadline_seconds.unwrap_or(DEFAULT_DEADLINE_SECONDS);
    if !(1..=MAX_DEADLINE_SECONDS).contains(&deadline_seconds) {
        let hint = "Give a number from 1 to 604800, which is a week.";
        return Err(context.invalid("deadlineSeconds", "`deadlineSeconds` is out of range.", hint));
    }
    let options = input.options.unwrap_or_default().to_vec();
    if options.len() == 1 {
        let hint = "List at least two, or none.";
        return Err(context.invalid("options", "One option is no choice.", hint));
    }
    let chair = input.chair.filter(|holder| *holder == Holder::Owner);
    if chair.is_some() && *context.actor != Actor::Owner {
        return Err(context.invalid(
            "chair",
            "Only the owner can move the chair.",
            "Leave it out.",
        ));
    }

    let mut members = Vec::new();
    for query in input.participants.iter() {
        let agent = context.agent("participants", query)?;
        if agent.slug.is_seat() {
            let hint = format!("Leave {} out.", context.call(&agent.slug));
            return Err(context.invalid("participants", "The chair cannot be a member.", hint));
        }
        if !members.contains(&agent) {
            members.push(agent);
        }
    }
    let seat = context.roster.iter().filter(|agent| agent.slug.is_seat());
    let named = members.iter().copied().chain(seat);

    Ok(Opening {
        id: DeliberationId::new(context.at, context.random as u32),
        city,
        parent: input.parent,
        reopened_by: None,
        origin,
        names: named.map(|agent| (agent.slug.clone(), agent.name.clone())).collect(),
        roles: members.iter().map(|agent| (agent.slug.clone(), agent.role.clone())).collect(),
        brief: Brief {
            question: input.question,
            desired_outcome: input.desired_outcome,
            context: input.context,
            constraints: input.constraints,
            definition_of_done: input.definition_of_done,
            authority: input.authority.unwrap_or_default(),
            participants: members.iter().map(|agent| agent.slug.clone()).collect(),
            max_rebuttals,
            deadline_seconds,
            options,
            hears_everyone: input.floor == Some(Hearing::Everyone),
        },
        chair,
    })
}

pub fn reopen(
    context: &Context,
    city: CityRef,
    origin: Option<ConversationId>,
    parent: &Committee,
    input: Reopen,
) -> Result<Opening> {
    let Some(decision) = parent.latest_decision().filter(|_| parent.record.status.is_over()) else {
        let message = "Only a committee that ended with a decision can be reopened.";
        return Err(parent.refuse(context, Code::WrongState, message));
    };
    let condition = pick(&decision.reopen_if, &input.condition).ok_or_else(|| {
        let message = "That is not one of the decision's reopen conditions.";
        context.invalid("condition", message, how_to_pick(&decision.reopen_if))
    })?;

    let brief = parent.record.brief.clone();
    let participants = if input.participants.is_empty() {
        let remaining = context.roster.iter().filter(|one| brief.participants.contains(&one.slug));
        remaining.filter_map(|agent| agent.slug.as_str().parse().ok()).collect()
    } else {
        input.participants
    };
    let participants = participants.try_into().map_err(|_| {
        let message = "None of the earlier members is still in the city.";
        context.invalid("participants", message, "Name the members.")
    })?;
    let story = format!(
        "An earlier committee decided: {}\nIt is reopened because: {condition}\n{}\n\n{}",
        decision.outcome, input.reason, brief.context
    );
    let story: String = story.chars().take(MAX_TEXT_CHARS).collect();

    let again = Open {
        // The old answers may not fit a new question.
        options: input.question.is_none().then(|| brief.options.into_iter().collect()),
        floor: brief.hears_everyone.then_some(Hearing::Everyone),
        chair: None,
        question: input.question.unwrap_or(brief.question),
        desired_outcome: brief.desired_outcome,
        definition_of_done: brief.definition_of_done,
        participants,
        context: story.try_into().unwrap_or_default(),
        constraints: brief.constraints,
        authority: Some(brief.authority),
        max_rebuttals: Some(brief.max_rebuttals),
        deadline_seconds: Some(brief.deadline_seconds),
        parent: Some(parent.record.id.clone()),
    };
    Ok(Opening { reopened_by: Some(condition.clone()), ..open(context, city, origin, again)? })
}

#[cfg(test)]
mod tests {
    use city_protocol::commands::read_input;
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
    use serde_json::{Value, json};

    use super::Open;

    const FIELDS: &[&str] = &[
        "question",
        "Question",
        "definitionOfDone",
        "participants",
        "context",
        "constraints",
        "authority",
        "maxRebuttals",
        "deadlineSeconds",
        "parent",
    ];

    fn any_value() -> impl Strategy<Value = Value> {
        let odd = vec![json!(null), json!(true), json!(-1), json!(3), json!(1e30), json!({})];
        let words = "[ a3\r\n\u{feff}研\"]{0,4}|[eE]xecute|delib_[a-zA-Z0-9/]{0,8}";
        let one = prop_oneof![select(odd), words.prop_map(Value::from)].boxed();
        prop_oneof![one.clone(), vec(one, 0..3).prop_map(Value::from)]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1024,
            rng_seed: RngSeed::Fixed(6),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_proposal_reads_back_or_its_refusal_names_the_field(
            field in select(FIELDS),
            value in any_value(),
        ) {
            let mut proposal = json!({ "question": "Ship?", "desiredOutcome": "A choice",
                "definitionOfDone": "Figures", "participants": ["ana"] });
            proposal[field] = value;
            match read_input::<Open>(proposal) {
                Ok(read) => prop_assert_eq!(read_input(json!(read)), Ok(read)),
                Err(refusal) => prop_assert!(refusal.message.contains(field), "{refusal}"),
            }
        }
    }
}
