use city_protocol::{Actor, Slug, commands::read_input};
use serde_json::{Value, json};

use super::*;

fn tags(words: &str) -> Tags {
    words.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn by(actor: &Actor) -> Filing<'_> {
    Filing { by: actor, at: jiff::Timestamp::UNIX_EPOCH.into(), task: None, failed: None }
}

impl Lessons {
    fn take(&mut self, event: &Event) {
        let at = jiff::Timestamp::UNIX_EPOCH.into();
        self.apply(&Record { seq: 1, at, actor: Actor::Core, event });
    }

    fn filed(&mut self, filing: &Filing, input: Value) -> Result<Lesson> {
        let event = self.file(filing, read_input(input)?)?;
        self.take(&event);
        event.lesson()
    }

    fn added(&mut self, actor: &Actor, input: Value) -> Result<Guardrail> {
        let event = self.add_guardrail(&by(actor), read_input(input)?)?;
        self.take(&event);
        event.guardrail()
    }
}

#[test]
fn a_guardrail_without_tags_reaches_every_task() {
    let mut all = Lessons::default();
    all.added(&Actor::Owner, json!({ "text": "Everywhere" })).unwrap();
    all.added(&Actor::Owner, json!({ "text": "Only Rust", "tags": ["Rust"] })).unwrap();
    let count = |on| all.guardrails_for(&tags(on)).len();
    assert_eq!([count("rust"), count("sql"), count("")], [2, 1, 2]);
}

#[test]
fn lessons_come_by_tag_then_by_impact_and_a_retired_one_does_not_come() {
    let mut all = Lessons::default();
    for (text, on, impact) in [("a", "", 5), ("b", "rust", 2), ("c", "rust", 4), ("d", "go", 5)] {
        let input = json!({ "text": text, "tags": tags(on), "impact": impact });
        all.filed(&by(&Actor::Owner), input).unwrap();
    }
    let texts = |all: &Lessons| -> String {
        all.lessons_for(&tags("rust")).iter().map(|it| it.text.as_str()).collect()
    };
    assert_eq!(texts(&all), "cba");
    let retire = read_input(json!({ "lessonId": "1970-01-01-c", "retired": true })).unwrap();
    all.take(&all.edit(retire).unwrap());
    assert_eq!(texts(&all), "ba");
}

#[test]
fn words_that_are_used_again_or_in_any_script_get_an_id_of_their_own() {
    let mut all = Lessons::default();
    let long = "long ".repeat(70);
    for text in ["Test it", "Test it", "בדוק", "测试", "../../index", &long, &long] {
        all.filed(&by(&Actor::Owner), json!({ "text": text })).unwrap();
        all.added(&Actor::Owner, json!({ "text": text })).unwrap();
    }
    assert_eq!((all.lessons().count(), all.guardrails().count()), (7, 7));
}

#[test]
fn a_failure_sets_its_agent_back_once_and_no_agent_chooses_an_effect() {
    let (mut all, chair) = (Lessons::default(), Actor::seat());
    let (task, ana): (TaskId, Slug) = ("port".parse().unwrap(), "ana".parse().unwrap());
    let rust = tags("rust");
    let failure = Filing { task: Some((&task, &rust)), failed: Some(&ana), ..by(&chair) };

    let first = all.filed(&failure, json!({ "text": "Run the tests" })).unwrap();
    assert!(first.tags == rust && first.effects[0].agent == ana && first.effects[0].delta < 0.0);
    assert!(all.cites(&task));
    assert!(all.filed(&failure, json!({ "text": "And read them" })).unwrap().effects.is_empty());

    let boast = json!({ "text": "I am good", "effects": [{ "agent": "seat", "delta": 0.1 }] });
    assert_eq!(all.filed(&by(&chair), boast).unwrap_err().code, Code::Forbidden);
}

#[test]
fn an_agents_command_waits_until_the_owner_approves_exactly_it() {
    let mut all = Lessons::default();
    let input = json!({ "text": "Tests pass", "command": "make test" });
    let proposed = all.added(&Actor::seat(), input).unwrap();
    assert_eq!(proposed.command, None);
    let answer = |command: &str, approve: bool| {
        let input = json!({ "guardrailId": proposed.id, "command": command, "approve": approve });
        let it = Lessons::answer(proposed.clone(), &read_input(input)?)?.guardrail()?;
        Ok::<_, Error>((it.command, it.proposed_command))
    };
    assert_eq!(answer("make", true).unwrap_err().code, Code::Conflict);
    assert_eq!(answer("make test", false).unwrap(), (None, None));
    assert_eq!(answer("make test", true).unwrap(), (Some("make test".into()), None));

    for command in ["make\nrm x", "make \u{202e}tset"] {
        let refusal = all.added(&Actor::seat(), json!({ "text": "x", "command": command }));
        assert_eq!(refusal.unwrap_err().code, Code::InvalidInput);
    }
}

#[test]
fn a_file_neither_approves_a_command_nor_lifts_one() {
    let mut all = Lessons::default();
    let held = all.added(&Actor::Owner, json!({ "text": "Pass", "command": "make" })).unwrap();
    assert_eq!(all.import_guardrail(held.clone()), None);

    let tags = ["elsewhere".parse().unwrap()].into();
    let edited = Guardrail { command: Some("true".into()), retired: true, tags, ..held.clone() };
    let imported = all.import_guardrail(edited).unwrap().guardrail().unwrap();
    assert_eq!(imported, Guardrail { proposed_command: Some("true".into()), ..held });
}

#[test]
fn a_long_task_and_many_lessons_each_leave_room_for_the_other() {
    let size = |chars: usize, [rules, lessons]: [usize; 2]| chars + 100 * rules + 70 * lessons;
    assert_eq!(packet::share_out(1000, 300, [2, 3], size), (300, [2, 3]));
    assert_eq!(packet::share_out(1000, 9000, [2, 50], size), (520, [2, 4]));
    assert_eq!(packet::share_out(1000, 100, [20, 50], size), (100, [9, 0]));
}
