//! What the city remembers.

use city_protocol::{
    Nothing, Result,
    commands::{MemoryAccept, MemoryDelete, MemoryEdit, MemoryKeep, MemoryList, MemoryUndo},
    memory::MemoryItem,
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{indented, local},
    report::Report,
};

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Memory {
    /// List the memories, newest first, with those that wait for you
    #[default]
    List,
    /// Have the city remember a sentence
    #[command(visible_alias = "keep")]
    Add(Flags<MemoryKeep>),
    /// Change a memory's words, or whom it is for
    Edit(Flags<MemoryEdit>),
    /// Keep one that waits for you
    Accept(Flags<MemoryAccept>),
    /// Take one back, so that what it corrected holds again
    Undo(Flags<MemoryUndo>),
    /// Delete one for good, also from the backups
    #[command(visible_alias = "remove")]
    Delete(Flags<MemoryDelete>),
}

const FOR: &str = "The one agent that it is for";

spelt! {
    MemoryKeep(text.help("One sentence")) {
        agent.help(FOR).conflicts_with("everyone"),
        everyone.help("For the whole city, which is the default for you and the chair"),
        replaces.value_name("ID").help("The memory that it corrects"),
    }
    MemoryEdit(memory_id, text) { agent.help(FOR).conflicts_with("everyone"), everyone }
    MemoryAccept(memory_id) {}
    MemoryUndo(memory_id) {}
    MemoryDelete(memory_id) {}
}

impl Memory {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let all = client.call::<MemoryList>(&Nothing {}).await?;
                let text = all.iter().map(described).reduce(|all, next| all + "\n" + &next);
                Report::new(&all, text.unwrap_or_else(|| "The city remembers nothing yet.".into()))
            }
            Self::Add(mut it) => {
                it.0.everyone = it.0.everyone.filter(|everyone| *everyone);
                let kept = it.send(&client).await?;
                Report::new(&kept, format!("{}: {}", kept.id, kept.next))
            }
            Self::Edit(it) => Report::new(&it.send(&client).await?, "Changed."),
            Self::Accept(it) => Report::new(&it.send(&client).await?, "It is remembered."),
            Self::Undo(it) => Report::new(&it.send(&client).await?, "Undone."),
            Self::Delete(it) => Report::new(&it.send(&client).await?, "Deleted."),
        }
    }
}

fn described(memory: &MemoryItem) -> String {
    let MemoryItem { id, by, at, .. } = memory;
    let reach = memory.agent.as_ref().map_or("the whole city", |agent| agent.as_str());
    let place = memory.conversation.iter().map(|it| format!(" in {it}")).collect::<String>();
    let mut text = format!("{id}  (for {reach}; from {by}{place}, {})\n", local(*at));
    text += &indented(&memory.text);
    if memory.waiting {
        text.extend(memory.corrects.iter().map(|old| indented(&format!("In place of: {old}"))));
        text += &indented(&format!("It waits for you: agents-city memory accept {id}"));
    }
    text
}
