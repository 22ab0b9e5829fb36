//! The notes at a repository's root that tell each coding tool about its ledger.

use city_protocol::{
    Result,
    ledger::{CodingTool, FileChange, FilePlan},
};

use crate::{
    document::{has_block, with_block},
    folder::Folder,
};

const POINTER: &str = include_str!("../../../../templates/ledger/pointer.md");
const SKILL: &str = include_str!("../../../../templates/ledger/skill.md");
const SKILL_FILE: &str = ".agents/skills/polis-protocol/SKILL.md";

fn file_of(tool: CodingTool) -> &'static str {
    match tool {
        CodingTool::Claude => "CLAUDE.md",
        CodingTool::Codex => "AGENTS.md",
        CodingTool::Gemini => "GEMINI.md",
        CodingTool::Aider => "AIDER.md",
    }
}

pub struct Pointers<'a> {
    pub tools: &'a [CodingTool],
    pub skill: bool,
    /// Whether a block that is there already is written afresh.
    pub repair: bool,
    pub dry_run: bool,
}

impl Pointers<'_> {
    /// Adds a marked block to each file, and changes no other byte of it.
    pub fn add(&self, repository: &Folder) -> Result<Vec<FilePlan>> {
        let files = self.tools.iter().map(|tool| (file_of(*tool), ""));
        let files = files.chain(self.skill.then_some((SKILL_FILE, SKILL)));
        files.map(|(name, head)| self.add_to(repository, name, head)).collect()
    }

    fn add_to(&self, repository: &Folder, name: &str, head: &str) -> Result<FilePlan> {
        let plan = |change, note| Ok(FilePlan { path: name.to_owned(), change, note });
        // One of them is often a link to another, and must stay so.
        let path = repository.followed(name);
        let was = match repository.raw(&path) {
            Ok(was) => was,
            Err(flaw) => return plan(FileChange::Skip, flaw.message),
        };
        if path != name && !path.to_lowercase().ends_with(".md") {
            return plan(FileChange::Skip, "It is a link to another sort of file.".to_owned());
        }
        let text = with_block(was.as_deref().unwrap_or(head), POINTER);
        if was.as_ref().is_some_and(|was| *was == text || has_block(was) && !self.repair) {
            return plan(FileChange::Keep, String::new());
        }
        if !self.dry_run {
            repository.write(&path, &text)?;
        }
        plan(if was.is_some() { FileChange::Change } else { FileChange::Create }, String::new())
    }
}
