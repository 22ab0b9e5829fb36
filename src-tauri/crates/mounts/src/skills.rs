//! The skills that already lie in an agent's mounts.

use std::path::Path;

use city_protocol::{
    agent::{Agent, Mount},
    skill::Skill,
};
use city_rules::skill::{self, Manifest};

use crate::confined;

const FOLDERS: [&str; 7] = [
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".gemini/skills",
    ".kimi-code/skills",
    ".opencode/skills",
    "skills",
];
const MAX_ENTRIES: usize = 500;
/// Only the front matter of a skill is needed.
const MAX_BYTES_READ: u64 = 64 << 10;

/// The skills in the folders where runtimes look for them, by mount and then by name. No link is
/// followed.
pub fn skills_in(agent: &Agent) -> Vec<Skill> {
    agent.mounts.iter().flat_map(|mount| in_mount(agent, mount)).collect()
}

fn in_mount(agent: &Agent, mount: &Mount) -> Vec<Skill> {
    let candidates = FOLDERS.iter().map(Path::new).flat_map(|folder| {
        let names = confined::names(&mount.target, folder, MAX_ENTRIES).unwrap_or_default();
        names.into_iter().map(|name| folder.join(name))
    });
    let found = candidates.filter_map(|folder| {
        let bytes =
            confined::read_start(&mount.target, &folder.join(skill::FILE), MAX_BYTES_READ).ok()?;
        let manifest = Manifest::read(&city_files::text::decode_lossily(&bytes));
        Some(Skill {
            agent: agent.slug.clone(),
            name: folder.file_name()?.to_str()?.to_owned(),
            description: manifest.description().unwrap_or_default(),
            path: mount.target.join(&folder),
            mount: Some(mount.name.clone()),
        })
    });
    let mut skills: Vec<_> = found.collect();
    skills.sort_by(|one, other| one.name.cmp(&other.name));
    skills.dedup_by(|one, other| one.name == other.name);
    skills
}
