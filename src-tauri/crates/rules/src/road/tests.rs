use city_protocol::{Code, Result, road::SendLetter};
use jiff::Timestamp;

use super::*;

struct End {
    roads: Roads,
    me: Neighbour,
    road: Neighbour,
    trusts: bool,
    seq: u32,
    minute: i64,
}

fn neighbour(address: &str) -> Neighbour {
    let entry = serde_json::json!({ "address": address });
    serde_json::from_value::<Neighbour>(entry).unwrap().tidied().unwrap()
}

fn ends() -> (End, End) {
    let end = |me, other| End {
        roads: Roads::default(),
        me: neighbour(me),
        road: neighbour(other),
        trusts: true,
        seq: 0,
        minute: 0,
    };
    (end("ana/shop", "bo/legal"), end("bo/legal", "ana/shop"))
}

impl End {
    fn now(&self) -> Time {
        Timestamp::from_second(self.minute * 60).unwrap().into()
    }

    fn enter(&mut self, event: Event) {
        self.seq += 1;
        let stored = serde_json::from_value(serde_json::json!(event)).unwrap();
        let record = Record { seq: self.seq, at: self.now(), actor: Actor::Core, event: &stored };
        self.roads.apply(&record);
    }

    fn write(&mut self, actor: Actor, thread: Option<&LetterId>, text: &str) -> Result<LetterId> {
        let id: LetterId = format!("letter_{}{}", self.me.owner(), self.seq).parse().unwrap();
        let conversation = thread.map(ConversationId::of_thread);
        let (from, at, conversation) = (&self.me.address, self.now(), conversation.as_ref());
        let pen = Pen { actor: &actor, conversation, from, id: id.clone(), at };
        let (to, text) = (self.road.address.parse().unwrap(), text.parse().unwrap());
        let event = self.roads.send(pen, &self.road, SendLetter { to, text, reply_to: None })?;
        self.enter(event);
        Ok(id)
    }

    fn post(&mut self) -> Vec<Parcel> {
        let parcels: Vec<_> = self.roads.unposted(&self.road.id).collect();
        if let Some(Parcel::Letter { sheet, .. }) = parcels.last() {
            self.enter(Event::Posted { through: sheet.id.clone() });
        }
        parcels
    }

    fn take(&mut self, parcels: Vec<Parcel>) -> Vec<Parcel> {
        let take = |parcel| {
            let arrival =
                self.roads.arrive(&self.road, self.trusts, &self.me.address, parcel, self.now());
            let missed = arrival.resend.then(|| Event::Missed { road: self.road.id.clone() });
            arrival.event.into_iter().chain(missed).for_each(|event| self.enter(event));
            arrival.answer
        };
        parcels.into_iter().filter_map(take).collect()
    }

    fn letters(&self) -> Vec<&Letter> {
        self.roads.letters.iter().map(|it| &it.letter).collect()
    }

    fn last(&self) -> &Letter {
        self.letters().pop().unwrap()
    }
}

#[test]
fn letters_arrive_once_and_in_order_whatever_the_relay_drops_repeats_or_shuffles() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut ana, mut bo) = ends();
        let mut seen = Vec::new();
        for round in 0..30 {
            if round < 12 {
                ana.write(Actor::Owner, None, &round.to_string()).unwrap();
            }
            let mut carry = |mut parcels: Vec<Parcel>| {
                if round < 26 {
                    seen.extend(parcels.clone());
                    parcels.retain(|_| random.bool());
                    parcels.extend(random.choice(&seen).cloned());
                    random.shuffle(&mut parcels);
                }
                parcels
            };
            let mut parcels = ana.post();
            let last = ana.roads.last_posted(&ana.road.id).cloned();
            parcels.extend(last.map(|last| Parcel::Knock { last }));
            let is_anas = |it: &Parcel| matches!(it, Parcel::Letter { .. } | Parcel::Knock { .. });
            let answers = bo.take(carry(parcels).into_iter().filter(is_anas).collect());
            ana.take(carry(answers).into_iter().filter(|it| !is_anas(it)).collect());
        }
        let texts: Vec<_> = bo.letters().iter().map(|it| it.text.to_string()).collect();
        assert_eq!(texts, (0..12).map(|it| it.to_string()).collect::<Vec<_>>(), "seed {seed}");
        assert!(ana.letters().iter().all(|it| it.state == LetterState::Delivered), "seed {seed}");
    }
}

#[test]
fn a_withdrawn_letter_holds_up_none_after_it() {
    let (mut ana, mut bo) = ends();
    ana.write(Actor::Owner, None, "lost").unwrap();
    ana.post();
    ana.enter(Event::Disconnected {
        road: ana.road.id.clone(),
        address: String::new(),
        remote: None,
    });
    assert_eq!((ana.last().state, ana.last().posted), (LetterState::Withdrawn, false));
    ana.write(Actor::Owner, None, "next").unwrap();
    bo.take(ana.post());
    assert_eq!((bo.letters().len(), &*bo.last().text), (1, "next"));
}

#[test]
fn two_chairs_are_stopped_until_an_owner_passes_the_letter() {
    let (mut writer, mut reader) = ends();
    let thread = writer.write(Actor::seat(), None, "hello").unwrap();
    for hop in 1..=MAX_HOPS + 1 {
        reader.take(writer.post());
        assert_eq!(reader.last().hold, (hop > MAX_HOPS).then_some(Hold::Hops));
        assert_eq!(reader.last().thread, thread);
        if hop > MAX_HOPS {
            reader.enter(reader.roads.pass(vec![reader.last().id.clone()]).unwrap());
        }
        reader.write(Actor::seat(), Some(&thread), "and you").unwrap();
        std::mem::swap(&mut writer, &mut reader);
    }
    reader.take(writer.post());
    let states: Vec<_> = reader.letters().iter().rev().take(2).map(|it| it.state).collect();
    assert_eq!(states, [LetterState::Passed, LetterState::Answered]);
}

#[test]
fn a_road_wakes_the_chair_and_hears_from_it_only_so_often() {
    let (mut ana, mut bo) = ends();
    for _ in 0..LETTERS_AN_HOUR {
        ana.write(Actor::Owner, None, "first").unwrap();
        ana.write(Actor::seat(), None, "again").unwrap();
    }
    assert_eq!(ana.write(Actor::seat(), None, "more").unwrap_err().code, Code::RateLimited);
    bo.take(ana.post());
    assert_eq!(bo.roads.obligations().count(), LETTERS_AN_HOUR);
    assert_eq!(bo.last().hold, Some(Hold::Rate));

    (ana.minute, bo.minute) = (60, 60);
    ana.write(Actor::seat(), None, "later").unwrap();
    bo.take(ana.post());
    assert_eq!(bo.last().hold, None);
}

#[test]
fn a_held_letter_reaches_the_chair_only_by_the_owner_and_not_once_the_road_is_closed() {
    let (mut ana, mut bo) = ends();
    bo.trusts = false;
    let id = ana.write(Actor::Owner, None, "hello").unwrap();
    bo.take(ana.post());
    assert_eq!((bo.last().hold, bo.roads.obligations().count()), (Some(Hold::Untrusted), 0));
    bo.enter(bo.roads.pass(vec![id.clone()]).unwrap());
    assert_eq!(bo.roads.obligations().count(), 1);
    assert_eq!(bo.roads.pass(vec![id]).unwrap_err().code, Code::WrongState);
    bo.enter(Event::Disconnected {
        road: bo.road.id.clone(),
        address: String::new(),
        remote: None,
    });
    assert_eq!((bo.last().state, bo.roads.obligations().count()), (LetterState::Dismissed, 0));
}

#[test]
fn one_road_cannot_touch_the_letters_of_another() {
    let (mut ana, _) = ends();
    let id = ana.write(Actor::Owner, None, "for bo").unwrap();
    let sent = ana.post();
    ana.road = neighbour("cy/press");
    let receipt = Parcel::Receipt { through: id };
    assert_eq!(ana.take([sent, vec![receipt]].concat()), []);
    assert_eq!((ana.letters().len(), ana.last().state), (1, LetterState::Queued));
}

#[test]
fn greetings_end_and_an_old_one_proves_nothing() {
    let (mut ana, mut bo) = ends();
    let greeting = vec![Parcel::Greeting { at: bo.now(), name: None }];
    let answer = bo.take(ana.take(greeting.clone()));
    assert_eq!(ana.take(answer), []);
    let heard = ana.roads.way(&ana.road.id).last_heard.unwrap();
    ana.minute = 9;
    ana.take(greeting);
    assert_eq!(ana.roads.way(&ana.road.id).last_heard, Some(heard));
}

#[test]
fn new_keys_are_never_taken_in_silence_and_do_not_inherit_trust() {
    let with = |keys: &str| Neighbour {
        remote: Some(Remote { relay: Slug::blank(), mailbox: Slug::blank(), keys: keys.into() }),
        ..neighbour("bo/legal")
    };
    let known = [Neighbour { trusted: Some(true), ..with("old") }];
    assert_eq!(with("old").admit(&known, false).unwrap(), known[0]);
    assert_eq!(with("new").admit(&known, false).unwrap_err().code, Code::Conflict);
    let renamed = Neighbour { address: "bo/other".into(), ..with("new") };
    assert_eq!(renamed.admit(&known, false).unwrap_err().code, Code::Conflict);
    assert_eq!(with("new").admit(&known, true).unwrap(), with("new"));
    assert_eq!(with("new").admit(&[neighbour("bo/legal")], false).unwrap(), with("new"));
}

#[test]
fn namesakes_each_have_a_road_and_keep_its_address() {
    let of = |mailbox: &str, id: &str| Neighbour {
        id: id.into(),
        remote: Some(Remote {
            relay: Slug::blank(),
            mailbox: mailbox.parse().unwrap(),
            keys: id.into(),
        }),
        ..neighbour("user/home")
    };
    let accept = |road: Neighbour, known: &[Neighbour], replace| {
        road.told_apart(known, "cy/shop", replace).admit(known, replace)
    };
    let mut known = vec![Neighbour { trusted: Some(true), ..of("ana", "1") }];
    for (mailbox, id, address) in [("bo", "2", "bo/home"), ("user", "3", "user-2/home")] {
        let road = accept(of(mailbox, id), &known, false).unwrap();
        assert_eq!(
            (&*road.address, road.own_address(), road.trusted),
            (address, "user/home", None)
        );
        known.push(road.clone());
        for replace in [false, true] {
            assert_eq!(accept(of(mailbox, id), &known, replace).unwrap(), road);
        }
    }
    for (mailbox, address) in [("ana", "user/home"), ("bo", "bo/home")] {
        assert_eq!(accept(of(mailbox, "4"), &known, false).unwrap_err().code, Code::Conflict);
        assert_eq!(accept(of(mailbox, "4"), &known, true).unwrap().address, address);
    }
    assert_eq!(of("bo", "2").told_apart(&[], "user/home", false).address, "bo/home");
    let own = Neighbour { local: true, ..neighbour("user/home") };
    let own = accept(own, &known[..1], false).unwrap();
    assert_eq!((&*own.address, own.owner()), ("user-2/home", "user"));
}

#[test]
fn a_road_is_found_by_any_name_that_is_its_alone() {
    let known = ["bo/legal", "cy/legal", "cy/press"].map(neighbour);
    assert_eq!(Neighbour::find(&known, " BO/Legal").unwrap(), &known[0]);
    assert_eq!(Neighbour::find(&known, "Press").unwrap(), &known[2]);
    assert_eq!(Neighbour::find(&known, "legal").unwrap_err().code, Code::Conflict);
    assert!(Neighbour::find(&known, "moon").unwrap_err().hint.contains("cy/press"));
}

#[test]
fn a_road_gets_over_a_reader_that_has_forgotten_its_letters() {
    let (mut ana, mut bo) = ends();
    ana.write(Actor::Owner, None, "before").unwrap();
    let receipt = bo.take(ana.post());
    let last = ana.write(Actor::Owner, None, "after").unwrap();
    let on_its_way = ana.post();
    ana.take(receipt);
    bo.roads = Roads::default();
    ana.take(bo.take(on_its_way));
    ana.take(bo.take(vec![Parcel::Knock { last }]));
    bo.take(ana.post());
    assert_eq!((bo.letters().len(), &*bo.last().text), (1, "after"));
}
