//! A city's icon.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use base64::prelude::*;
use city_protocol::{
    Code, Error, Result,
    commands::{IconGet, IconSet},
    shortcut::{GetIcon, SetIcon},
};
use clap::Args;
use serde_json::json;

use crate::{context::Context, paths, report::Report};

#[derive(Debug, Args)]
pub struct Icon {
    /// The selected city unless given
    #[arg(value_name = "CITY")]
    which: Option<String>,
    /// Use this PNG, JPEG, WebP or ICO file, of at most 20 MB and 8192 pixels a side
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Go back to the emblem that was drawn for the city
    #[arg(long, conflicts_with = "picture")]
    emblem: bool,
    /// Save the icon as a new PNG file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The side of the saved icon, 256 unless given
    #[arg(long, value_name = "PIXELS", requires = "save")]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=1024))]
    size: Option<u32>,
}

impl Icon {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let mut client = context.client().await?;
        if let Some(which) = &self.which {
            client = client.in_city(paths::city(which)?);
        }
        if self.emblem || self.picture.is_some() {
            let picture = self.picture.as_deref().map(paths::absolute).transpose()?;
            client.call::<IconSet>(&SetIcon { picture }).await?;
        }
        let icon = client.call::<IconGet>(&GetIcon { size: self.size }).await?;
        let mut text = match icon.picture {
            true => "The city's icon is a picture that you chose.".to_owned(),
            false => "The city's icon is the emblem that was drawn for it.".to_owned(),
        };
        let path = self.save.as_deref().map(paths::absolute).transpose()?;
        if let Some(path) = &path {
            save(path, &BASE64_STANDARD.decode(icon.png).map_err(Error::internal)?)?;
            text += &format!("\nSaved it as {}", path.display());
        }
        Report::new(&json!({ "picture": icon.picture, "path": path }), text)
    }
}

fn save(path: &Path, png: &[u8]) -> Result<()> {
    if path.exists() {
        let message = format!("{} is already there.", path.display());
        return Err(Error::new(Code::Conflict, message, "Choose another name."));
    }
    let written = File::create_new(path).and_then(|mut file| file.write_all(png));
    written.map_err(|cause| Error::io("write", path, cause))
}
