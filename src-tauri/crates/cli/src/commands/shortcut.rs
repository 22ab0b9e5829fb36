//! A city's shortcuts on the desktop.

use std::path::PathBuf;

use city_protocol::{
    Result,
    commands::{ShortcutsMake, ShortcutsRemove},
    shortcut::WhichShortcut,
};
use clap::Args;
use serde_json::json;

use crate::{context::Context, paths, report::Report};

#[derive(Debug, Args)]
pub struct Shortcut {
    /// The selected city unless given
    #[arg(value_name = "CITY")]
    which: Option<String>,
    /// The shortcut that opens on the map, rather than at the chair's conversation
    #[arg(long)]
    hall: bool,
    /// Remove it, wherever it was put, or only from the folder of --to
    #[arg(long)]
    remove: bool,
    /// Use this folder in place of the desktop and the applications menu
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
}

impl Shortcut {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let mut client = context.client().await?;
        if let Some(which) = &self.which {
            client = client.in_city(paths::city(which)?);
        }
        let to = self.to.as_deref().map(paths::absolute).transpose()?;
        let which = WhichShortcut { hall: Some(self.hall), to };
        let (done, shortcuts) = match self.remove {
            true => ("Removed", client.call::<ShortcutsRemove>(&which).await?),
            false => ("Made", client.call::<ShortcutsMake>(&which).await?),
        };
        let lines = shortcuts.iter().map(|shortcut| {
            let what = if shortcut.menu { "the menu entry" } else { "the shortcut" };
            format!("{done} {what} {}\n", shortcut.path.display())
        });
        let text = match shortcuts.is_empty() {
            true => "There was no such shortcut to remove.".to_owned(),
            false => lines.collect(),
        };
        let path = shortcuts.first().map(|shortcut| &shortcut.path);
        Report::new(&json!({ "path": path, "shortcuts": shortcuts }), text)
    }
}
