//! A bus command's input as flags, read from its schema.

use std::{marker::PhantomData, path::PathBuf};

use city_protocol::{
    Command, Result,
    commands::{Declaration, read_input},
};
use clap::{
    Arg, ArgAction, ArgMatches, Args, FromArgMatches, builder::PossibleValuesParser,
    error::ErrorKind, value_parser,
};
use serde_json::{Map, Value};

use crate::{
    input,
    line::prose,
    mcp::schema::{self, texts},
};

const INPUT: &str = "input";
/// The field that the `ID` argument fills.
const IDS: [&str; 2] = ["deliberationId", "taskId"];
/// Lists of slugs, which hold no comma of their own.
const COMMA_SEPARATED: [&str; 3] = ["participants", "decisiveContributors", "hear"];

/// What was typed for one command.
#[derive(Debug, Clone)]
pub struct Form {
    file: Option<PathBuf>,
    flags: Map<String, Value>,
}

impl Form {
    /// Gives a subcommand a flag for each field. None is required, as the file may hold it.
    pub fn describe(command: clap::Command, declaration: &Declaration) -> clap::Command {
        let fields = fields(declaration);
        let file = Arg::new(INPUT)
            .long(INPUT)
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
            .help("A JSON object with these fields, or - for standard input. Flags override it");
        let file = (!fields.is_empty()).then_some(file);
        command.args(file).args(fields.iter().map(Field::argument))
    }

    pub fn read(matches: &ArgMatches, declaration: &Declaration) -> Self {
        let given = |field: Field| Some((field.name.clone(), field.value(matches)?));
        Self {
            file: matches.try_get_one(INPUT).ok().flatten().cloned(),
            flags: fields(declaration).into_iter().filter_map(given).collect(),
        }
    }

    /// The file's fields, overridden by the flags. The core checks them.
    pub fn into_input(self) -> Result<Value> {
        let mut fields = self.file.as_deref().map(input::read).transpose()?.unwrap_or_default();
        fields.extend(self.flags);
        Ok(fields.into())
    }
}

/// The [`Form`] of one command, as the arguments of a derived subcommand.
#[derive(Debug)]
pub struct Fields<C>(Form, PhantomData<C>);

impl<C: Command> Fields<C> {
    pub fn read(self) -> Result<C::Input> {
        read_input(self.0.into_input()?)
    }
}

impl<C: Command> Args for Fields<C> {
    fn augment_args(command: clap::Command) -> clap::Command {
        Declaration::find(C::NAME).into_iter().fold(command, Form::describe)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<C: Command> FromArgMatches for Fields<C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let declaration = Declaration::find(C::NAME)
            .map_err(|error| clap::Error::raw(ErrorKind::InvalidSubcommand, error))?;
        Ok(Self(Form::read(matches, declaration), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

enum Shape {
    Id,
    Text,
    Number,
    Word(Vec<String>),
    List,
    Slugs,
}

struct Field {
    name: String,
    shape: Shape,
    help: String,
}

fn fields(declaration: &Declaration) -> Vec<Field> {
    let schema = Value::from(schema::compact(declaration.schema()));
    let is_required = |name: &str| texts(&schema["required"]).iter().any(|field| field == name);
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.map(|(name, field)| Field::new(name, field, is_required(name))).collect()
}

impl Field {
    fn new(name: &str, schema: &Value, required: bool) -> Self {
        let shape = match schema["type"].as_str() {
            _ if IDS.contains(&name) => Shape::Id,
            _ if COMMA_SEPARATED.contains(&name) => Shape::Slugs,
            _ if schema["enum"].is_array() => Shape::Word(texts(&schema["enum"])),
            Some("array") => Shape::List,
            Some("integer") => Shape::Number,
            _ => Shape::Text,
        };
        let help = [
            required.then_some("Required."),
            schema["description"].as_str(),
            match shape {
                Shape::List => Some("Repeat for each item."),
                Shape::Slugs => Some("Repeat, or separate with commas."),
                _ => None,
            },
        ];
        let help = help.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Self { name: name.to_owned(), shape, help }
    }

    fn argument(&self) -> Arg {
        let argument = Arg::new(&self.name).help(&self.help);
        let flag = || argument.clone().long(kebab(&self.name));
        let text = || flag().value_name("TEXT").allow_hyphen_values(true).value_parser(prose);
        match &self.shape {
            Shape::Id => argument.clone().value_name("ID").help("Its id, unless the input has it"),
            Shape::Text => text(),
            Shape::Number => flag().value_name("N").value_parser(value_parser!(u32)),
            Shape::Word(words) => {
                flag().value_name("WORD").value_parser(PossibleValuesParser::new(words))
            }
            Shape::List => text().action(ArgAction::Append),
            Shape::Slugs => {
                flag().value_name("AGENT").action(ArgAction::Append).value_delimiter(',')
            }
        }
    }

    fn value(&self, matches: &ArgMatches) -> Option<Value> {
        Some(match self.shape {
            Shape::Number => matches.get_one::<u32>(&self.name).copied()?.into(),
            Shape::List | Shape::Slugs => {
                matches.get_many::<String>(&self.name)?.cloned().collect()
            }
            _ => matches.get_one::<String>(&self.name)?.clone().into(),
        })
    }
}

fn kebab(camel_case: &str) -> String {
    let letters = camel_case.chars();
    letters
        .flat_map(|c| [c.is_ascii_uppercase().then_some('-'), Some(c.to_ascii_lowercase())])
        .flatten()
        .collect()
}
