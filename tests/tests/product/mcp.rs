//! `agents-city mcp`, spoken to as an editor speaks to it.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout},
};

use city_protocol::Code;
use city_tests::sandbox::{Invocation, Sandbox, wait_for};
use serde_json::{Value, json};

use crate::{
    cli::each,
    town::{Town, always, items, text},
};

pub struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    sent: u32,
}

impl Editor {
    pub fn start(server: Invocation) -> Self {
        let mut server = server.spawn();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies, sent: 0 };
        editor.request("server/discover", json!({}));
        let hello = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "editor", "version": "1" },
        });
        assert_eq!(editor.request("initialize", hello)["protocolVersion"], "2025-06-18");
        editor.write(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        editor
    }

    fn write(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        self.write(
            json!({ "jsonrpc": "2.0", "id": self.sent, "method": method, "params": params }),
        );
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let mut reply: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(reply["id"], self.sent);
        reply["result"].take()
    }

    pub fn tools(&mut self) -> Vec<String> {
        let list = self.request("tools/list", json!({}));
        each(&list["tools"], "name").into_iter().map(str::to_owned).collect()
    }

    /// The tool's reply, or the text of its refusal.
    pub fn call(&mut self, tool: &str, input: Value) -> Result<Value, String> {
        let result = self.request("tools/call", json!({ "name": tool, "arguments": input }));
        let text = each(&result["content"], "text").concat();
        if result["isError"] == true { Err(text) } else { Ok(serde_json::from_str(&text).unwrap()) }
    }

    pub fn close(mut self) {
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn each_agent_is_offered_only_what_it_may_call() {
    let sandbox = Sandbox::with_city();
    let token = sandbox.add_external("Lead Writer");
    sandbox.json(["agents", "update", "--agent", "lead-writer", "--kind", "coordinator"]);
    let tools = |server| {
        let mut editor = Editor::start(server);
        let tools = editor.tools();
        editor.close();
        tools
    };

    let member = tools(sandbox.cli(["mcp"]).token(&token));
    let expected = "mailbox_read mailbox_finish committee_respond committee_floor_request \
                    committee_floor_pass committee_reply committee_verify committee_show \
                    committee_list documents_list documents_read documents_search \
                    documents_query documents_save documents_edit documents_tidy memory_keep \
                    register_fill \
                    constitution_read amendment_propose amendment_respond handoff_send \
                    handoff_answer handoff_show handoff_list note_send note_list motion_raise \
                    motion_speak motion_vote motion_close motion_show reserve release lesson_file \
                    guardrail_add task_list task_show task_claim task_review task_submit task_check";
    assert_eq!(member.join(" "), expected);
    assert_eq!(tools(sandbox.cli(["mcp", "--toolset", "city", "--as", "Lead Writer"])), member);

    let chair = tools(sandbox.cli(["mcp", "--as", "seat"]));
    let has = |tool: &str| chair.iter().any(|offered| offered == tool);
    assert!(has("committee_open") && has("ask_agent") && !has("committee_respond"));
}

#[test]
fn an_editor_never_gets_the_owners_authority_or_a_launched_agents() {
    let sandbox = Sandbox::with_city();
    sandbox.add_scripted("Builder", &json!({}));
    let error = sandbox.refusal(["mcp"]);
    assert!(error.code == Code::Forbidden && error.hint.contains("--as"));
    let owners = sandbox.endpoint().token;
    assert_eq!(sandbox.cli(["mcp"]).token(&owners).refusal().code, Code::Forbidden);
    assert_eq!(sandbox.cli(["mcp"]).token("wrong").refusal().code, Code::Unauthenticated);
    assert_eq!(sandbox.refusal(["mcp", "--as", "builder"]).code, Code::Forbidden);
}

#[test]
fn tools_work_across_a_restart_and_a_refusal_says_what_to_do() {
    let sandbox = Sandbox::with_city();
    let token = sandbox.add_external("Writer");
    let mut chair = Editor::start(sandbox.cli(["mcp", "--as", "seat"]));
    let mut writer = Editor::start(sandbox.cli(["mcp"]).token(&token));
    let brief = json!({
        "question": "Ship?", "desiredOutcome": "A date",
        "definitionOfDone": ["Agreed"], "participants": ["writer"],
    });
    assert!(writer.call("committee_open", brief.clone()).is_err());
    assert!(writer.call("vote", json!({})).unwrap_err().contains("committee_respond"));

    sandbox.kill_core();
    let id = chair.call("committee_open", brief).unwrap()["deliberationId"].take();
    assert_eq!(writer.call("mailbox_read", json!({})).unwrap()[0]["deliberationId"], id);
    let position = |stance| json!({ "deliberationId": id, "stance": stance, "reason": "No view" });
    let refusal = writer.call("committee_respond", position("maybe")).unwrap_err();
    assert!(refusal.contains("`stance`") && refusal.contains("send it again"), "{refusal}");
    assert_eq!(writer.call("committee_respond", position("abstain")).unwrap()["status"], "review");
    chair.close();
    writer.close();
}

#[test]
fn it_exits_when_its_input_closes_before_a_word() {
    let sandbox = Sandbox::with_city();
    assert_eq!(sandbox.cli(["mcp", "--as", "seat"]).text(), "");
}

/// Gives the tools that a launched agent with the longest role is offered, once `wake` has woken it.
fn first_turn_is_under_12_kb(wake: impl FnOnce(&Town)) -> Vec<Value> {
    let town = Town::with(&["bo"]);
    let mut editor = Editor::start(town.sandbox.cli(["mcp", "--as", "bo"]));
    let all = editor.request("tools/list", json!({}))["tools"].take();
    editor.close();
    // A tool that it is not offered fails before it reaches the core.
    let tries =
        |tool: &Value| json!({ "call": tool["name"], "input": { "x": 1 }, "mayFail": true });
    let steps: Vec<_> = items(&all).iter().map(tries).chain([json!({ "hang": true })]).collect();
    town.script("ana", always(json!(steps)));
    town.mount("ana", "api/notes.md", "");
    let catalogue = town.must("catalogue", json!({}));
    let weight = |it: &&Value| {
        std::fs::metadata(format!("../templates/roles/{}.md", text(&it["id"])))
            .map_or(0, |it| it.len())
    };
    let longest = items(&catalogue["roles"]).iter().max_by_key(weight).unwrap();
    town.must("agents.update", json!({ "agent": "ana", "role": longest["id"] }));
    wake(&town);

    let log = wait_for("its calls", || Some(town.log("ana")).filter(|it| it.len() == steps.len()));
    let was_offered = |(_, call): &(_, &Value)| !text(&call["result"]).contains("not among the");
    let tools: Vec<_> =
        items(&all).iter().zip(&log[1..]).filter(was_offered).map(|it| it.0).collect();
    let (prompt, size) = (town.prompt("ana", "# Your role").len(), json!(tools).to_string().len());
    println!("{prompt} bytes of prompt and {size} of tools");
    assert!(prompt + size < 12 * 1024, "{prompt} bytes of prompt and {size} of tools");
    tools.iter().map(|tool| tool["name"].clone()).collect()
}

#[test]
fn a_members_instructions_tools_and_first_prompt_are_under_12_kb() {
    let tools = first_turn_is_under_12_kb(|town| _ = town.open(json!({})));
    assert!(tools.contains(&json!("committee_respond")) && !tools.contains(&json!("note_send")));
}

#[test]
fn an_agents_first_prompt_for_a_task_is_under_12_kb_with_its_tools() {
    let task = json!({ "title": "Tidy up" });
    let tools = first_turn_is_under_12_kb(|town| _ = town.must("task.open", task));
    assert!(tools.contains(&json!("task_claim")) && !tools.contains(&json!("task_check")));
    assert!(!tools.contains(&json!("register_fill")));
    assert!(tools.contains(&json!("documents_edit")) && tools.contains(&json!("documents_query")));
}

#[test]
fn an_agents_first_prompt_in_a_chat_is_under_12_kb_with_its_tools() {
    let tools = first_turn_is_under_12_kb(|town| _ = town.ask("ana", "Hello"));
    assert!(tools.contains(&json!("documents_tidy")) && !tools.contains(&json!("handoff_answer")));
}
