//! Reads documents and runs models in child processes, so that a bad file costs only itself and an
//! idle core holds no model.

mod child;
mod frames;
mod lane;
mod sheets;
mod showing;

use std::{
    path::PathBuf,
    sync::{PoisonError, RwLock},
    thread,
    time::Duration,
};

pub use child::{Work, serve};
use frames::Request;
use lane::{Job, Lane, Rules};
use serde::de::DeserializeOwned;

use crate::{
    Content, Document, Editing, Format, MAX_FILE_BYTES, Model, Paper, Place, Refusal, Unread,
    Vector, Written, plain_text,
};

const MAX_READERS: usize = 4;
const MAX_TIME: Duration = Duration::from_secs(60);
/// On a busy computer, work at low priority gets about a tenth of a core.
const BACKGROUND_PATIENCE: u32 = 10;
const IDLE: Duration = Duration::from_secs(3);
/// Long enough for an agent to read its hits and search again.
const IDLE_BETWEEN_QUESTIONS: Duration = Duration::from_secs(60);

/// Every method that asks a child blocks until it has answered or is given up.
#[derive(Debug)]
pub struct Worker {
    reading: Lane,
    sheets: Lane,
    questions: Lane,
    background: Lane,
    /// The owner turns pages without waiting behind the files that are being indexed.
    showing: Lane,
    time_limit: Duration,
    models: RwLock<Option<PathBuf>>,
}

impl Worker {
    /// `program` must call [`serve`].
    pub fn new(program: PathBuf) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let lane = |children, idle, background| {
            Lane::new(Rules { program: program.clone(), children, idle, background })
        };
        Self {
            reading: lane(cores.clamp(2, MAX_READERS), IDLE, false),
            sheets: lane(2, IDLE, false),
            questions: lane(1, IDLE_BETWEEN_QUESTIONS, false),
            background: lane(1, IDLE, true),
            showing: lane(2, IDLE, false),
            time_limit: MAX_TIME,
            models: RwLock::new(None),
        }
    }

    /// How long one request may take, in place of a minute.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Takes the models from this folder from here on. It need not hold any yet.
    pub fn use_models(&self, folder: PathBuf) {
        *self.models.write().unwrap_or_else(PoisonError::into_inner) = Some(folder);
    }

    /// Looks at the disk each time, since a model may arrive or go while the core runs.
    pub fn has(&self, model: Model) -> bool {
        self.folder_with(model).is_ok()
    }

    pub fn parse(&self, format: Format, file: &[u8]) -> Result<Document, Unread> {
        match Content::of(format, file) {
            Content::Text if file.len() as u64 <= MAX_FILE_BYTES => plain_text(file),
            Content::Unknown => Err(Unread::UnknownFormat),
            _ => ask(&self.reading, &Request::Parse(format), file, self.time_limit),
        }
    }

    /// Recognises one of a document's `scans`, in the background.
    pub fn recognise(&self, file: &[u8], place: &Place) -> Result<Document, Unread> {
        self.in_background(&self.recognition(place)?, file)
    }

    /// [`Self::recognise`], for a caller that somebody is waiting for.
    pub fn recognise_now(&self, file: &[u8], place: &Place) -> Result<Document, Unread> {
        ask(&self.reading, &self.recognition(place)?, file, self.time_limit)
    }

    /// The page or photo at `place`, as an upright JPEG or PNG. It needs no model.
    pub fn picture(&self, file: &[u8], place: &Place) -> Result<Vec<u8>, Unread> {
        ask(&self.reading, &Request::Picture(place.clone()), file, self.time_limit)
    }

    /// A copy of an office file, with all of the edits made.
    pub fn edit(&self, file: &[u8], editing: Editing) -> Result<Written, Refusal> {
        ask(&self.reading, &Request::Edit(editing), file, self.time_limit)?
    }

    /// New slides, or a new PDF.
    pub fn compose(&self, format: Format, markdown: &str) -> Result<Written, Refusal> {
        ask(
            &self.reading,
            &Request::Compose(format, Paper::of_region()),
            markdown.as_bytes(),
            self.time_limit,
        )?
    }

    /// What a file holds that one saved in its place would not, such as `comments`.
    pub fn losses(&self, file: &[u8]) -> Result<Vec<String>, Unread> {
        ask(&self.reading, &Request::Losses, file, self.time_limit)
    }

    /// A vector for each text, in the background. Ask for a few dozen at a time.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>, Unread> {
        self.in_background(&self.embedding(texts)?, &[])
    }

    /// The vector of what is searched for. It waits behind no file and no background work.
    pub fn embed_question(&self, text: &str) -> Result<Vector, Unread> {
        let mut vectors: Vec<Vector> =
            ask(&self.questions, &self.embedding(&[text])?, &[], self.time_limit)?;
        vectors.pop().ok_or(Unread::Unavailable)
    }

    fn in_background<T: DeserializeOwned>(&self, what: &Request, file: &[u8]) -> Result<T, Unread> {
        ask(&self.background, what, file, self.time_limit * BACKGROUND_PATIENCE)
    }

    fn recognition(&self, place: &Place) -> Result<Request, Unread> {
        Ok(Request::Recognise { models: self.folder_with(Model::Scans)?, place: place.clone() })
    }

    fn embedding(&self, texts: &[impl AsRef<str>]) -> Result<Request, Unread> {
        let texts = texts.iter().map(|text| text.as_ref().to_owned()).collect();
        Ok(Request::Embed { models: self.folder_with(Model::Meanings)?, texts })
    }

    /// A model that is missing says nothing against a file, so it is [`Unread::Unavailable`].
    fn folder_with(&self, model: Model) -> Result<PathBuf, Unread> {
        let folder = self.models.read().unwrap_or_else(PoisonError::into_inner).clone();
        folder.filter(|folder| model.is_in(folder)).ok_or(Unread::Unavailable)
    }
}

fn ask<T: DeserializeOwned>(
    lane: &Lane,
    request: &Request,
    file: &[u8],
    limit: Duration,
) -> Result<T, Unread> {
    if file.len() as u64 > MAX_FILE_BYTES {
        return Err(Unread::TooLarge);
    }
    let request = postcard::to_stdvec(request).or(Err(Unread::Unavailable))?;
    let answer = lane.ask(Job { request, file: file.to_vec(), limit })?;
    postcard::from_bytes(&answer).unwrap_or(Err(Unread::Unavailable))
}
