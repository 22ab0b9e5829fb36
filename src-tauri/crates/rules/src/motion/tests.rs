use city_protocol::commands::read_input;
use serde_json::{Value, json};

use super::*;

/// `ana` and `bo` are launched agents, and `ed` and `eve` are external ones.
#[derive(Default)]
struct Hall {
    motions: Motions,
    seq: u32,
}

fn voice(who: &str) -> Voice {
    let actor = who.parse::<Slug>().unwrap().into();
    Voice { actor, launched: ["ana", "bo"].contains(&who), owner_chairs: true }
}

fn id() -> MotionId {
    MotionId::nth(1)
}

fn epoch() -> Time {
    jiff::Timestamp::UNIX_EPOCH.into()
}

impl Hall {
    fn with(by: &str, changes: Value) -> Self {
        let mut hall = Self::default();
        hall.raise(by, changes).unwrap();
        hall
    }

    fn enter(&mut self, who: &str, event: Event) {
        assert_eq!(serde_json::from_value::<Event>(json!(event)).unwrap(), event);
        self.seq += 1;
        let record = Record { seq: self.seq, at: epoch(), actor: voice(who).actor, event: &event };
        self.motions.apply(&record);
    }

    fn raise(&mut self, by: &str, mut input: Value) -> Result<()> {
        input["question"] = "Ship?".into();
        let cast = |name: &str| {
            let is_agent = ["ana", "bo", "ed", "eve", "seat"].contains(&name);
            let (role, voice) = (name.parse().unwrap(), is_agent.then(|| voice(name).actor));
            MotionRole { role, name: name.to_owned(), is_agent, voice }
        };
        let event =
            self.motions.raise((&voice(by).actor, None, epoch()), 0, read_input(input)?, cast);
        event.map(|event| self.enter(by, event))
    }

    /// `who` is an actor, or `ACTOR as ROLE`.
    fn act(&mut self, who: &str, vote: Option<&str>) -> Result<()> {
        let (who, role) = who.split_once(" as ").map_or((who, None), |(a, b)| (a, b.parse().ok()));
        let event = match vote {
            Some(vote) => {
                let input =
                    json!({ "motionId": id(), "vote": vote, "reason": format!("I am {vote}") });
                self.motions.vote(&voice(who), role.as_ref(), read_input(input)?)
            }
            None => {
                let input = json!({ "motionId": id(), "stance": "support", "text": "Yes" });
                self.motions.speak(&voice(who), role.as_ref(), read_input(input)?)
            }
        };
        event.map(|event| self.enter(who, event))
    }

    fn speak(&mut self, who: &str) -> Result<()> {
        self.act(who, None)
    }

    fn vote(&mut self, who: &str, vote: &str) -> Result<()> {
        self.act(who, Some(vote))
    }

    fn close(&mut self, who: &str) -> Result<()> {
        let input = read_input(json!({ "motionId": id(), "rationale": "So be it" }))?;
        self.motions.close(&voice(who), input).map(|event| self.enter(who, event))
    }

    fn motion(&self) -> &Motion {
        self.motions.get(&id()).unwrap()
    }

    fn next(&self) -> String {
        summary(self.motion()).next
    }
}

#[track_caller]
fn assert_refused(result: Result<()>, code: Code, says: &str) {
    let error = result.unwrap_err();
    assert!(error.code == code && error.to_string().contains(says), "{error:?}");
}

#[test]
fn the_defaults_apply_only_when_nobody_is_named() {
    let mut hall = Hall::default();
    assert_refused(hall.raise("owner", json!({ "roles": [] })), Code::InvalidInput, "no default");
    let defaults = hall.motions.set_defaults(read_input(json!({ "roles": "ana" })).unwrap());
    hall.enter("owner", defaults.unwrap());
    hall.raise("owner", json!({})).unwrap();
    hall.raise("owner", json!({ "roles": "bo" })).unwrap();
    let all = hall.motions.iter().map(|it| json!([it.id, it.waiting, it.max_speeches]));
    assert_eq!(Value::from_iter(all), json!([["m-2", ["bo"], 40], ["m-1", ["ana"], 40]]));
    for field in ["rounds", "maxSpeeches", "deadlineSeconds"] {
        assert_refused(hall.raise("owner", json!({ field: 0 })), Code::InvalidInput, field);
    }
}

#[test]
fn rounds_go_in_order_past_a_silence_and_then_the_vote_is_called() {
    let mut hall = Hall::with("owner", json!({ "roles": ["ana", "bo"] }));
    assert_refused(hall.speak("bo"), Code::WrongState, "not the turn");
    hall.speak("ana").unwrap();
    assert_eq!(silence(hall.motion(), &voice("ana").actor, Lapse::Failed), None);
    hall.enter("core", silence(hall.motion(), &voice("bo").actor, Lapse::Failed).unwrap());
    assert_eq!(hall.next(), "Round 2 of 2: ana speaks next.");
    hall.vote("ana", "against").unwrap();
    hall.speak("ana").unwrap();
    hall.speak("bo").unwrap();
    assert_eq!(hall.next(), "Waiting for the vote of ana, bo.");

    // One vote must not ask the others again.
    let called = hall.motions.open().next().unwrap().1;
    hall.vote("ana", "for").unwrap();
    assert_eq!(hall.motions.open().next().unwrap().1, called);
    hall.enter("owner", hall.motions.skip(&id()).unwrap());
    hall.enter("core", count(hall.motion()).unwrap());
    let rationale = hall.motion().rationale.as_deref();
    assert_eq!(rationale, Some("The vote was 1 for, 0 against, 0 abstaining.\n\nana: I am for"));
    assert_eq!(hall.motions.is_adopted(&id()), Ok(()));
}

#[test]
fn only_more_for_than_against_adopts_and_a_closed_motion_takes_nothing() {
    for (votes, status) in [
        (&[][..], MotionStatus::Rejected),
        (&["abstain"], MotionStatus::Rejected),
        (&["for", "against", "abstain"], MotionStatus::Rejected),
        (&["for", "abstain", "abstain"], MotionStatus::Adopted),
        (&["for", "against", "for", "against"], MotionStatus::Rejected),
        (&["against", "against", "for", "for"], MotionStatus::Adopted),
    ] {
        let mut hall = Hall::with("owner", json!({ "roles": ["a", "b", "c"] }));
        assert_refused(hall.motions.is_adopted(&id()), Code::WrongState, "still open");
        for (role, vote) in ["a", "b", "c", "a"].iter().zip(votes) {
            hall.vote(&format!("owner as {role}"), vote).unwrap();
        }
        hall.close("owner").unwrap();
        assert_eq!(hall.motion().status, status, "{votes:?}");
        assert_eq!(hall.motions.is_adopted(&id()).is_ok(), status == MotionStatus::Adopted);
        for more in [hall.speak("owner as a"), hall.vote("owner as a", "for"), hall.close("owner")]
        {
            assert_refused(more, Code::WrongState, "takes nothing more");
        }
    }
}

#[test]
fn a_full_transcript_refuses_and_calls_the_vote() {
    let mut hall = Hall::with("owner", json!({ "roles": ["ed", "ana"] }));
    (0..40).for_each(|_| hall.speak("ed").unwrap());
    assert_refused(hall.speak("ed"), Code::TooLarge, "limit of 40");
    assert_eq!((hall.motion().speeches.len(), hall.motion().voting), (40, true));
}

#[test]
fn a_role_has_one_voice_and_an_agent_only_its_own() {
    let mut hall = Hall::with("ana", json!({ "roles": ["critic", "user", "bo", "ed", "seat"] }));
    for who in ["owner as bo", "owner as ed", "ana as bo", "eve as ed", "eve as seat"] {
        assert_refused(hall.vote(who, "for"), Code::Forbidden, "nobody else");
        assert_refused(hall.speak(who), Code::Forbidden, "nobody else");
    }
    assert_refused(hall.speak("bo as critic"), Code::Forbidden, "raiser or an outside client");
    assert_refused(hall.speak("eve"), Code::Forbidden, "no part");
    assert_refused(hall.vote("ana", "for"), Code::InvalidInput, "`role` is missing");
    hall.speak("ana").unwrap();
    hall.speak("eve as user").unwrap();
    for who in ["ana as user", "ed as user", "owner as user"] {
        assert_refused(hall.vote(who, "for"), Code::Forbidden, "voiced by `eve`");
    }
    hall.speak("owner").unwrap();
    let said = hall.motion().speeches.iter().map(|it| format!("{} as {}", it.by, it.role));
    assert_eq!(Vec::from_iter(said), ["ana as critic", "eve as user", "owner as seat"]);
}

#[test]
fn a_member_cannot_close_while_its_side_is_ahead() {
    let mut hall = Hall::with("ana", json!({ "roles": ["ana", "ed"], "rounds": 1 }));
    hall.speak("ana").unwrap();
    hall.speak("ed").unwrap();
    hall.vote("ana", "for").unwrap();
    for who in ["ana", "ed", "bo"] {
        assert_refused(hall.close(who), Code::Forbidden, "once all have voted");
    }
    hall.vote("ed", "against").unwrap();
    assert_refused(hall.close("bo"), Code::Forbidden, "may not close");
    hall.close("ana").unwrap();
}
