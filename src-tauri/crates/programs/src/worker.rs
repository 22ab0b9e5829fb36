//! `agents-city-worker`: the child in which the core reads documents and runs models, so that a bad
//! file costs only itself.

use std::{
    io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use city_documents::{Document, Format, Place, Unread, Vector, Work};
use city_meanings::Embedder;

#[derive(Default)]
struct Readers {
    embedder: Option<(PathBuf, Embedder)>,
}

impl Work for Readers {
    fn parse(&mut self, format: Format, file: &[u8]) -> Result<Document, Unread> {
        city_formats::extract(format, file)
    }

    fn recognise(&mut self, _: &Path, _: &[u8], _: &Place) -> Result<Document, Unread> {
        Err(Unread::Unavailable)
    }

    fn picture(&mut self, _: &[u8], _: &Place) -> Result<Vec<u8>, Unread> {
        Err(Unread::Unavailable)
    }

    fn embed(&mut self, models: &Path, texts: &[String]) -> Result<Vec<Vector>, Unread> {
        let embedder = loaded(&mut self.embedder, models, Embedder::load)?;
        texts.iter().map(|text| embedder.embed(text).or(Err(Unread::Unavailable))).collect()
    }
}

/// Keeps a model for as long as it is asked for from the same folder.
fn loaded<'k, M, E>(
    kept: &'k mut Option<(PathBuf, M)>,
    models: &Path,
    load: fn(&Path) -> Result<M, E>,
) -> Result<&'k M, Unread> {
    let model = match kept.take().filter(|(folder, _)| folder == models) {
        Some(model) => model,
        None => (models.to_owned(), load(models).or(Err(Unread::Unavailable))?),
    };
    Ok(&kept.insert(model).1)
}

fn main() -> ExitCode {
    match city_documents::serve::<Readers>() {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => {
            eprintln!(
                "City Hall starts this program by itself. See `agents-city documents --help`."
            );
            ExitCode::from(2)
        }
        Err(cause) => {
            eprintln!("A request could not be read: {cause}.");
            ExitCode::FAILURE
        }
    }
}
