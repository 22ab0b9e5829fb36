//! Keeps the mailboxes level with what the features say is owed, and times what has a deadline.
//!
//! A deadline is counted from the start of the agent's turn, so that time in a queue costs nothing.
//! A step that waits behind another turn is counted from that turn's start, so that a hung chat
//! cannot stall a committee. Time spent waiting for the owner, for a place or in a pause is not
//! counted.

use city_protocol::{committee::Lapse, conversation::EnvelopeKind, matter::Matter, usage::Pause};
use city_rules::{
    obligation::{Ending, Obligation},
    text::clipped,
};
use sha2::{Digest, Sha256};

use super::{prelude::*, schedule::is_too_deep};

/// An obligation, as it stands now.
pub struct Owed {
    pub obligation: Obligation,
    /// When it was asked for, if that was before it reaches the mailbox.
    pub since: Option<Time>,
    /// It waits in the mailbox for something else. Its deadline does not run meanwhile.
    pub is_blocked: bool,
    /// It has been given up on. It may still be done, but is not delivered or timed again.
    pub is_overdue: bool,
}

impl From<Obligation> for Owed {
    fn from(obligation: Obligation) -> Self {
        Self { obligation, since: None, is_blocked: false, is_overdue: false }
    }
}

/// The end of an obligation's turn, or its deadline.
pub struct Ended {
    pub mail: Mail,
    pub ending: Ending,
    /// What to [`Turns::finish`] the envelope with, once its feature has heard.
    pub outcome: Option<Outcome>,
}

impl Turns {
    pub fn level(&mut self, city: &Base, owed: Vec<Owed>) {
        // What a journal asked for stays as it was, for as long as that journal cannot be read.
        self.owed.retain(|_, owed| !city.journals.can_read(&owed.obligation.matter));
        self.owed.extend(owed.into_iter().map(|owed| (id_of(&owed.obligation), owed)));

        let (mut fresh, mut spent) = (self.owed.iter().collect::<BTreeMap<_, _>>(), Vec::new());
        for slot in self.slots.values() {
            for mail in slot.queue.mails() {
                fresh.remove(&mail.id);
                if self.is_spent(city, mail) && !slot.is_working_on(&mail.id) {
                    spent.push(mail.clone());
                }
            }
        }
        let mut fresh: Vec<_> = fresh.into_iter().collect();
        fresh.retain(|(_, it)| city.files.find(&it.obligation.to).is_some() && !it.is_overdue);
        fresh.sort_by_key(|(_, owed)| owed.obligation.seq);
        let fresh: Vec<_> = fresh.into_iter().map(|(id, it)| self.mail_of(city, id, it)).collect();
        if !fresh.is_empty() || !spent.is_empty() {
            self.exchange(city, fresh, &spent, || Ok(()));
        }
    }

    fn mail_of(&self, city: &Base, id: &EnvelopeId, owed: &Owed) -> Mail {
        let Obligation { kind, from, to, conversation, bounded, .. } = owed.obligation.clone();
        let purpose = Purpose::Obligation { obligation: owed.obligation.clone() };
        let mail = self.new_mail(city, kind, (to, conversation), purpose);
        let depth = mail.depth.saturating_sub(bounded.into());
        Mail { id: id.clone(), from, sent_at: owed.since.unwrap_or(mail.sent_at), depth, ..mail }
    }

    /// The obligation that an envelope carries, if it is still owed.
    pub fn obligation_of(&self, mail: &Mail) -> Option<&Obligation> {
        self.owed.get(&mail.id).map(|owed| &owed.obligation)
    }

    /// Whether an envelope asks for something that is no longer owed.
    pub fn is_spent(&self, city: &Base, mail: &Mail) -> bool {
        let is_known = mail.obligation().is_some_and(|it| city.journals.can_read(&it.matter));
        is_known && !self.owed.contains_key(&mail.id)
    }

    pub(super) fn is_blocked(&self, mail: &Mail) -> bool {
        self.owed.get(&mail.id).is_some_and(|owed| owed.is_blocked)
    }

    /// An envelope whose journal is damaged waits until that is put right.
    pub fn is_deliverable(&self, city: &Base, mail: &Mail) -> bool {
        let is_current = match (mail.obligation(), mail.committee()) {
            (Some(it), _) => city.journals.can_read(&it.matter) && !self.is_spent(city, mail),
            (None, Some(id)) => city.journals.committees().contains_key(id),
            (None, None) => return true,
        };
        // The city's journal has the constitution that a launch is given, and the guardrails.
        let is_bound = city.files.is_launched(&mail.to) || self.is_blocked(mail);
        is_current && (city.journals.recorded().is_ok() || !is_bound)
    }

    /// A turn that is no longer wanted would only spend the owner's subscription, and might go on
    /// changing files.
    pub fn reconsider(&mut self, agent: &Slug, is_wanted: bool, interrupts: bool) {
        if let Some(turn) = self.slot(agent).turn_mut() {
            turn.reconsider(is_wanted, interrupts);
        }
    }

    /// Finishes an envelope that has been read, or answered with `text`.
    pub(super) fn done(&mut self, city: &Base, mail: &Mail, text: String) -> Result<()> {
        if mail.obligation().is_some_and(|it| !it.owes_call) && self.is_in_mailbox(mail) {
            let ending = Ending::Heard { said: clipped(&text) };
            return self.end(city, mail, ending, Outcome::Done { text });
        }
        self.finish(city, mail, Outcome::Done { text })
    }

    /// Finishes an envelope. If it carries an obligation, that one's feature hears of this first.
    pub(super) fn end(
        &mut self,
        city: &Base,
        mail: &Mail,
        ending: Ending,
        outcome: Outcome,
    ) -> Result<()> {
        if !self.owed.contains_key(&mail.id) {
            return self.finish(city, mail, outcome);
        }
        self.slot(&mail.to).queue.hold(&mail.id);
        self.ended.push_back(Ended { mail: mail.clone(), ending, outcome: Some(outcome) });
        Ok(())
    }

    /// The oldest that its feature has yet to hear of.
    pub fn next_ended(&mut self) -> Option<Ended> {
        self.ended.pop_front()
    }

    pub fn deadlines<'a>(&'a self, city: &'a Base) -> impl Iterator<Item = (Instant, &'a Mail)> {
        let paused = self.meter.paused(city);
        let timed = self.slots.iter().filter(move |(agent, slot)| match slot.turn() {
            Some(turn) => turn.timed_from().is_some(),
            // An external seat is the owner, whose absence is shown and never timed.
            None if city.files.is_external(agent) => {
                !agent.is_seat() && paused != Some(Pause::Owner)
            }
            None if !city.may_start(agent) || paused.is_some() => false,
            None => !slot.is_parked() && self.next_mail(city, agent).is_none(),
        });
        timed.flat_map(move |(_, slot)| {
            slot.queue.timed().filter_map(move |(mail, since)| {
                let owed = self.owed.get(&mail.id).filter(|it| !it.is_overdue && !it.is_blocked)?;
                let seconds = owed.obligation.seconds.filter(|_| !is_too_deep(city, mail))?;
                let start =
                    slot.turn().and_then(Turn::timed_from).map_or(since, |it| it.max(since));
                Some((start + Duration::from_secs(seconds.into()), mail))
            })
        })
    }

    /// A turn is not stopped for being late: the chair is told, and chooses.
    pub fn enforce_deadlines(&mut self, city: &Base) {
        let now = city.clock.instant();
        let missed = self.deadlines(city).filter(|(due, _)| *due <= now).map(|it| it.1.clone());
        for mail in missed.collect::<Vec<_>>() {
            // If this cannot be recorded, it is tried a deadline later and not at once.
            self.slot(&mail.to).queue.restart_deadlines(now, |it| it.id == mail.id);
            self.ended.push_back(Ended {
                mail,
                ending: lapsed(Lapse::Deadline, ""),
                outcome: None,
            });
        }
    }
}

pub fn lapsed(why: Lapse, detail: &str) -> Ending {
    Ending::Lapsed { why, detail: detail.to_owned() }
}

fn id_of(Obligation { matter, kind, seq, to, .. }: &Obligation) -> EnvelopeId {
    match matter {
        Matter::Committee(id) => committee_envelope(id, *seq, to, *kind),
        _ => envelope_id(&json!([matter, kind, seq, to]).to_string()),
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
