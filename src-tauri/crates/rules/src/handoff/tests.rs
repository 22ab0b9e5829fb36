use city_protocol::{Time, commands::read_input};
use serde_json::{Value, json};

use super::{links::*, *};

#[derive(Default)]
struct Post {
    handoffs: Handoffs,
    seq: u32,
}

fn actor(who: &str) -> Actor {
    who.parse::<Slug>().unwrap().into()
}

fn epoch() -> Time {
    jiff::Timestamp::UNIX_EPOCH.into()
}

fn passage(from: &str, to: &str) -> Passage {
    Passage { from: actor(from), origin: None, to: to.parse().unwrap(), at: epoch() }
}

impl Post {
    fn enter(&mut self, who: &str, event: Event) {
        assert_eq!(serde_json::from_value::<Event>(json!(event)).unwrap(), event);
        self.seq += 1;
        self.handoffs.apply(&Record {
            seq: self.seq,
            at: epoch(),
            actor: actor(who),
            event: &event,
        });
        let deed = self.handoffs.deed(&event);
        assert!(!format!("{deed:?}").contains("leak"), "the chronicle is for everyone: {deed:?}");
    }

    /// The sender's task has the sender's name.
    fn send(&mut self, from: &str, to: &str, changes: Value) -> Result<Handoff> {
        let mut input = json!({ "to": to, "found": "A leak", "meaning": "Wet", "action": "Mop" });
        input.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let draft =
            self.handoffs.draft(passage(from, to), &read_input(input)?, from.parse().ok())?;
        self.enter(from, Event::Sent(Box::new(draft.clone())));
        Ok(draft)
    }

    fn block(&mut self, from: &str, to: &str) -> Handoff {
        self.send(from, to, json!({ "priority": "blocking" })).unwrap()
    }

    fn answer(&mut self, who: &str, id: &str, answer: &str, reason: &str) -> Result<()> {
        let input = read_input(json!({ "handoffId": id, "answer": answer, "reason": reason }))?;
        self.handoffs.answer(&actor(who), input, None).map(|event| self.enter(who, event))
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, code: Code, says: &str) {
    let error = result.unwrap_err();
    assert!(error.code == code && error.to_string().contains(says), "{error:?}");
}

#[test]
fn one_refusal_names_all_that_is_missing() {
    let mut post = Post::default();
    let message =
        post.send("ana", "bo", json!({ "found": " ", "action": null })).unwrap_err().message;
    assert!(message.contains("`found`") && message.contains("`action`"), "{message}");
    assert!(!message.contains("`meaning`"), "{message}");
    assert_refused(post.send("ana", "ana", json!({})), Code::InvalidInput, "someone else");
    let long = json!({ "meaning": "語".repeat(8_001) });
    assert_refused(post.send("ana", "bo", long), Code::TooLarge, "`meaning`");

    let bare = post.send("ana", "bo", json!({})).unwrap();
    assert_eq!((bare.id.as_str(), &*bare.topic, &bare.blocks), ("h-1", "A leak", &None));
    assert!(post.handoffs.warnings(&bare)[0].contains("links nothing"));
    let topic = post.send("ana", "bo", json!({ "topic": "Two\r\nlines" })).unwrap().topic;
    assert_eq!(&*topic, "Two lines");
}

#[test]
fn links_are_read_as_note_taking_programs_write_them() {
    let texts =
        ["[[a]] [[b c#Part|see this]] [[a]] [[ ]] [[open", "[[[d]]] [[e\nf]] x[i[0]] [[語]]"];
    let links = links_in(texts, 9);
    assert_eq!(links.iter().map(|it| name_of(it)).collect::<Vec<_>>(), ["a", "b c", "d", "語"]);
    assert_eq!(links_in(texts, 1), ["a"]);
    assert_eq!(spellings("kb/Save_Format.v2.md")[1], format!("/{}", folded("KB\\save format.v2")));
}

#[test]
fn a_task_is_blocked_until_every_handoff_is_answered() {
    let (mut post, task) = (Post::default(), "ana".parse().unwrap());
    post.block("ana", "bo");
    post.block("ana", "cy");
    assert_refused(post.answer("cy", "h-1", "accept", ""), Code::NotFound, "that you can see");
    assert_refused(post.answer("ana", "h-1", "accept", ""), Code::Forbidden, "its recipient");
    assert_refused(post.answer("bo", "h-1", "withdraw", ""), Code::Forbidden, "its sender");
    assert_refused(post.answer("bo", "h-1", "decline", " "), Code::InvalidInput, "`reason`");
    post.answer("bo", "h-1", "decline", "No leak").unwrap();
    assert_refused(post.answer("seat", "h-1", "accept", ""), Code::WrongState, "already declined");
    assert!(post.handoffs.blocks(&task));
    post.answer("ana", "h-2", "withdraw", "").unwrap();
    assert!(!post.handoffs.blocks(&task));
    assert_eq!(post.handoffs.unheard().map(|(_, it)| it.id.as_str()).collect::<Vec<_>>(), ["h-1"]);
}

#[test]
fn a_circle_of_blocking_handoffs_is_found_and_only_a_circle() {
    let mut post = Post::default();
    let [first, second, aside] =
        [("ana", "bo"), ("bo", "cy"), ("di", "ana")].map(|(a, b)| post.block(a, b));
    post.send("cy", "ana", json!({ "priority": "time-sensitive" })).unwrap();
    assert!(post.handoffs.deadlock(&first).is_empty());
    let last = post.block("cy", "ana");
    assert_eq!(post.handoffs.deadlock(&first), [second.id, last.id]);
    assert!(post.handoffs.deadlock(&aside).is_empty());
    post.answer("owner", "h-2", "accept", "").unwrap();
    assert!(post.handoffs.deadlock(&first).is_empty());
}

#[test]
fn nobody_can_bury_another_agents_prompt() {
    let mut post = Post::default();
    let note =
        |post: &Post, from| post.handoffs.note(passage(from, "bo"), "A leak".parse().unwrap());
    for _ in 0..20 {
        post.send("ana", "bo", json!({})).unwrap();
        post.enter("ana", note(&post, "ana").unwrap());
    }
    assert_refused(post.send("ana", "bo", json!({})), Code::TooLarge, "already wait");
    assert_refused(note(&post, "ana"), Code::TooLarge, "already wait");
    assert!(note(&post, "cy").is_ok());
    post.enter("core", Event::NoteRead { note: 2 });
    assert!(note(&post, "ana").is_ok());
}

#[test]
fn any_text_gives_only_links_that_stand_in_it_whatever_its_line_ends() {
    let pieces =
        ["[[", "]]", "[", "]", "|", "#", "\n", " ", "a", "語", "İ", ".", "/", "\\", "\u{feff}"];
    let mut random = fastrand::Rng::with_seed(9);
    let mut found = 0;
    for _ in 0..5_000 {
        let text: String = (0..16).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let links = links_in([text.as_str()], 9);
        assert_eq!(links, links_in([text.replace('\n', "\r\n").as_str()], 9));
        for link in links {
            let name = name_of(link);
            assert!(text.contains(&format!("[[{link}]]")) && !name.is_empty(), "{text:?}");
            assert!(spellings(name)[0].ends_with(&folded(name)), "{name:?}");
            found += 1;
        }
    }
    assert!(found > 100, "{found}");
}
