//! `agents-city-worker`: the child in which the core reads documents and runs models, so that a bad
//! file costs only itself.

mod showing;

use std::{
    io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use city_documents::{
    Content, Customs, Datum, Document, Editing, Format, Found, Grid, Paper, Place, Query, Refusal,
    Unanswered, Unread, Vector, Work, Written,
    shown::{Showing, Shown},
};
use city_meanings::Embedder;
use city_pages::Recogniser;

#[derive(Default)]
struct Readers {
    embedder: Option<(PathBuf, Embedder)>,
    recogniser: Option<(PathBuf, Recogniser)>,
}

impl Work for Readers {
    fn parse(&mut self, format: Format, file: &[u8]) -> Result<Document, Unread> {
        city_formats::extract(format, file)
    }

    fn tabulate(
        &mut self,
        format: Format,
        file: &[u8],
        customs: Customs,
        store: &Path,
    ) -> Result<Result<(), Unanswered>, Unread> {
        let mut grids = city_formats::grids(format, file)?;
        let lacks_results =
            |grid: &Grid| grid.rows.values().any(|row| row.contains(&Datum::Uncalculated));
        // If they cannot be worked out, the query names them.
        if grids.iter().any(lacks_results)
            && let Ok(calculated) = city_workbooks::calculate(file)
        {
            drop(grids);
            grids = city_formats::grids(format, &calculated.bytes)?;
        }
        Ok(city_tables::tabulate(grids, customs, store))
    }

    fn calculate(&mut self, file: &[u8]) -> Result<Written, Refusal> {
        city_workbooks::calculate(file)
    }

    fn query(&mut self, query: &Query) -> Result<Found, Unanswered> {
        city_tables::answer(query)
    }

    fn recognise(&mut self, models: &Path, file: &[u8], place: &Place) -> Result<Document, Unread> {
        let recogniser = loaded(&mut self.recogniser, models, Recogniser::load)?;
        let (holder, page) = city_formats::inside(file, place)?;
        let mut document = recogniser.read(&holder, page)?;
        // It was read as a page of the attachment or picture, and is cited from the outer file.
        if *place != Place::Page(page) {
            document.passages.iter_mut().for_each(|passage| passage.place = place.clone());
            for gap in &mut document.gaps {
                *gap = gap.replacen(&format!("Page {page}"), &format!("“{place}”"), 1);
            }
        }
        Ok(document)
    }

    fn picture(&mut self, file: &[u8], place: &Place) -> Result<Vec<u8>, Unread> {
        let (holder, page) = city_formats::inside(file, place).map_err(|why| match why {
            Unread::UnknownFormat => Unread::NoPicture,
            why => why,
        })?;
        match Content::of(Format::Pdf, &holder) {
            Content::Pdf | Content::Picture => city_pages::picture(&holder, page),
            _ => Err(Unread::NoPicture),
        }
    }

    fn show(&mut self, file: &[u8], what: &Showing) -> Result<Shown, Unread> {
        showing::show(file, what, &mut self.recogniser)
    }

    fn embed(&mut self, models: &Path, texts: &[String]) -> Result<Vec<Vector>, Unread> {
        let embedder = loaded(&mut self.embedder, models, Embedder::load)?;
        texts.iter().map(|text| embedder.embed(text).or(Err(Unread::WrongModel))).collect()
    }

    fn edit(&mut self, file: &[u8], editing: &Editing) -> Result<Written, Refusal> {
        city_office::edit(file, editing)
    }

    fn compose(
        &mut self,
        format: Format,
        paper: Paper,
        markdown: &str,
    ) -> Result<Written, Refusal> {
        city_office::compose(format, paper, markdown)
    }

    fn losses(&mut self, file: &[u8]) -> Result<Vec<String>, Unread> {
        city_office::losses(file)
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
        None => (models.to_owned(), load(models).or(Err(Unread::WrongModel))?),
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
