//! Keeps the mailboxes level with what the features say is owed.

use std::collections::BTreeMap;

use city_protocol::{
    Actor, ConversationId, DeliberationId, EnvelopeId, Result, Slug,
    conversation::{EnvelopeKind, Outcome},
    matter::Matter,
};
use city_rules::obligation::{Ending, Haste, Obligation};
use city_store::database::{Durability, Mail, Purpose};
use sha2::{Digest, Sha256};

use super::{chains, external, mailbox, queries, slot::Halt};
use crate::{
    city::{
        OpenCity,
        features::{FEATURES, feature_of},
    },
    logged, random,
};

pub fn level_obligations(city: &mut OpenCity, mover: &Actor) {
    let mut owed = std::mem::take(&mut city.turns.owed);
    // What a journal asked for stays as it was, for as long as that journal cannot be read.
    owed.retain(|_, obligation| !city.journals.can_read(&obligation.matter));
    let obligations = FEATURES.iter().filter_map(|feature| feature.obligations(city.view()).ok());
    owed.extend(obligations.flatten().map(|obligation| (id_of(&obligation), obligation)));
    city.turns.owed = owed;
    stop_moot_turns(city, mover);

    let (mut fresh, mut spent) = (city.turns.owed.iter().collect::<BTreeMap<_, _>>(), Vec::new());
    for slot in city.turns.slots.values() {
        for mail in slot.mails() {
            fresh.remove(&mail.id);
            if is_spent(city, mail) && !slot.is_working_on(&mail.id) {
                spent.push(mail.clone());
            }
        }
    }
    let mut fresh: Vec<_> = fresh.into_iter().collect();
    fresh.retain(|(_, it)| city.agent(&it.to).is_some() && !is_overdue(city, it));
    fresh.sort_by_key(|(_, obligation)| obligation.seq);
    let fresh: Vec<_> =
        fresh.into_iter().map(|(id, it)| mail_of(city, id.clone(), it.clone())).collect();
    if fresh.is_empty() && spent.is_empty() {
        return;
    }
    // They follow from the journal whatever happens here, so the work goes on from memory.
    logged(city.database.transaction(Durability::Derived, |database| {
        fresh.iter().try_for_each(|mail| database.put_mail(mail))?;
        spent.iter().try_for_each(|mail| database.finish_mail(&mail.id, &Outcome::Stopped))
    }));
    spent.iter().for_each(|mail| mailbox::take_out(city, mail));
    fresh.into_iter().for_each(|mail| mailbox::post(city, mail));
}

/// Such a turn would only spend the owner's subscription, and might go on changing files.
fn stop_moot_turns(city: &mut OpenCity, mover: &Actor) {
    let verdicts = queries::running_mail(city).filter_map(|mail| {
        let (obligation, feature) = mail.obligation().map(|it| (it, feature_of(&it.matter)))?;
        let is_wanted = !is_spent(city, mail) || feature.is_asked_again(city.view(), obligation);
        Some((mail.to.clone(), is_wanted, feature.is_interrupted_by(obligation, mover)))
    });
    for (agent, is_wanted, is_interrupted) in verdicts.collect::<Vec<_>>() {
        if let Some(turn) = city.turns.slots.get_mut(&agent).and_then(|slot| slot.turn.as_mut())
            && std::mem::replace(&mut turn.is_wanted, is_wanted)
            && !is_wanted
            && is_interrupted
        {
            turn.halt(Halt::Moot);
        }
    }
}

/// Whether an envelope asks for something that is no longer owed.
pub fn is_spent(city: &OpenCity, mail: &Mail) -> bool {
    mail.obligation().is_some_and(|it| {
        city.journals.can_read(&it.matter) && !city.turns.owed.contains_key(&mail.id)
    })
}

pub fn is_blocked(city: &OpenCity, mail: &Mail) -> bool {
    obligation_of(city, mail).is_some_and(|it| feature_of(&it.matter).is_blocked(city.view(), it))
}

pub fn is_overdue(city: &OpenCity, obligation: &Obligation) -> bool {
    feature_of(&obligation.matter).is_overdue(city.view(), obligation)
}

fn mail_of(city: &OpenCity, id: EnvelopeId, obligation: Obligation) -> Mail {
    let since = feature_of(&obligation.matter).owed_since(city.view(), &obligation);
    Mail {
        id,
        kind: obligation.kind,
        from: obligation.from.clone(),
        to: obligation.to.clone(),
        conversation: obligation.conversation.clone(),
        sent_at: since.unwrap_or_else(|| city.clock.now()),
        depth: if obligation.bounded {
            city.turns.depth.saturating_sub(1)
        } else {
            city.turns.depth
        },
        purpose: Purpose::Obligation { obligation },
        begun: false,
        reminded: false,
    }
}

/// The obligation that an envelope carries, if it is still owed.
pub fn obligation_of<'a>(city: &'a OpenCity, mail: &Mail) -> Option<&'a Obligation> {
    city.turns.owed.get(&mail.id)
}

pub fn end_obligation(city: &mut OpenCity, mail: &Mail, ending: Ending) {
    let Some(obligation) = obligation_of(city, mail).cloned() else { return };
    chains::at_depth(city, mail.depth.saturating_add(1), |city| {
        logged(feature_of(&obligation.matter).ended(city.effects(), &obligation, ending));
        city.attend(&Actor::Core);
    });
}

/// Tells an agent something once. A crash may lose it, so nothing may depend on it.
pub fn tell(
    city: &mut OpenCity,
    to: &Slug,
    conversation: ConversationId,
    kind: EnvelopeKind,
    haste: Haste,
    text: String,
) -> Result<()> {
    // The owner reads no mailbox.
    if to.is_seat() && external::owner_is_seat(city)? {
        return Ok(());
    }
    let mail = Mail {
        id: EnvelopeId::from_random(random()),
        kind,
        from: Actor::Core,
        to: to.clone(),
        conversation,
        sent_at: city.clock.now(),
        purpose: Purpose::Word { text, haste, committee: None },
        begun: false,
        reminded: false,
        depth: city.turns.depth,
    };
    city.database.put_mail(&mail)?;
    mailbox::post(city, mail);
    Ok(())
}

fn id_of(Obligation { matter, kind, seq, to, .. }: &Obligation) -> EnvelopeId {
    match matter {
        Matter::Committee(id) => committee_envelope(id, *seq, to, *kind),
        _ => envelope_id(&serde_json::json!([matter, kind, seq, to]).to_string()),
    }
}

/// Mailboxes from the first release hold ids that were made in this way.
pub fn committee_envelope(
    id: &DeliberationId,
    seq: u32,
    to: &Slug,
    kind: EnvelopeKind,
) -> EnvelopeId {
    envelope_id(&format!("{id} {seq} {to} {kind}"))
}

/// The same cause always gives the same id, so that deriving an envelope twice delivers it once.
fn envelope_id(cause: &str) -> EnvelopeId {
    let digest = Sha256::digest(cause);
    EnvelopeId::from_random(digest.iter().take(16).fold(0, |id, &byte| id << 8 | u128::from(byte)))
}
