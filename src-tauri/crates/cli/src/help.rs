//! The commands of `agents-city --help`, under headings.

use std::fmt::Write;

use clap::{Command, builder::StyledStr};

const GROUPS: &[(&str, &str)] = &[
    ("Every day", "hall status inbox ask conversation memory permissions files search demo"),
    ("Cities", "cities knowledge shortcut icon"),
    ("Agents", "seat agents skills documents citations changes terminal"),
    ("Deciding", "committee motion constitution amendment reflect"),
    (
        "Tasks",
        "task review routine register handoff note worktree repository reserve release reservations",
    ),
    ("Choosing agents, and learning", "route routing card lesson guardrail bench"),
    ("The ledger", "ledger chronicle report reconcile migrate"),
    ("Between cities", "road bus relay"),
    ("Spending", "usage budget pause resume chains"),
    ("Backups", "export import adoption backups restore reset"),
    ("This computer", "runtimes providers install models cage settings completions manual"),
    ("When something is wrong", "doctor verify logs core serve"),
    ("For external agents", "mcp mailbox"),
];

/// Gives the root command a help that lists its commands by group.
pub fn grouped(root: Command) -> Command {
    let mut template = StyledStr::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    let style = root.get_styles().get_header();
    for (heading, names) in GROUPS {
        let commands = names.split_whitespace().filter_map(|name| root.find_subcommand(name));
        let mut group = Command::new("")
            .subcommands(commands.cloned().zip(0..).map(|(it, place)| it.display_order(place)))
            .disable_help_subcommand(true)
            .max_term_width(100)
            .help_template("{subcommands}");
        writeln!(template, "{style}{heading}:{style:#}\n{}", group.render_help().ansi()).ok();
    }
    template.push_str("{all-args}");
    root.mut_subcommands(|command| command.hide(true))
        .override_usage("agents-city [OPTIONS] [COMMAND]")
        .help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::line::Line;

    #[test]
    fn every_command_is_in_one_group() {
        let root = Line::command();
        let shown = root.get_subcommands().filter(|command| !command.is_hide_set());
        let mut shown: Vec<_> = shown.map(Command::get_name).collect();
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|it| it.1.split_whitespace()).collect();
        shown.sort();
        grouped.sort();
        assert_eq!(grouped, shown);
    }

    #[test]
    fn the_help_has_the_headings_and_a_commands_own_has_none() {
        let help = |line: &str| {
            let words: Vec<_> = line.split(' ').map(Into::into).collect();
            Line::read(&words).unwrap_err().to_string()
        };
        for line in ["agents-city --help", "agents-city -h", "agents-city help"] {
            let help = help(line);
            assert!(help.contains("\n\nEvery day:\n  hall "), "{help}");
            assert!(help.contains("--city") && !help.contains("Commands:"), "{help}");
        }
        for line in ["agents-city core --help", "agents-city help core"] {
            assert!(help(line).contains("Commands:\n  status"), "{}", help(line));
        }
    }
}
