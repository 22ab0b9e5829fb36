//! Reads an envelope as any release stored it. The first had purposes of its own for committees.
//!
//! It is done on reading, so that it also covers backups and the rows saved from a damaged database.

use city_protocol::{Actor, DeliberationId, EnvelopeId, Time, conversation::EnvelopeKind};
use city_rules::{committee::Delivery, obligation::Haste};

use super::{Correction, Mail, Purpose};
use crate::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredMail {
    id: EnvelopeId,
    kind: EnvelopeKind,
    from: Actor,
    to: Slug,
    conversation: ConversationId,
    sent_at: Time,
    purpose: StoredPurpose,
    begun: bool,
    reminded: bool,
    depth: u32,
    correction: Option<Correction>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum StoredPurpose {
    Duty {
        committee: DeliberationId,
        seq: u32,
    },
    News {
        committee: DeliberationId,
        text: String,
    },
    #[serde(untagged)]
    Current(Purpose),
}

impl From<StoredMail> for Mail {
    fn from(stored: StoredMail) -> Self {
        let StoredMail {
            id,
            kind,
            from,
            to,
            conversation,
            sent_at,
            begun,
            reminded,
            depth,
            correction,
            ..
        } = stored;
        let purpose = match stored.purpose {
            StoredPurpose::Duty { committee, seq } => {
                let (to, conversation) = (to.clone(), conversation.clone());
                let step = Delivery { to, kind, conversation, owed: true };
                Purpose::Obligation {
                    obligation: step.into_obligation(committee, seq, from.clone()),
                }
            }
            StoredPurpose::News { committee, text } => {
                Purpose::Word { text, haste: Haste::Rides, committee: Some(committee) }
            }
            StoredPurpose::Current(purpose) => purpose,
        };
        Self {
            id,
            kind,
            from,
            to,
            conversation,
            sent_at,
            purpose,
            begun,
            reminded,
            depth,
            correction,
        }
    }
}

#[cfg(test)]
mod tests {
    use city_protocol::matter::Matter;
    use serde_json::{Value, json};

    use super::*;

    fn committee() -> DeliberationId {
        "delib_20260101000000_0a1b2c3d".parse().unwrap()
    }

    /// It also checks that the envelope is stored again without loss.
    fn read(kind: EnvelopeKind, purpose: Value) -> Mail {
        let stored = json!({
            "id": EnvelopeId::from_random(7), "kind": kind, "from": "owner", "to": "ada",
            "conversation": ConversationId::of_committee(&committee()),
            "sentAt": "2026-01-01T00:00:00.000Z", "purpose": purpose,
            "begun": true, "reminded": true, "depth": 3,
        });
        let mail: Mail = serde_json::from_value(stored).unwrap();
        assert_eq!((mail.begun, mail.reminded, mail.depth), (true, true, 3));
        assert_eq!(serde_json::from_value::<Mail>(json!(mail)).unwrap(), mail);
        mail
    }

    #[test]
    fn a_released_duty_is_owed_to_its_committee() {
        let duty = json!({ "type": "duty", "committee": committee(), "seq": 4 });
        let mail = read(EnvelopeKind::Assignment, duty.clone());
        let owed = mail.obligation().unwrap();
        assert_eq!((&owed.matter, owed.seq), (&Matter::Committee(committee()), 4));
        assert_eq!((&owed.from, &owed.to), (&mail.from, &mail.to));
        assert!(owed.owes_call && mail.wakes());
        assert!(!read(EnvelopeKind::Synthesis, duty).obligation().unwrap().owes_call);
    }

    #[test]
    fn released_news_stays_in_its_committees_conversation() {
        let news = json!({ "type": "news", "committee": committee(), "text": "Denied." });
        let mail = read(EnvelopeKind::FloorDenied, news);
        assert!(matches!(&mail.purpose, Purpose::Word { text, .. } if text == "Denied."));
        assert!(mail.rides_into(&mail.conversation) && !mail.rides_into(&ConversationId::main()));
    }

    #[test]
    fn what_other_features_stored_reads_as_it_did() {
        let owed = json!({
            "matter": { "type": "notes" }, "kind": EnvelopeKind::Note, "seq": 2, "from": "owner",
            "to": "ada", "conversation": ConversationId::main(), "haste": "rides",
            "owesCall": false, "seconds": null, "bounded": false,
        });
        let word = json!({ "type": "word", "text": "Done.", "haste": "wakes" });
        for purpose in [json!({ "type": "errand", "errand": owed }), word] {
            assert_eq!(json!(read(EnvelopeKind::Note, purpose.clone()).purpose), purpose);
        }
    }
}
