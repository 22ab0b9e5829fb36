//! Each tool as the city's commands, with its reply in the shape that Polis clients know.

use city_protocol::{
    Code, Error, Nothing, Result,
    commands::{
        AmendmentList, LedgerStatus, ReservationList, RoutingExplain, TaskContext, read_input,
    },
    reservation::Reservation,
};
use serde_json::{Value, json};

use super::{Polis, tools};
use crate::mcp::no_tool;

/// The input of a command, from pairs of its field and the tool's.
fn renamed(input: &Value, fields: &[(&str, &str)]) -> Value {
    let given = fields.iter().filter(|(_, theirs)| !input[theirs].is_null());
    given.map(|(ours, theirs)| (*ours, input[theirs].clone())).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

fn row(it: &Reservation) -> Value {
    json!({ "citizen": it.agent, "paths": it.paths, "reserved_at": it.reserved_at, "expires_at": it.expires_at, "note": it.note })
}

const TASK: (&str, &str) = ("taskId", "contract_id");

impl Polis {
    pub async fn call(&self, tool: &str, input: Value) -> Result<Value> {
        let known = tools().into_iter().find(|known| known.name == tool);
        let known = known.ok_or_else(|| no_tool(tool, tools()))?;
        let required = known.input_schema.get("required").and_then(Value::as_array);
        let mut required = required.into_iter().flatten().filter_map(Value::as_str);
        if let Some(field) = required.find(|field| input[field].is_null()) {
            return Err(Error::new(
                Code::InvalidInput,
                format!("`{field}` is missing."),
                "Give it, and call again.",
            ));
        }
        self.level().await;
        let reply = self.answer(tool.trim_start_matches("polis_"), &input).await;
        self.level().await;
        reply
    }

    async fn answer(&self, verb: &str, input: &Value) -> Result<Value> {
        let (id, reader) = (&input["contract_id"], &self.client);
        Ok(match verb {
            "status" => {
                let it = reader.call::<LedgerStatus>(&Nothing {}).await?;
                json!({
                    "polis_root": it.root,
                    "citizens": it.citizens,
                    "open_contracts": it.open,
                    "settled_contracts": it.settled,
                    "explore_rate": it.explore_rate,
                    "routing_leaders": it.leaders,
                })
            }
            "list_contracts" => {
                let state = text(&input["state"]).unwrap_or("open".to_owned());
                let state: city_protocol::task::TaskState = read_input(json!(state))?;
                let all = reader.call_raw("ledger.state", Value::Null).await?;
                let fields =
                    ["contract_id", "title", "status", "owner", "required_tags", "verified"]
                        .map(|it| (it, it));
                let contracts = all[state.as_str()].as_array().into_iter().flatten();
                json!({ "state": state, "contracts": contracts.map(|it| picked(it, &fields)).collect::<Vec<_>>() })
            }
            "route" => self.route(input).await?,
            "context" => self.context(input).await?,
            "reservations" => {
                let all = reader.call::<ReservationList>(&Nothing {}).await?;
                json!({ "reservations": all.iter().map(row).collect::<Vec<_>>() })
            }
            "list_amendments" | "tally_amendments" => {
                let all = reader.call::<AmendmentList>(&Default::default()).await?.into_iter();
                let all = all.map(|it| json!({ "amendment_id": it.id, "title": it.title, "status": it.status, "quorum_required": it.quorum }));
                json!({ "amendments": all.collect::<Vec<_>>() })
            }
            "open_contract" => {
                let id = self.open(input).await?["id"].take();
                json!({ "contract_id": id, "path": self.path("contracts/open", &id).await? })
            }
            "claim_contract" => {
                let moved = self.act(input, "task.claim", &[TASK, ("plan", "plan")]).await?;
                json!({ "ok": true, "contract_id": id, "owner": moved["owner"], "next": moved["next"] })
            }
            "settle_contract" => {
                self.act(
                    input,
                    "task.settle",
                    &[TASK, ("quality", "quality"), ("minutes", "minutes")],
                )
                .await?;
                let path = self.path("contracts/settled", id).await?;
                json!({ "ok": true, "contract_id": id, "quality_score": input["quality"], "verified": false, "path": path })
            }
            "abandon_contract" => {
                self.act(input, "task.abandon", &[TASK, ("reason", "reason")]).await?;
                json!({ "ok": true, "contract_id": id, "path": self.path("contracts/abandoned", id).await? })
            }
            "reserve" => {
                let fields = [("paths", "paths"), ("ttlMinutes", "ttl_minutes"), ("note", "note")];
                let held = read_input(self.act(input, "reservation.add", &fields).await?)?;
                json!({ "ok": true, "conflicts": [], "reservation": row(&held) })
            }
            "release" => {
                let freed = self.act(input, "reservation.release", &[("paths", "paths")]).await?;
                json!({ "ok": true, "released": freed["paths"].as_array().map(Vec::len) })
            }
            "add_guardrail" => {
                let fields = [("text", "text"), ("tags", "tags"), ("taskId", "source_contract")];
                let id = self.act(input, "guardrail.add", &fields).await?["id"].take();
                json!({ "guardrail_id": id, "path": self.path("guardrails", &id).await? })
            }
            _ => {
                let fields = [
                    ("amendmentId", "amendment_id"),
                    ("response", "vote"),
                    ("reason", "rationale"),
                ];
                let it = self.act(input, "amendment.respond", &fields).await?;
                json!({ "ok": true, "amendment_id": it["id"], "vote": input["vote"], "status": it["status"] })
            }
        })
    }

    /// Sends a command as the citizen that the call names, or else as its contract's.
    async fn act(&self, input: &Value, command: &str, fields: &[(&str, &str)]) -> Result<Value> {
        let named = ["citizen", "by", "opened_by"].iter().find_map(|field| text(&input[field]));
        let mut likely = None;
        if let Some(id) = text(&input["contract_id"])
            .or(text(&input["source_contract"]))
            .filter(|_| named.is_none())
        {
            let task = self.client.call_raw("task.show", json!({ "taskId": id })).await?;
            likely = text(&task["owner"])
                .or(text(&task["openedBy"]).filter(|it| !["owner", "core"].contains(&it.as_str())));
        }
        self.speaking(named, likely).await?.call_raw(command, renamed(input, fields)).await
    }

    async fn path(&self, folder: &str, id: &Value) -> Result<std::path::PathBuf> {
        let root = self.client.call::<LedgerStatus>(&Nothing {}).await?.root;
        Ok(root.join(folder).join(format!("{}.md", id.as_str().unwrap_or_default())))
    }

    async fn open(&self, input: &Value) -> Result<Value> {
        let mut fields = vec![
            ("title", "title"),
            ("tags", "required_tags"),
            ("stakes", "stakes"),
            ("costCeiling", "cost_ceiling"),
            ("done", "acceptance"),
        ];
        // A Polis deadline may be any words. Those that are no date become part of the goal.
        let mut input = input.clone();
        match text(&input["deadline"]) {
            Some(date) if date.parse::<jiff::civil::Date>().is_ok() => {
                fields.push(("deadline", "deadline"))
            }
            Some(words) => {
                input["deadline"] = format!("Deadline: {words}").into();
                fields.push(("goal", "deadline"));
            }
            None => {}
        }
        self.act(&input, "task.propose", &fields).await
    }

    async fn route(&self, input: &Value) -> Result<Value> {
        let task = json!({ "taskId": input["contract_id"], "options": { "seed": input["seed"] } });
        let routing = self.client.call::<RoutingExplain>(&read_input(task)?).await?;
        let scores = routing.scores.iter().map(|it| {
            let mut score = json!({ "citizen": it.agent, "total": it.total, "applied_lessons": it.lessons, "reasons": it.reasons });
            it.parts.iter().for_each(|(part, figure)| score[part] = json!(figure));
            score
        });
        let chosen =
            routing.scores.iter().find(|it| Some(&it.agent) == routing.recommendation.as_ref());
        Ok(json!({
            "ok": chosen.is_some(),
            "contract_id": input["contract_id"],
            "recommendation": routing.recommendation,
            "score": chosen.map(|it| it.total),
            "exploration": routing.exploration,
            "explore_rate": self.client.call::<LedgerStatus>(&Nothing {}).await?.explore_rate,
            "policy": routing.policy,
            "explanation": routing.explanation,
            "scores": scores.collect::<Vec<_>>(),
        }))
    }

    async fn context(&self, input: &Value) -> Result<Value> {
        let which = renamed(input, &[TASK]);
        let task = self.client.call_raw("task.show", which.clone()).await?;
        // Not every agent may see a committee's task.
        let reader = match task["deliberationId"].is_null() {
            true => self.client.clone(),
            false => self.speaking(None, None).await?,
        };
        let packet = reader.call::<TaskContext>(&read_input(which)?).await?;
        let mut parts = picked(
            &task,
            &[
                ("contract_id", "id"),
                ("title", "title"),
                ("required_tags", "tags"),
                ("acceptance_criteria", "done"),
            ],
        );
        for (list, ids, command, id) in [
            ("guardrails", json!(packet.guardrails), "guardrail.list", "guardrail_id"),
            ("lessons", json!(packet.lessons), "lesson.list", "lesson_id"),
        ] {
            let all = self.client.call_raw(command, Value::Null).await?;
            let find = |id: &Value| all.as_array()?.iter().find(|it| it["id"] == *id);
            let found = ids.as_array().into_iter().flatten().filter_map(find);
            parts[list] = found
                .map(|it| picked(it, &[(id, "id"), ("tags", "tags"), ("text", "text")]))
                .collect();
        }
        Ok(json!({ "ok": true, "markdown": packet.text, "packet": parts }))
    }
}

/// A part of a reply, from pairs of the tool's field and the reply's.
fn picked(reply: &Value, fields: &[(&str, &str)]) -> Value {
    fields.iter().map(|(theirs, ours)| (*theirs, reply[ours].clone())).collect()
}
