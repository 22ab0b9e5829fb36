//! `lessons/<tag>/<id>.md` and `guardrails/<id>.md`.

use city_protocol::{
    GuardrailId, LessonId,
    lesson::{Guardrail, Lesson, RoutingEffect},
};
use city_rules::text::one_line;
use serde_json::json;

use super::{actor, slug, token};
use crate::{
    Flaw,
    document::Document,
    time,
    yaml::{Node, Yaml},
};

fn is_retired(status: Node, in_force: &str) -> bool {
    status.word::<String>().is_some_and(|status| status != in_force)
}

/// Text keeps its headings and code, and only loses the look of a merge conflict.
fn body(text: &str) -> String {
    format!("\n{text}").replace("\n<<<<<<<", "\n\\<<<<<<<").trim().to_owned()
}

fn from_body(body: &str) -> String {
    format!("\n{body}").replace("\n\\<<<<<<<", "\n<<<<<<<").trim().to_owned()
}

pub fn read_lesson(id: LessonId, text: &str) -> Result<Lesson, Flaw> {
    let document = Document::read(text)?;
    let front = &document.front;
    let effect = |effect: Node| {
        let agent = slug(&effect.get("citizen").text()?)?;
        let (tags, delta) = (effect.get("tags").tags(), effect.get("delta").number()?);
        Some(RoutingEffect { agent, tags, delta })
    };
    let effects: Option<_> = front.get("routing_effect").items().map(effect).collect();
    let title = document.title().unwrap_or_else(|| id.to_string());
    let tasks = front.get("related_contracts").names();
    Ok(Lesson {
        text: from_body(Some(document.below_title()).filter(|it| !it.is_empty()).unwrap_or(&title)),
        title,
        id,
        tags: front.get("capability_tags").tags(),
        tasks: tasks.iter().filter_map(|id| token(id).parse().ok()).collect(),
        impact: front.get("quality_impact").rating().unwrap_or(3),
        effects: effects.ok_or_else(|| {
            Flaw::new("Each `routing_effect` needs a `citizen`, and a `delta` that is a number.")
        })?,
        retired: is_retired(front.get("status"), "accepted"),
        filed_by: actor(front.get("filed_by")),
        filed_at: time::or_now(front.time_at("filed_at")?),
    })
}

pub fn lesson_over(lesson: &Lesson, was: Option<&str>) -> String {
    let agrees = |was: &&str| {
        let (filed_by, filed_at) = (lesson.filed_by.clone(), lesson.filed_at);
        let was = read_lesson(lesson.id.clone(), was);
        was.is_ok_and(|was| Lesson { filed_by, filed_at, ..was } == *lesson)
    };
    if let Some(was) = was.filter(agrees) {
        return was.to_owned();
    }
    let effects = lesson.effects.iter();
    let effects =
        effects.map(|it| json!({ "citizen": it.agent, "tags": it.tags, "delta": it.delta }));
    let front = Yaml::of(json!({
        "lesson_id": lesson.id,
        "filed_by": lesson.filed_by,
        "filed_at": time::local(lesson.filed_at),
        "capability_tags": lesson.tags,
        "related_contracts": lesson.tasks,
        "quality_impact": lesson.impact,
        "status": if lesson.retired { "retired" } else { "accepted" },
        "routing_effect": effects.collect::<Vec<_>>(),
    }));
    let body = format!("# {}\n\n{}", one_line(&lesson.title), body(&lesson.text));
    Document { front: front.over(&Document::or_empty(was).front), body }.to_string()
}

pub fn read_guardrail(id: GuardrailId, text: &str) -> Result<Guardrail, Flaw> {
    let Document { front, body } = Document::read(text)?;
    if body.is_empty() {
        return Err(Flaw::new("It has no rule below its YAML."));
    }
    Ok(Guardrail {
        id,
        text: from_body(&body),
        tags: front.get("tags").tags(),
        task_id: front.get("source_contract").text().and_then(|id| token(&id).parse().ok()),
        command: front.get("command").text(),
        proposed_command: None,
        retired: is_retired(front.get("status"), "active"),
        filed_by: actor(front.get("filed_by")),
        filed_at: time::or_now(front.time_at("created_at")?),
    })
}

pub fn guardrail_over(guardrail: &Guardrail, was: Option<&str>) -> String {
    let ours = Guardrail {
        command: guardrail.command.clone().or(guardrail.proposed_command.clone()),
        proposed_command: None,
        ..guardrail.clone()
    };
    let agrees = |was: &&str| {
        let (filed_by, filed_at) = (ours.filed_by.clone(), ours.filed_at);
        let was = read_guardrail(ours.id.clone(), was);
        was.is_ok_and(|was| Guardrail { filed_by, filed_at, ..was } == ours)
    };
    if let Some(was) = was.filter(agrees) {
        return was.to_owned();
    }
    let front = Yaml::of(json!({
        "guardrail_id": ours.id,
        "tags": ours.tags,
        "status": if ours.retired { "retired" } else { "active" },
        "source_contract": ours.task_id,
        "created_at": time::local(ours.filed_at),
        "filed_by": ours.filed_by,
        "command": ours.command,
    }));
    Document { front: front.over(&Document::or_empty(was).front), body: body(&ours.text) }
        .to_string()
}
