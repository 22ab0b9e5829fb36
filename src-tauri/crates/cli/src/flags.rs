//! The arguments of a command that only forwards fields, made from its declaration.
//!
//! [`spelt!`] names the fields that the command line offers. What each one takes, whether it is
//! required, and its help come from the declaration, and a field that is renamed there no longer
//! compiles here.

use std::fmt;

use city_client::Client;
use city_protocol::{
    Command, Result,
    commands::{Declaration, read_input},
};
use clap::{
    Arg, ArgAction, ArgMatches, Args, FromArgMatches,
    builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser},
    error::ErrorKind,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{mcp::schema, paths};

/// `Command(positional, ...) { flag, ... }`. A field may be followed by methods of [`Arg`], and
/// of [`Spellings`].
macro_rules! spelt {
    ($($command:ident ($($positional:tt)*) { $($flag:tt)* })*) => {$(
        impl $crate::flags::Spelt for city_protocol::commands::$command {
            fn fields() -> Vec<$crate::flags::Field> {
                let positional: [$crate::flags::Field; _] = spelt!(@fields true $($positional)*);
                Vec::from_iter(positional.into_iter().chain(spelt!(@fields false $($flag)*)))
            }
        }
    )*};
    (@fields $is_positional:literal $($field:ident $(.$method:ident($($with:expr),*))*),* $(,)?) => {
        [$($crate::flags::Field::new(
            stringify!($field),
            |input: &Self::Input| &input.$field,
            $is_positional,
            |argument| argument$(.$method($($with),*))*,
        )),*]
    };
}
pub(crate) use spelt;

pub trait Spelt: Command {
    fn fields() -> Vec<Field>;
}

/// Common spellings, for [`spelt!`].
pub trait Spellings: Into<Arg> {
    /// Free text, which may begin with a hyphen.
    fn prose(self) -> Arg {
        self.into().value_name("TEXT").allow_hyphen_values(true)
    }

    /// A list whose items may also be separated by commas.
    fn commas(self, value_name: &'static str) -> Arg {
        self.into().value_name(value_name).value_delimiter(',')
    }

    /// A path, which the core must be given whole.
    fn path(self, value_name: &'static str) -> Arg {
        let read = |text: &str| paths::absolute(text.as_ref()).map(|path| json!(path));
        self.into().value_name(value_name).value_parser(read)
    }

    /// One of two words, for false and for true, in place of a switch.
    fn either(self, [no, yes]: [&'static str; 2]) -> Arg {
        let words = PossibleValuesParser::new([yes, no]).map(move |word| json!(word == yes));
        self.into().action(ArgAction::Set).value_parser(words)
    }

    /// A whole number from 1 to 5.
    fn one_to_five(self) -> Arg {
        let number = RangedI64ValueParser::<u8>::new().range(1..=5);
        self.into().value_parser(number.map(|number: u8| json!(number)))
    }

    /// Repeated for each item, or each entry of a map, which `read` makes.
    fn repeated(self, value_name: &'static str, read: fn(&str) -> Result<Value, String>) -> Arg {
        self.into().value_name(value_name).action(ArgAction::Append).value_parser(read)
    }
}

impl Spellings for Arg {}

pub const TRUTH: [&str; 2] = ["false", "true"];

/// A command's input, as the arguments of a derived subcommand.
pub struct Flags<C: Command>(pub Box<C::Input>);

impl<C: Command> Flags<C> {
    pub async fn send(&self, client: &Client) -> Result<C::Reply> {
        client.call::<C>(&self.0).await
    }

    /// Whether no field was given, where the command then only shows how things stand.
    pub fn is_empty(&self) -> bool {
        json!(self.0).as_object().is_some_and(|fields| fields.values().all(Value::is_null))
    }
}

impl<C: Command> fmt::Debug for Flags<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(C::NAME)
    }
}

impl<C: Spelt> Args for Flags<C> {
    fn augment_args(command: clap::Command) -> clap::Command {
        let schema = Declaration::find(C::NAME).map(|it| schema::compact(it.schema()));
        let schema = Value::from(schema.unwrap_or_default());
        command.args(C::fields().iter().map(|field| field.argument(&schema)))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<C: Spelt> FromArgMatches for Flags<C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |field: Field| Some((field.key(), field.value(matches)?));
        let input: Map<_, _> = C::fields().into_iter().filter_map(given).collect();
        let input = read_input(input.into());
        input.map(Self).map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

pub struct Field {
    name: &'static str,
    is_positional: bool,
    /// Asked of the field's type, since the schema leaves out what agents are not offered.
    check: fn(&Value) -> serde_json::Result<()>,
    adjust: fn(Arg) -> Arg,
}

impl Field {
    pub fn new<Input, T: DeserializeOwned>(
        name: &'static str,
        _of: fn(&Input) -> &T,
        is_positional: bool,
        adjust: fn(Arg) -> Arg,
    ) -> Self {
        Self { name, is_positional, check: |value| T::deserialize(value).map(drop), adjust }
    }

    /// Its name in JSON.
    fn key(&self) -> String {
        let capital = |word: &str| {
            let (first, rest) = word.split_at(1);
            first.to_uppercase() + rest
        };
        let mut words = self.name.split('_');
        words.next().map(str::to_owned).into_iter().chain(words.map(capital)).collect()
    }

    fn takes(&self, sample: Value) -> bool {
        (self.check)(&sample).is_ok()
    }

    fn is_list(&self) -> bool {
        self.takes(json!([])) || self.takes(json!(["item"]))
    }

    fn argument(&self, input: &Value) -> Arg {
        let (key, id_of) = (self.key(), self.name.strip_suffix("_id"));
        let schema = &input["properties"][&key];
        let (is_list, is_number) = (self.is_list(), self.takes(json!(1)) || self.takes(json!([1])));
        let described = schema["description"].as_str().map(|it| it.trim_end_matches('.'));
        let usual = (self.name == "agent").then(|| "The agent's slug or name".to_owned());
        let usual = usual.or(id_of.map(|what| format!("The {what}'s id")));
        let help = usual.or(described.map(str::to_owned));

        let mut argument = Arg::new(self.name).help(help.unwrap_or_default());
        if !self.is_positional {
            argument = argument.long(id_of.unwrap_or(self.name).replace('_', "-"));
        }
        let adjusted = (self.adjust)(Arg::new("").action(ArgAction::SetTrue));
        if self.takes(json!(true)) && !adjusted.get_action().takes_values() {
            return (self.adjust)(argument.action(ArgAction::SetTrue));
        }
        let value_name = match id_of {
            Some(_) => "ID".to_owned(),
            None if is_number => "N".to_owned(),
            None => self.name.to_uppercase(),
        };
        let argument = argument
            .value_name(value_name)
            .required(schema::texts(&input["required"]).contains(&key))
            .action(if is_list { ArgAction::Append } else { ArgAction::Set });
        let (check, has_commas) = (self.check, adjusted.get_value_delimiter().is_some());
        let read = move |text: &str| -> Result<Value, String> {
            let value = match text {
                _ if is_number => text.parse::<u64>().map_err(|it| it.to_string())?.into(),
                _ if has_commas && text.trim().is_empty() => return Ok(Value::Null),
                _ => Value::from(text),
            };
            let whole = if is_list { json!([value]) } else { value.clone() };
            check(&whole).map(|()| value).map_err(|cause| cause.to_string())
        };
        let argument = (self.adjust)(match schema::texts(&schema["enum"]) {
            words if words.is_empty() => argument.value_parser(read),
            words => argument.value_parser(PossibleValuesParser::new(words).map(Value::from)),
        });
        let is_required = argument.is_required_set() && argument.get_default_values().is_empty();
        argument.required(is_required)
    }

    fn value(&self, matches: &ArgMatches) -> Option<Value> {
        let argument = (self.adjust)(Arg::new(self.name));
        let id = argument.get_id().as_str();
        let Ok(given) = matches.try_get_many::<Value>(id) else {
            return Some(matches.get_flag(id).into());
        };
        let mut given = given?.filter(|it| !it.is_null()).cloned();
        if self.is_list() {
            Some(given.collect())
        } else if self.takes(json!({})) {
            Some(given.filter_map(|entry| entry.as_object().cloned()).flatten().collect())
        } else {
            given.next()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::line::Line;

    fn read(line: &str) -> Result<Line, clap::Error> {
        let words = shell_words::split(&format!("agents-city {line}")).unwrap();
        Line::read(&words.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    fn input<C: Spelt>(words: &str) -> Value {
        let command = Flags::<C>::augment_args(clap::Command::new("").no_binary_name(true));
        let matches = command.try_get_matches_from(shell_words::split(words).unwrap()).unwrap();
        json!(Flags::<C>::from_arg_matches(&matches).unwrap().0)
    }

    #[test]
    fn each_sort_of_field_arrives_as_its_type() {
        use city_protocol::commands::{TaskCheck, TaskEdit, TaskOpen};

        let open =
            input::<TaskOpen>("--title '-5% errors' --done a,b --done 7 --tags Rust,,7 --hold");
        assert_eq!((&open["title"], &open["hold"]), (&json!("-5% errors"), &json!(true)));
        assert_eq!((&open["done"], &open["tags"]), (&json!(["a,b", "7"]), &json!(["7", "rust"])));
        let check = input::<TaskCheck>("--met 1,3 --evidence Seen --quality 4");
        assert_eq!((&check["met"], &check["quality"]), (&json!([1, 3]), &json!(4)));
        assert_eq!(input::<TaskEdit>("menu --depends-on")["dependsOn"], json!([]));
        assert_eq!(input::<TaskEdit>("menu")["dependsOn"], Value::Null);
    }

    #[test]
    fn a_wrong_argument_is_named_as_it_is_spelt() {
        for (line, named) in [
            ("task open", "--title <TEXT>"),
            ("task open --title ' '", "'--title <TEXT>': it must not be empty"),
            ("task open --title A --stakes vast", "possible values: "),
            ("task open --title A --hold --agent ana", "cannot be used with"),
            ("task settle menu --quality 99999999999", "'--quality <1..5>'"),
            ("lesson file Look --impact 9", "'--impact <N>'"),
            ("motion raise Why --max-speeches many", "'--max-speeches <N>'"),
            ("motion show 'no id'", "'<ID>': `no id` is not"),
        ] {
            let error = read(line).unwrap_err().to_string();
            assert!(error.contains(named), "{line}: {error}");
        }
    }
}
