//! From an empty home to a closed committee, in the window, on real Claude Code and OpenCode.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, path::Path};

use city_tests::{
    isolated,
    model::{Dialect, Model, Reply, Request},
    sandbox::{Sandbox, wait_for},
    vendors,
    window::Window,
};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::MESSAGE;
use crate::{
    cue::{speaker, step},
    town::{assert_has, text},
};

const ASKED: &str = "Can we offer free delivery?";
const QUESTION: &str = "Should delivery be free above 40 euros?";
const OUTCOME: &str = "Offer free delivery above 40 euros, inside the ring road.";
const TOLD: &str = "Yes, above 40 euros and inside the ring road.";
const VIEWS: &str = "section[aria-label='Separate views']";

struct Member {
    name: &'static str,
    slug: &'static str,
    runtime: &'static str,
    role: &'static str,
    /// Below `~/Documents`.
    folder: &'static str,
    file: &'static str,
    /// The second line of that file.
    fact: &'static str,
    stance: &'static str,
    advice: &'static str,
}

const EARLY: Member = Member {
    name: "Accounts",
    slug: "accounts",
    runtime: "claude",
    role: "specialist",
    folder: "books",
    file: "margins.md",
    fact: "An order above 40 euros earns 11 euros.",
    stance: "support",
    advice: "Go ahead, since large orders pay for the ride.",
};

/// It gives its position only once the owner allows its command, when the other is sealed.
const LATE: Member = Member {
    name: "Contracts",
    slug: "contracts",
    runtime: "opencode",
    role: "quality",
    folder: "courier",
    file: "agreement.md",
    fact: "A ride beyond the ring road costs 14 euros.",
    stance: "conditional",
    advice: "Leave the outer districts out of the offer.",
};

impl Member {
    fn path(&self) -> String {
        format!("Documents/{}/{}", self.folder, self.file)
    }

    fn citation(&self) -> String {
        format!("{}/{}:2", self.folder, self.file)
    }

    fn position(&self, read: &str) -> Reply {
        assert_has(read, self.fact);
        let evidence = format!("{} ({})", self.fact, self.citation());
        let position =
            json!({ "stance": self.stance, "recommendation": self.advice, "evidence": [evidence] });
        Reply::city("committee_respond", position)
    }

    fn is_given_away_in(&self, request: &Request) -> bool {
        request.mentions(self.advice) || request.mentions(self.fact)
    }
}

fn who(request: &Request) -> &'static str {
    speaker(request, &[EARLY.slug, LATE.slug])
}

fn script(home: &Path, request: &Request) -> Reply {
    let calls = Reply::city;
    match (who(request), step(request), request.results.as_slice()) {
        ("seat", None, []) if request.prompt.contains(ASKED) => calls(
            "committee_open",
            json!({ "question": QUESTION, "desiredOutcome": "More orders, at no loss",
                "definitionOfDone": ["No free delivery loses money"],
                "participants": [EARLY.slug, LATE.slug] }),
        ),
        ("seat", None, [_]) => Reply::text("I have asked Accounts and Contracts."),

        ("accounts", Some("respond"), []) => Reply::read(home.join(EARLY.path())),
        ("accounts", Some("respond"), [read]) => EARLY.position(read),
        ("contracts", Some("respond"), []) => Reply::read(home.join(LATE.path())),
        ("contracts", Some("respond"), [_]) => Reply::shell("expr 14 - 11"),
        ("contracts", Some("respond"), [_, _]) => calls("committee_show", json!({})),
        ("contracts", Some("respond"), [read, _, _]) => LATE.position(read),

        ("seat", Some("synthesize"), []) => calls(
            "committee_synthesize",
            json!({ "summary": "Near orders pay for their ride, and far ones do not." }),
        ),
        (_, Some("consider"), []) => calls("committee_show", json!({})),
        (_, Some("consider"), [_]) => calls("committee_floor_pass", json!({})),
        ("seat", Some("decide"), []) => calls(
            "committee_decide",
            json!({ "outcome": OUTCOME, "rationale": "A far ride costs more than it earns.",
                "owner": "The shop", "verifier": EARLY.slug,
                "verificationQuestion": "Does a large order earn more than 10 euros?",
                "selectedEvidence": [EARLY.citation(), LATE.citation()],
                "decisiveContributors": [LATE.slug], "reopenIf": ["The courier's prices change"] }),
        ),
        ("accounts", Some("verify"), []) => calls(
            "committee_verify",
            json!({ "result": "pass", "evidence": [EARLY.citation()],
                "checks": ["Compared the margin with the threshold"] }),
        ),
        ("seat", Some("close"), []) => calls("committee_close", json!({ "summary": TOLD })),
        (_, Some(_), [_, ..]) => Reply::text("That is my part done."),
        cue => panic!("The story has no line for {cue:?}"),
    }
}

fn add(window: &Window, member: &Member) {
    window.press("Make your own");
    window.type_into("input[name=name]", member.name);
    window.press("Next: what it does");
    window.press("Next: role");
    window.click(&format!("input[value={}]", member.role));
    window.press("Next: folders");
    window.press("Choose a folder…");
    window.choose_folder(&format!("~/Documents/{}", member.folder));
    window.shows("ul[aria-label=Folders]", &format!("Documents/{} · 1 document", member.folder));
    window.screenshot("window/folders");
    window.press("Next: AI app");
    window.click(&format!("input[value={}]", member.runtime));
    window.screenshot("window/runtime");
    window.press("Next: skills");
    window.press("Add the agent");
    window.shows("ul[aria-label='In the city']", member.name);
}

fn call(sandbox: &Sandbox, command: &str, input: Value) -> Value {
    let calling = async { sandbox.client().await.call_raw(command, input).await };
    Runtime::new().unwrap().block_on(calling).unwrap()
}

#[test]
fn a_question_becomes_a_checked_decision_on_real_runtimes() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let home = sandbox.user_home().to_owned();
        let model = Model::start(move |request| script(&home, request));
        vendors::install(sandbox.user_home(), &sandbox.folder("runtimes"), &model);
        for member in [EARLY, LATE] {
            sandbox.write(member.path(), format!("# Notes\n{}\n", member.fact));
        }

        let window = Window::open(&sandbox);
        window.type_into("input[name=name]", "Bakery");
        window.screenshot("window/welcome");
        window.press("Next: the chair");
        // Each check that ends makes its card taller, and a click would miss what has just moved.
        wait_for("the runtimes' checks", || {
            window.text("body").filter(|it| it.contains("· Ready") && !it.contains("Checking…"))
        });
        window.click("input[value=claude]");
        window.screenshot("window/chair");
        window.press("Create the city");
        add(&window, &EARLY);
        add(&window, &LATE);
        window.screenshot("window/team");
        window.press("That is everyone for now");
        window.shows("h1", "Bakery is ready");
        window.press("Talk to Accounts");
        call(&sandbox, "agents.update", json!({ "agent": LATE.slug, "approvals": "ask" }));
        window.screenshot("window/agent");

        window.press("Hall");
        window.type_into(MESSAGE, ASKED);
        window.press("Send");
        window.shows("main", "I have asked Accounts and Contracts.");
        window.screenshot("window/hall");
        window.click("a[aria-label^='Committee:']");

        window.shows(VIEWS, "1 of 2 sealed");
        window.shows("section[aria-label='Contracts wants to run a command']", "expr 14 - 11");
        window.screenshot("window/sealed");
        let page = window.shows("body", QUESTION);
        assert!(!page.contains(EARLY.advice) && !page.contains(EARLY.fact), "{page}");
        window.press("Allow");

        window.shows(VIEWS, EARLY.advice);
        window.shows("section[aria-label=Decision]", OUTCOME);
        window.shows("section[aria-label=Result]", TOLD);
        window.screenshot("window/closed");
        window.press("Open the record");
        let shown = window.shows("[role=dialog]", OUTCOME);
        window.screenshot("window/act");
        window.click("[role=dialog] [aria-label=Close]");
        window.press("Hall");
        window.shows("main", TOLD);
        window.screenshot("window/answered");

        let act = call(&sandbox, "committee.list", json!({}))[0]["id"].take();
        let act = call(&sandbox, "committee.act", json!({ "deliberationId": act }));
        let on_disk = fs::read_to_string(text(&act["path"])).unwrap();
        assert_has(&on_disk, "**Status:** closed\n");
        assert_has(&on_disk, "## Check: passed");
        assert!(!on_disk.contains("not found"), "{on_disk}");
        for member in [EARLY, LATE] {
            assert_has(&on_disk, &format!("{} reads:\n\n> {}\n", member.citation(), member.fact));
            assert_has(&on_disk, member.advice);
            assert_has(&shown, member.advice);
        }
        assert_sealed_until_the_reveal(&model);
    });
}

fn assert_sealed_until_the_reveal(model: &Model) {
    let requests = model.requests();
    let sent = |agent, at| {
        let sent = requests.iter().filter(move |it| who(it) == agent && step(it) == Some(at));
        sent.collect::<Vec<_>>()
    };
    for (member, other) in [(EARLY, LATE), (LATE, EARLY)] {
        let leaked = sent(member.slug, "respond").into_iter().find(|it| other.is_given_away_in(it));
        assert!(leaked.is_none(), "{} saw too much: {leaked:#?}", member.name);
        // The same search finds the position once it is revealed.
        assert!(other.is_given_away_in(sent(member.slug, "consider")[1]));
    }
    assert_eq!(sent(EARLY.slug, "respond")[0].dialect, Dialect::Anthropic);
    let answering = sent(LATE.slug, "respond")[3];
    assert_eq!((answering.dialect, answering.results[1].trim()), (Dialect::Chat, "3"));

    // So there was a position to leak when the later member looked at the record.
    let record: Value = serde_json::from_str(&answering.results[2]).unwrap();
    assert!(record["sealed"][EARLY.slug]["digest"].is_string(), "{record:#}");
    assert_eq!(record["positions"], json!({}));
}
