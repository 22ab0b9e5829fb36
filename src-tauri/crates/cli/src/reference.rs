//! Writes `docs/reference/cli.md` from the commands, and fails when it has drifted.

use std::{env, fs, path::Path};

use clap::{Arg, Command, CommandFactory};

use crate::{layout::joined, line::Line};

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/reference/cli.md");
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, page()).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap();
    assert!(stored == page(), "docs/reference/cli.md has drifted: run `./dev generate`");
}

fn page() -> String {
    let mut root = Line::command().disable_help_subcommand(true);
    root.build();
    let mut page = include_str!("reference.md").to_owned();
    page += &arguments(root.get_arguments().filter(|argument| argument.is_global_set()));
    for command in root.get_subcommands().filter(|command| !command.is_hide_set()) {
        page += &section(command, "##", "");
    }
    page
}

fn section(command: &Command, level: &str, parent: &str) -> String {
    let name = format!("{parent}{}", command.get_name());
    let positionals: String = command.get_positionals().map(|it| format!(" {it}")).collect();
    let about = command.get_about().unwrap();
    let mut text = format!("\n{level} `{name}{positionals}`\n\n{about}.");
    if command.get_all_aliases().next().is_some() {
        let aliases = joined(command.get_all_aliases().map(|alias| format!("`{alias}`")));
        text += &format!(" Also spelt {aliases}.");
    }
    text.push('\n');
    let own = |argument: &&Arg| !argument.is_global_set() && argument.get_id() != "help";
    if command.get_arguments().any(|argument| own(&argument)) {
        text += &format!("\n{}", arguments(command.get_arguments().filter(own)));
    }
    for child in command.get_subcommands() {
        text += &section(child, "###", &format!("{name} "));
    }
    text
}

fn arguments<'a>(arguments: impl Iterator<Item = &'a Arg>) -> String {
    let cell = |text: String| text.replace('|', "\\|");
    let row = |it: &Arg| format!("| `{}` | {} |\n", cell(it.to_string()), cell(meaning(it)));
    format!("| Argument | Meaning |\n|---|---|\n{}", arguments.map(row).collect::<String>())
}

fn meaning(argument: &Arg) -> String {
    let mut sentences = Vec::new();
    if argument.is_required_set() && !argument.is_positional() {
        sentences.push("Required".to_owned());
    }
    sentences.extend(argument.get_help().map(|help| help.to_string()));
    if argument.get_action().takes_values() {
        let words = argument.get_possible_values();
        if !words.is_empty() {
            let words = joined(words.iter().map(|word| format!("`{}`", word.get_name())));
            sentences.push(format!("One of {words}"));
        }
        let defaults = argument.get_default_values().iter();
        sentences.extend(defaults.map(|it| format!("The default is `{}`", it.display())));
    }
    let shorts = argument.get_short().map(|short| format!("-{short}"));
    let longs = argument.get_visible_aliases().into_iter().flatten().map(|it| format!("--{it}"));
    sentences.extend(longs.chain(shorts).map(|flag| format!("Also spelt `{flag}`")));
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
        .iter()
        .map(|it| format!("{}.", it.trim_end_matches('.')))
        .collect::<Vec<_>>()
        .join(" ")
}
