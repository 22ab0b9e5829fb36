//! A tool call, as each runtime's model would spell it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Dialect, Request};

#[derive(Debug, Clone)]
pub enum Call {
    City {
        tool: String,
        input: Value,
    },
    /// A tool of another MCP server.
    Server {
        server: String,
        tool: String,
        input: Value,
    },
    Read {
        path: PathBuf,
    },
    Grep {
        pattern: String,
        path: PathBuf,
    },
    Glob {
        pattern: String,
        path: PathBuf,
    },
    Write {
        path: PathBuf,
        text: String,
    },
    Shell {
        command: String,
    },
    Skill {
        name: String,
    },
    /// The runtime's own tool for a web page.
    Fetch {
        url: String,
    },
}

impl Call {
    /// Why a model that follows the schema of one of the city's tools could not send it.
    pub(super) fn forbidden(&self) -> Option<String> {
        let Self::City { tool, input } = self else { return None };
        let command = city_protocol::commands::ALL.iter().find(|it| it.tool == Some(tool))?;
        city_scripted::forbidden(&command.schema().into(), input)
    }

    /// The tool's name and input in the runtime that sent this request.
    pub(super) fn spelt(self, request: &Request) -> (String, Value) {
        use Dialect::{Anthropic, Chat, Gemini, Kimi, Responses};
        let dialect = request.dialect;
        let shell_only =
            dialect == Responses || dialect == Kimi && !request.tools.iter().any(|it| it == "Read");
        let (file, folder) = match dialect {
            Chat => ("filePath", "path"),
            Kimi => ("path", "path"),
            Gemini => ("file_path", "dir_path"),
            Anthropic | Responses => ("file_path", "path"),
        };
        let ([usual, gemini], input) = match if shell_only { self.in_shell(dialect) } else { self }
        {
            Self::City { tool, input } => return (dialect.prefix("city") + &tool, input),
            Self::Server { server, tool, input } => {
                return (dialect.prefix(&server) + &tool, input);
            }
            Self::Write { path, text } if dialect == Responses => {
                return ("apply_patch".to_owned(), patch(&path, &text).into());
            }
            Self::Shell { command } if dialect == Responses => {
                return ("exec_command".to_owned(), json!({ "cmd": command }));
            }
            Self::Read { path } => (["Read", "read_file"], json!({ file: path })),
            Self::Grep { pattern, path } => {
                let mut input = json!({ "pattern": pattern, folder: path });
                if matches!(dialect, Anthropic | Kimi) {
                    input["output_mode"] = "content".into();
                }
                (["Grep", "grep_search"], input)
            }
            Self::Glob { pattern, path } => {
                (["Glob", "glob"], json!({ "pattern": pattern, folder: path }))
            }
            Self::Write { path, text } => {
                (["Write", "write_file"], json!({ file: path, "content": text }))
            }
            Self::Shell { command } => {
                let input = json!({ "command": command, "description": "A command" });
                (["Bash", "run_shell_command"], input)
            }
            Self::Fetch { url } => {
                let input = match dialect {
                    Gemini => json!({ "prompt": format!("Sum up {url}") }),
                    Chat => json!({ "url": url, "format": "text" }),
                    _ => json!({ "url": url, "prompt": "Sum it up" }),
                };
                (["WebFetch", "web_fetch"], input)
            }
            Self::Skill { name } => {
                let key = if matches!(dialect, Anthropic | Kimi) { "skill" } else { "name" };
                (["Skill", "activate_skill"], json!({ key: name }))
            }
        };
        let name = match dialect {
            Gemini => gemini.to_owned(),
            Chat => usual.to_lowercase(),
            _ => usual.to_owned(),
        };
        (name, input)
    }

    /// The same, for a runtime that has no tools for reading.
    fn in_shell(self, dialect: Dialect) -> Self {
        let words = match &self {
            Self::Read { path } => vec!["cat", path.to_str().unwrap()],
            Self::Grep { pattern, path } => vec!["rg", "-n", pattern, path.to_str().unwrap()],
            Self::Glob { pattern, path } => {
                vec!["rg", "--files", "-g", pattern, path.to_str().unwrap()]
            }
            Self::Skill { name } if dialect == Dialect::Responses => {
                let path = format!(".agents/skills/{name}/SKILL.md").into();
                return Self::Read { path }.in_shell(dialect);
            }
            _ => return self,
        };
        let quoted = words.iter().map(|word| match word.contains('\'') {
            true => format!("\"{}\"", word.replace('"', "\"'\"'\"")),
            false => shell_words::quote(word).into_owned(),
        });
        Self::Shell { command: quoted.collect::<Vec<_>>().join(" ") }
    }
}

fn patch(path: &Path, text: &str) -> String {
    let lines: String = text.lines().map(|line| format!("+{line}\n")).collect();
    format!("*** Begin Patch\n*** Add File: {}\n{lines}*** End Patch", path.display())
}
