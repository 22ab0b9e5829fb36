//! Seeded: what we write reads back as it was, and nothing that others write causes a panic.

use city_protocol::{
    Actor, Text, Time,
    lesson::{Guardrail, Lesson, RoutingEffect},
    routing::{CardFacts, Tags},
    task::{Intent, TaskState},
};
use city_rules::{
    Record,
    amendment::proposal,
    recorded::Projection,
    task::{Event, Outside, Tasks},
    text::one_line,
};
use fastrand::Rng;
use serde_json::json;

use super::{
    card::{Card, Seal},
    chronicle::Line,
    contract::Contract,
    reservations::Row,
    *,
};
use crate::{
    sheet::{Key, Reading, Sheet},
    time,
    yaml::{self, Yaml},
};

const SEEDS: u64 = 100;
const BITS: &str = "word¦ ¦  ¦\n¦\n\n¦\t¦: ¦ #¦'¦\"¦\\¦- ¦|¦[¦]¦{¦&a¦*a¦!¦,¦no¦null¦~¦12:30¦1e3¦0o17¦\
                    2026-01-02¦é中😀¦\u{85}¦\u{feff}¦\n---\n¦\n## Settlement\n¦\n```\n¦\n<<<<<<< a\n";

fn awkward(lots: &mut Rng) -> Text {
    let bits: Vec<_> = BITS.split('¦').collect();
    let count = [1, 3, 30][lots.usize(..3)];
    let text: String = (0..count).map(|_| bits[lots.usize(..bits.len())]).collect();
    text.parse().unwrap_or_else(|_| awkward(lots))
}

fn tags(lots: &mut Rng) -> Tags {
    (0..3).filter_map(|_| awkward(lots).parse().ok()).collect()
}

fn at() -> Time {
    time::read("2026-01-02 03:04").unwrap()
}

fn ana() -> Actor {
    Actor::Agent("ana".parse().unwrap())
}

fn contract(lots: &mut Rng) -> (Outside, Sheet) {
    let outside = Outside {
        id: "a".parse().unwrap(),
        title: awkward(lots),
        opened_by: ana(),
        opened_at: at(),
        owner: None,
        state: TaskState::Abandoned,
        done: [awkward(lots), awkward(lots)].into_iter().collect(),
        intent: Intent {
            goal: awkward(lots).into(),
            tags: tags(lots),
            deadline: Some(at()),
            ..Intent::default()
        },
        settled_at: Some(at()),
        quality: None,
        minutes: None,
        reason: awkward(lots).into(),
    };
    let (mut tasks, event) = (Tasks::default(), Event::Imported(outside.clone().into()));
    tasks.apply(&Record { seq: 1, at: at(), actor: Actor::Core, event: &event });
    let task = tasks.get(&outside.id).unwrap().clone();
    (outside, Sheet::Contract(Contract { task, owner: None, opened_by: "ana".into() }.into()))
}

fn card(lots: &mut Rng) -> Card {
    let tags = tags(lots);
    let facts = CardFacts {
        evidence: tags.iter().map(|tag| (tag.clone(), awkward(lots).to_string())).collect(),
        languages: vec![awkward(lots).to_string()],
        standing_instructions: awkward(lots).to_string(),
        ..CardFacts::default()
    };
    let tags = tags.into_iter().map(|tag| (tag, lots.u8(1..=5))).collect();
    Card { citizen: "ana".into(), tags, facts, ..Card::default() }
}

fn lesson(lots: &mut Rng) -> Lesson {
    Lesson {
        id: "a".parse().unwrap(),
        title: format!("On {}", one_line(&awkward(lots))).trim().to_owned(),
        text: awkward(lots).to_string(),
        tags: tags(lots),
        tasks: Vec::new(),
        impact: lots.u8(1..=5),
        effects: vec![RoutingEffect {
            agent: "ana".parse().unwrap(),
            tags: tags(lots),
            delta: -0.05,
        }],
        retired: lots.bool(),
        filed_by: ana(),
        filed_at: at(),
    }
}

fn guardrail(lots: &mut Rng) -> Guardrail {
    Guardrail {
        id: "a".parse().unwrap(),
        text: awkward(lots).to_string(),
        tags: tags(lots),
        task_id: None,
        command: Some(awkward(lots).to_string()),
        proposed_command: None,
        retired: lots.bool(),
        filed_by: ana(),
        filed_at: at(),
    }
}

fn row(lots: &mut Rng) -> Row {
    let [citizen, path, note] = [(); 3].map(|()| awkward(lots).to_string());
    let (reserved_at, expires_at) = (at(), lots.bool().then(at));
    Row { citizen, paths: vec![path], reserved_at, expires_at, note, in_journal: lots.bool() }
}

/// The text of a new file, which is not written again when the journal still says the same.
fn written(path: &str, sheet: &Sheet) -> String {
    let key = Key::of(path).unwrap();
    let text = sheet.over(&key, None);
    assert!(!text.contains("\n<<<<<<< "), "{text}");
    assert_eq!(sheet.over(&key, Some(&text)), text);
    text
}

#[test]
fn any_text_reads_back_from_yaml() {
    for mut lots in (0..SEEDS * 5).map(Rng::with_seed) {
        let text = format!("{}{}", awkward(&mut lots), ["", "\r\nx"][lots.usize(..2)]);
        let page = yaml::plain(&Yaml::of(json!({ "one": text, "list": [{ "in": text }] })));
        let read = Yaml::read(&page, 0).unwrap();
        let nested = read.get("list").items().next().unwrap().get("in");
        assert_eq!(
            [read.get("one").text().unwrap(), nested.text().unwrap()],
            [&*text; 2],
            "{page}"
        );
    }
}

#[test]
fn every_record_reads_back_as_it_was() {
    for seed in 0..SEEDS {
        let lots = &mut Rng::with_seed(seed);
        let (outside, sheet) = contract(lots);
        let text = written("contracts/open/a.md", &sheet);
        assert_eq!(contract::read(outside.id.clone(), TaskState::Open, &text), Ok(outside));

        let card = card(lots);
        let text = written("citizens/ana/capability_card.yml", &Sheet::Card(card.clone().into()));
        assert_eq!((Card::read("ana", &text), card::seal(&text)), (Ok(card), Seal::Sound));

        let lesson = lesson(lots);
        let text = written("lessons/a.md", &Sheet::Lesson(lesson.clone().into()));
        assert_eq!(lesson::read_lesson(lesson.id.clone(), &text), Ok(lesson));

        let guardrail = guardrail(lots);
        let text = written("guardrails/a.md", &Sheet::Guardrail(guardrail.clone().into()));
        assert_eq!(lesson::read_guardrail(guardrail.id.clone(), &text), Ok(guardrail));

        let rows = vec![row(lots), row(lots)];
        let text = written("reservations.yml", &Sheet::Reservations(rows.clone()));
        assert_eq!(reservations::read(&text), Ok(rows));

        let (reason, title) = (awkward(lots), "Tabs".parse().unwrap());
        let words = (title, reason.clone().into(), "+- Use tabs.".to_owned());
        let ours = proposal("a".parse().unwrap(), words, ana(), at());
        let text = written("amendments/proposed/a.md", &Sheet::Amendment(ours.clone().into()));
        let read = amendment::read(ours.id, &text).unwrap();
        assert_eq!((read.reason, read.diff), (ours.reason, ours.diff));

        let [citizen, verb, note] = [(); 3].map(|()| awkward(lots).to_string());
        let line = Line { at: at(), citizen, verb, link: Some("lessons/a".into()), note };
        let text = line.to_string();
        assert_eq!((text.lines().count(), Line::read(&text).unwrap().to_string()), (1, text));
    }
}

#[test]
fn a_mangled_file_is_read_or_given_a_cause() {
    for seed in 0..SEEDS {
        let lots = &mut Rng::with_seed(seed);
        let sheets = [
            ("contracts/open/a.md", contract(lots).1),
            ("citizens/ana/capability_card.yml", Sheet::Card(card(lots).into())),
            ("lessons/a.md", Sheet::Lesson(lesson(lots).into())),
            ("guardrails/a.md", Sheet::Guardrail(guardrail(lots).into())),
            ("reservations.yml", Sheet::Reservations(vec![row(lots)])),
            ("polis.yml", Sheet::Config(Default::default())),
        ];
        for (path, sheet) in sheets {
            let key = Key::of(path).unwrap();
            let mut chars: Vec<_> = sheet.over(&key, None).chars().collect();
            let start = lots.usize(..chars.len());
            let end = chars.len().min(start + lots.usize(..20));
            chars.splice(start..end, awkward(lots).chars());
            let text = String::from_iter(chars);
            for path in [path, "amendments/proposed/a.md", "citizens/ana/status.md"] {
                let flaw = Reading::of(&Key::of(path).unwrap(), path, &text).err();
                assert!(flaw.is_none_or(|flaw| flaw.message.ends_with('.')), "{text}");
            }
            assert!(!sheet.over(&key, Some(&text)).is_empty());
            chronicle::unknown(&text, &[]);
        }
    }
}

#[test]
fn a_date_is_read_in_any_plain_spelling_and_a_doubtful_one_is_named() {
    let deadline = |day: &str| {
        let text = format!("---\ndeadline: {day}\n---\n");
        contract::read("a".parse().unwrap(), TaskState::Open, &text).map(|it| it.intent.deadline)
    };
    let days = [
        "2031/01/02",
        "2031-01-02 at the latest",
        "2031-1-2",
        "2031.01.02",
        "2 Jan 2031",
        "january 2, 2031",
    ];
    for day in days {
        assert_eq!(deadline(day), Ok(time::read("2031-01-02T23:59:59")), "{day}");
    }
    for at in ["2031-01-02 03:04 UTC", "2031-01-02 05:04:00 +02:00", "2031-01-02t03:04:00z"] {
        assert_eq!(
            deadline(at),
            Ok(Some("2031-01-02T03:04:00Z".parse::<jiff::Timestamp>().unwrap().into())),
            "{at}"
        );
    }
    assert_eq!(deadline("2 weeks after the launch"), Ok(None));
    for day in ["02/01/2031", "02.01.31", "2031-02-30"] {
        assert!(deadline(day).unwrap_err().message.contains("`deadline`"), "{day}");
    }
}

#[test]
fn a_weight_that_would_make_a_score_endless_is_refused() {
    let flaw = config::read("routing: {weights: {cost: 1.0e+305}}").unwrap_err();
    assert!(flaw.message.contains("`cost`"), "{flaw:?}");
}

#[test]
fn what_was_quoted_stays_quoted_and_what_was_bare_stays_bare() {
    let page = "a: no\n'on': 'no'\nc:\n- 2026-01-02\n- '2026-01-02'\n- say \"no\" twice\n";
    assert_eq!(yaml::plain(&Yaml::read(page, 0).unwrap()), page);
    let tagged = Yaml::read("a: !own 'say \"1\"'\nb: !!str 'no'", 0).unwrap();
    assert_eq!(yaml::plain(&tagged), "a: say \"1\"\nb: 'no'\n");
}

#[test]
fn brackets_without_end_are_refused_unparsed() {
    let flaw = Yaml::read(&format!("a: {}", "[".repeat(1 << 20)), 0).unwrap_err();
    assert!(flaw.message.contains("brackets"), "{flaw:?}");
}
