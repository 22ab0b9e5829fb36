//! A task, with all that bears on it, in no more than a given number of bytes.

use city_protocol::lesson::Packet;
use city_rules::{lesson::packet::share_out, task::GUARDRAIL, text::cut};

use crate::city::features::prelude::*;

const USUAL_BYTES: u32 = 8000;
const FEWEST_BYTES: u32 = 1000;
const MOST_BYTES: u32 = 64_000;
/// No packet has room for more of one kind than this.
const MOST_ITEMS: usize = 200;
const LESSON_CHARS: usize = 800;
const RESERVATION_CHARS: usize = 300;

pub fn packet(city: &CityView, task: &Task, max_bytes: Option<u32>) -> Result<Packet> {
    let limit = max_bytes.unwrap_or(USUAL_BYTES);
    if !(FEWEST_BYTES..=MOST_BYTES).contains(&limit) {
        let hint = format!("Give a number from {FEWEST_BYTES} to {MOST_BYTES}.");
        return Err(Error::new(Code::InvalidInput, format!("`maxBytes` is {limit}."), hint));
    }
    let recorded = city.recorded()?;
    let brief = task_brief(recorded, task)?;
    let guardrails = super::guardrails_for(city, recorded, &task.intent.tags);
    let lessons = recorded.lessons.lessons_for(&task.intent.tags);
    let held: Vec<_> = (recorded.reservations.live(city.now()))
        .filter(|hold| task.owner.is_none() || hold.agent.agent() != task.owner.as_ref())
        .collect();

    let rules = guardrails.iter().map(|it| json!({ "text": it.text, "command": it.command }));
    let learnt = lessons.iter().map(|it| {
        let titled = !it.text.starts_with(it.title.trim_end_matches('…'));
        let title = if titled { format!("{}\n", it.title) } else { String::new() };
        json!({ "id": it.id, "by": it.filed_by, "text": cut(&(title + &it.text), LESSON_CHARS) })
    });
    let reserved = held.iter().map(|hold| {
        let paths = cut(&hold.shown().paths.join(", "), RESERVATION_CHARS);
        json!({ "agent": hold.agent, "paths": paths })
    });
    let lists: [Vec<_>; 3] = [
        rules.take(MOST_ITEMS).collect(),
        learnt.take(MOST_ITEMS).collect(),
        reserved.take(MOST_ITEMS).collect(),
    ];
    let (all, length) = (guardrails.len() + lessons.len() + held.len(), brief.chars().count());
    let words = |chars: usize, counts: [usize; 3]| {
        let context = json!({
            "id": task.id,
            "brief": cut(&brief, chars),
            "isCut": chars < length,
            "guardrails": lists[0][..counts[0]],
            "lessons": lists[1][..counts[1]],
            "reserved": lists[2][..counts[2]],
            "leftOut": all - counts.iter().sum::<usize>(),
        });
        render("packet.md", context)
    };
    let size = |chars, counts| words(chars, counts).map_or(usize::MAX, |text| text.len());
    let (chars, counts) = share_out(limit as usize, length, lists.each_ref().map(Vec::len), size);
    Ok(Packet {
        task_id: task.id.clone(),
        text: words(chars, counts)?,
        guardrails: guardrails.iter().take(counts[0]).map(|it| it.id.clone()).collect(),
        lessons: lessons.iter().take(counts[1]).map(|it| it.id.clone()).collect(),
        left_out: (all - counts.iter().sum::<usize>()) as u32,
    })
}

/// The goal comes last, since it can be the longest by far.
fn task_brief(recorded: &Recorded, task: &Task) -> Result<String> {
    let done: Vec<_> = task.done.iter().filter(|it| !it.starts_with(GUARDRAIL)).collect();
    let card = task.owner.as_ref().and_then(|owner| recorded.cards.facts(owner));
    let context = json!({
        "title": task.title,
        "intent": task.intent,
        "done": done,
        "standing": card.map(|card| &card.standing_instructions),
    });
    render("packet-brief.md", context)
}
