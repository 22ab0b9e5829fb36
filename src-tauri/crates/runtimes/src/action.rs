//! A tool call, in terms that are the same for every runtime.

use std::path::{Path, PathBuf};

use city_protocol::agent::ToolKind;
use serde_json::Value;
use url::Url;

const TITLE_CHARS: usize = 200;
const DETAIL_CHARS: usize = 16_000;
/// The subject of every search of the web.
pub const WEB_SEARCH: &str = "web search";

#[derive(Debug, Clone, PartialEq)]
pub struct Action {
    pub kind: ToolKind,
    /// One line for the owner.
    pub title: String,
    /// What the owner needs in order to allow it: the whole command, or the change.
    pub detail: String,
    /// The files and folders that it touches, as the model spelt them. Empty when unknown.
    pub paths: Vec<PathBuf>,
    /// The whole command, the web host or the tool's name, if one answer can cover all like it.
    pub subject: Option<String>,
}

impl Action {
    pub fn new(kind: ToolKind, title: &str, detail: &str, paths: Vec<PathBuf>) -> Self {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        Self {
            kind,
            title: shorten(&title, TITLE_CHARS),
            detail: shorten(detail, DETAIL_CHARS),
            paths,
            subject: None,
        }
    }

    /// It takes no arguments, because they may hold a sealed position.
    pub fn city(tool: &str) -> Self {
        let title = match tool {
            "documents_list" => "List the files",
            "documents_read" => "Read a document",
            "documents_search" => "Search the documents",
            "documents_query" => "Work figures out from a sheet",
            "documents_save" => "Save a document",
            "documents_edit" => "Edit a document",
            "documents_tidy" => "Tidy files and folders",
            name => name,
        };
        Self::new(ToolKind::City, title, "", Vec::new())
    }

    pub fn read(paths: Vec<PathBuf>) -> Self {
        Self::new(ToolKind::Read, &format!("Read {}", names(&paths)), &list(&paths), paths)
    }

    pub fn search(pattern: &str, paths: Vec<PathBuf>) -> Self {
        Self::new(ToolKind::Search, &format!("Search for “{pattern}”"), &list(&paths), paths)
    }

    pub fn edit(paths: Vec<PathBuf>, change: &str) -> Self {
        let detail = format!("{}\n\n{change}", list(&paths));
        Self::new(ToolKind::Edit, &format!("Change {}", names(&paths)), detail.trim_end(), paths)
    }

    pub fn run(command: &str) -> Self {
        let run = Self::new(ToolKind::Run, &format!("Run {command}"), command, Vec::new());
        // The owner has not seen all of a command that is cut short.
        Self { subject: (run.detail == command).then(|| command.to_owned()), ..run }
    }

    /// A command, in another folder than the workspace if one is given.
    pub fn run_in(folder: Option<&str>, command: &str) -> Self {
        match folder {
            Some(folder) => Self::run(&format!("cd {}\n{command}", shell_words::quote(folder))),
            None => Self::run(command),
        }
    }

    /// The same read or search, in other places.
    pub fn at(self, paths: Vec<PathBuf>) -> Self {
        Self { detail: shorten(&list(&paths), DETAIL_CHARS), paths, ..self }
    }

    pub fn fetch(url: &str) -> Self {
        let subject = Url::parse(url).ok().and_then(|url| url.host_str().map(str::to_owned));
        Self { subject, ..Self::new(ToolKind::Fetch, &format!("Open {url}"), url, Vec::new()) }
    }

    pub fn web_search(query: &str) -> Self {
        let title = format!("Search the web for “{query}”");
        let subject = Some(WEB_SEARCH.to_owned());
        Self { subject, ..Self::new(ToolKind::Fetch, &title, query, Vec::new()) }
    }

    /// Opening a skill, which is reading the folder that the workspace links to.
    pub fn skill(name: &str) -> Self {
        let folder = Path::new(".agents/skills").join(name);
        Self::new(ToolKind::Read, &format!("Use the skill {name}"), name, vec![folder])
    }

    /// Any other tool, such as one of the owner's MCP servers.
    pub fn other(tool: &str, input: &Value) -> Self {
        let other = Self::new(ToolKind::Other, &format!("Use {tool}"), &fields(input), Vec::new());
        Self { subject: Some(tool.to_owned()), ..other }
    }
}

/// A change as the owner sees it: the lines that go, then the lines that come.
pub fn replacement(old: &str, new: &str) -> String {
    let gone = old.lines().map(|line| format!("- {line}\n"));
    gone.chain(new.lines().map(|line| format!("+ {line}\n"))).collect()
}

/// Says how much is cut, so that nobody allows a command believing that they have read all of it.
pub fn shorten(text: &str, limit: usize) -> String {
    let kept: String = text.chars().take(limit).collect();
    match text.chars().count().saturating_sub(limit) {
        0 => kept,
        more => format!("{kept}… ({more} more characters)"),
    }
}

/// A tool's arguments, one to a line.
pub fn fields(input: &Value) -> String {
    let lines = input.as_object().into_iter().flatten().map(|(name, value)| match value {
        Value::String(text) => format!("{name}: {text}"),
        value => format!("{name}: {value}"),
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn names(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()));
    names.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(", ")
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(shorten("市役所の記録", 3), "市役所… (3 more characters)");
        assert_eq!(shorten("市役所", 3), "市役所");
    }

    #[test]
    fn a_title_is_one_line_and_the_detail_is_whole() {
        let action = Action::run("ls\nrm notes");
        assert_eq!((&*action.title, &*action.detail), ("Run ls rm notes", "ls\nrm notes"));
    }
}
