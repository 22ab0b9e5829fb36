//! The MCP servers and the skills that an agent is given.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result, permission::Grant};

use crate::{Launch, ToolServer};

/// An MCP server on standard input and output. Its `env` may hold a secret.
pub struct Server {
    pub name: String,
    pub command: PathBuf,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
}

impl Server {
    pub fn is_city(&self) -> bool {
        self.name == ToolServer::NAME
    }
}

/// The city's server, then the owner's.
pub fn servers(launch: &Launch, tools: &ToolServer) -> Result<Vec<Server>> {
    let mut servers = vec![Server {
        name: ToolServer::NAME.to_owned(),
        command: tools.command.clone(),
        args: tools.args.clone(),
        env: tools.env.iter().cloned().collect(),
    }];
    for grant in &launch.grants {
        let Grant::Server { name, command } = grant else { continue };
        let refuse = |why: &str| {
            let message = format!("The MCP server `{name}` {why}.");
            Error::new(Code::InvalidInput, message, "Correct it in the agent's settings.")
        };
        // Runtimes join a server's name to its tools' names, so these would pass for the city's.
        if name.as_str().split(['-', '_']).next() == Some(ToolServer::NAME) {
            return Err(refuse("has a name that is kept for the city's own tools"));
        }
        let mut words = city_files::command::split(command).unwrap_or_default().into_iter();
        let program = words
            .next()
            .ok_or_else(|| refuse("names no program, or has a quote that is never closed"))?;
        // Some runtimes pass a server next to nothing of their own environment.
        let values = launch.values.iter().map(|(name, it)| (name.clone(), it.expose().to_owned()));
        servers.push(Server {
            name: name.to_string(),
            command: program.into(),
            args: words.collect(),
            env: values.chain(launch.inside.variables()).collect(),
        });
    }
    Ok(servers)
}

pub fn skill_names(launch: &Launch) -> Vec<String> {
    launch.skills.iter().flat_map(|folder| names_of_skill(folder)).collect()
}

/// Runtimes know a skill by its folder's name or by the name in its front matter, so both count.
pub fn names_of_skill(folder: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(folder.join("SKILL.md")).unwrap_or_default();
    let mut front = text.lines().skip(1).take_while(|line| line.trim() != "---");
    let declared = front.find_map(|line| line.strip_prefix("name:"));
    let declared = declared.map(|name| name.trim().trim_matches(['"', '\'']).to_owned());
    let own = folder.file_name().map(|name| name.to_string_lossy().into_owned());
    let mut names: Vec<_> = own.into_iter().chain(declared).collect();
    names.dedup();
    names
}
