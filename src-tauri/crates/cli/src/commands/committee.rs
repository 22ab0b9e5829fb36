//! The committee's verbs, which come from the protocol's list of commands.

use city_client::Client;
use city_protocol::{
    Command as _, Error, Nothing, Result,
    commands::{
        ALL, CommitteeAct, CommitteeGet, CommitteeHistory, CommitteeList, Declaration, read_input,
    },
    committee::{Duty, FloorStatus, Moved, Summary, Which},
};
use clap::{
    Arg, ArgMatches, Command, FromArgMatches, Subcommand,
    builder::{PossibleValue, PossibleValuesParser},
    error::ErrorKind,
};
use serde_json::Value;

use crate::{
    context::Context,
    form::Form,
    layout::{excerpt, joined, local, spaced, table},
    report::{Format, Report},
};

const SCHEMA: &str = "schema";
const VERB: &str = "VERB";

#[derive(Debug)]
pub enum Committee {
    Schema(&'static Declaration),
    Verb(&'static Declaration, Form),
}

/// A committee command, as the command line spells it.
struct Verb {
    name: String,
    aliases: Vec<&'static str>,
    declaration: &'static Declaration,
}

impl Verb {
    fn all() -> impl Iterator<Item = Self> {
        ALL.iter().filter_map(|declaration| {
            let (name, aliases) = match declaration.name.strip_prefix("committee.")? {
                "get" => ("show".to_owned(), vec!["status", "get"]),
                dotted if dotted.contains('.') => (dotted.replace('.', "-"), vec![dotted]),
                plain => (plain.to_owned(), Vec::new()),
            };
            Some(Self { name, aliases, declaration })
        })
    }

    fn find(word: Option<&str>) -> Result<&'static Declaration, clap::Error> {
        let spelt =
            |verb: &Self| word.is_some_and(|it| verb.name == it || verb.aliases.contains(&it));
        let verb = Self::all().find(spelt).ok_or(clap::Error::new(ErrorKind::InvalidSubcommand))?;
        Ok(verb.declaration)
    }
}

impl Subcommand for Committee {
    fn augment_subcommands(command: Command) -> Command {
        let names = Verb::all().map(|verb| PossibleValue::new(verb.name).aliases(verb.aliases));
        let verb = Arg::new(VERB).required(true).value_parser(PossibleValuesParser::new(names));
        let schema =
            Command::new(SCHEMA).about("Print the JSON Schema of a verb's input").arg(verb);
        let verbs = Verb::all().map(|Verb { name, aliases, declaration }| {
            let about = declaration.about().trim_end_matches('.').to_owned();
            // Making every verb's schema would take longer than most commands do.
            Command::new(name).aliases(aliases).about(about).defer(|command| {
                let verb = Verb::all().find(|verb| verb.name == command.get_name());
                verb.map(|verb| verb.declaration).into_iter().fold(command, Form::describe)
            })
        });
        command.subcommand(schema).subcommands(verbs)
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        name == SCHEMA || Verb::find(Some(name)).is_ok()
    }
}

impl FromArgMatches for Committee {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        match matches.subcommand().ok_or(clap::Error::new(ErrorKind::MissingSubcommand))? {
            (SCHEMA, matches) => {
                Verb::find(matches.get_one(VERB).map(String::as_str)).map(Self::Schema)
            }
            (verb, matches) => {
                let declaration = Verb::find(Some(verb))?;
                Ok(Self::Verb(declaration, Form::read(matches, declaration)))
            }
        }
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Committee {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (declaration, input) = match self {
            Self::Verb(declaration, form) => (declaration, form.into_input()?),
            Self::Schema(declaration) => {
                let schema = Value::from(declaration.schema());
                return Report::new(&schema, format!("{schema:#}"));
            }
        };
        let client = context.client().await?;
        match declaration.name {
            CommitteeGet::NAME if context.format == Format::People => {
                show(&client, &read_input(input)?).await
            }
            CommitteeAct::NAME => {
                let act = client.call::<CommitteeAct>(&read_input(input)?).await?;
                Report::new(&act, &act.markdown)
            }
            CommitteeList::NAME => {
                let committees = client.call::<CommitteeList>(&Default::default()).await?;
                Report::new(&committees, listed(&committees, "There has been no committee yet."))
            }
            CommitteeHistory::NAME => history(&client).await,
            name => {
                let reply = client.call_raw(name, input).await?;
                match context.format {
                    Format::Json => Report::new(&reply, ""),
                    Format::People => {
                        moved(&serde_json::from_value(reply).map_err(Error::internal)?)
                    }
                }
            }
        }
    }
}

pub fn moved(moved: &Moved) -> Result<Report> {
    let request = moved.request_id.iter().map(|id| format!("The floor request is {id}.\n"));
    let (id, status) = (&moved.deliberation_id, spaced(moved.status));
    Report::new(moved, format!("{id}: {status}\n{}{}", request.collect::<String>(), moved.next))
}

/// The act so far, and what a person needs in order to take the next step.
async fn show(client: &Client, which: &Which) -> Result<Report> {
    let committee = client.call::<CommitteeGet>(which).await?;
    let mut text = client.call::<CommitteeAct>(which).await?.markdown;
    if !committee.waiting.is_empty() {
        text += &format!("\nWaiting for: {}\n", waiting(&committee.waiting));
    }
    for request in committee.floor.requests.iter().filter(|it| it.status == FloorStatus::Pending) {
        text += &format!("{} asks for the floor: --request-id {}\n", request.actor, request.id);
    }
    Report::new(&committee, text)
}

pub fn listed(committees: &[Summary], when_empty: &str) -> String {
    let rows = committees.iter().map(|it| {
        [it.id.to_string(), spaced(it.status), excerpt(&it.question), waiting(&it.waiting)]
    });
    table(["Committee", "Status", "Question", "Waiting for"], rows, when_empty)
}

fn waiting(duties: &[Duty]) -> String {
    joined(duties.iter().map(|duty| {
        let overdue = if duty.overdue.is_some() { " (overdue)" } else { "" };
        format!("{} to {}{overdue}", duty.actor, spaced(duty.step))
    }))
}

async fn history(client: &Client) -> Result<Report> {
    let history = client.call::<CommitteeHistory>(&Nothing {}).await?;
    let rows = history.decisions.iter().map(|it| {
        let check = it.result.map_or("none yet", |verdict| verdict.as_str()).to_owned();
        [local(it.decided_at), it.deliberation_id.to_string(), check, excerpt(&it.outcome)]
    });
    let headings = ["Decided", "Committee", "Check", "Outcome"];
    let mut text = table(headings, rows, "Nothing has been decided yet.");
    if !history.contributions.is_empty() {
        let counts = history.contributions.iter().map(|(agent, count)| format!("{agent} {count}"));
        text += &format!("\nDecisive contributions: {}", joined(counts));
    }
    Report::new(&history, text)
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use serde_json::json;

    use super::*;
    use crate::{commands::Action, line::Line};

    fn sent(line: &str) -> Result<(&'static str, Value), ErrorKind> {
        let words = shell_words::split(&format!("agents-city committee {line}")).unwrap();
        match Line::try_parse_from(words).map_err(|error| error.kind())?.action {
            Some(Action::Committee(Committee::Verb(declaration, form))) => {
                Ok((declaration.name, form.into_input().unwrap()))
            }
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn flags_become_the_fields_of_the_schema() {
        let line = "open --question Ship? --desired-outcome Calm --participants a,b \
                    --participants c --definition-of-done 'Loads, saves' --max-rebuttals 0";
        let input = json!({
            "question": "Ship?", "desiredOutcome": "Calm", "participants": ["a", "b", "c"],
            "definitionOfDone": ["Loads, saves"], "maxRebuttals": 0,
        });
        assert_eq!(sent(line), Ok(("committee.open", input)));

        let line = "respond delib_1 --only-i-can-see x --expected-impact '-5% errors' --json";
        let input = json!({
            "deliberationId": "delib_1", "onlyICanSee": ["x"], "expectedImpact": "-5% errors",
        });
        assert_eq!(sent(line), Ok(("committee.respond", input)));
    }

    #[test]
    fn a_verb_answers_to_each_of_its_spellings() {
        for (verb, command) in [
            ("show", "committee.get"),
            ("status", "committee.get"),
            ("floor-request", "committee.floor.request"),
            ("floor.request", "committee.floor.request"),
        ] {
            assert_eq!(sent(verb).unwrap().0, command);
        }
    }

    #[test]
    fn a_forgotten_value_does_not_swallow_the_next_flag() {
        assert_eq!(sent("cancel delib_1 --reason --json"), Err(ErrorKind::ValueValidation));
    }
}
