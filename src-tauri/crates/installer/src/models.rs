//! Downloads a model from huggingface.co. Its folder appears only once every file is what was pinned.

use std::{
    cell::Cell,
    fs::{self, File},
    io::{self, Read},
    ops::ControlFlow,
    path::Path,
};

use city_documents::{Model, ModelFile};
use city_protocol::Result;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use ureq::http::StatusCode;

use crate::{cancelled, copy, refused, unwritten, web::Site};

const PUBLIC: &str = "https://huggingface.co";
const UNFINISHED: &str = ".unfinished-";
/// How often one file's download is taken up where it broke off.
const RESUMPTIONS: u32 = 5;

pub struct ModelHub(Site);

impl ModelHub {
    /// Names a mirror, as it does for Hugging Face's own tools.
    pub const VARIABLE: &str = "HF_ENDPOINT";

    pub fn new(mirror: Option<&str>) -> Result<Self> {
        Site::new(mirror.unwrap_or(PUBLIC), Self::VARIABLE).map(Self)
    }

    pub fn host(&self) -> &str {
        &self.0.host
    }

    /// Puts a model in `models`. `watch` is given the size of each piece that comes, and may cancel.
    pub fn fetch(
        &self,
        model: Model,
        models: &Path,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let unwritten = |cause| unwritten(models, cause);
        fs::create_dir_all(models).map_err(unwritten)?;
        let folder = TempDir::with_prefix_in(UNFINISHED, models).map_err(unwritten)?;
        let what = format!("the model for {}", model.folder());
        for file in model.files() {
            self.save(file, &what, folder.path(), &mut watch)?;
        }
        let place = models.join(model.folder());
        // What is there is no model, or none would have been asked for.
        fs::remove_dir_all(&place).ok();
        fs::rename(folder.path(), place).map_err(unwritten)
    }

    /// Removes what a core that was killed had downloaded so far.
    pub fn sweep(models: &Path) {
        for entry in fs::read_dir(models).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }

    fn save(
        &self,
        pinned: &ModelFile,
        what: &str,
        folder: &Path,
        watch: &mut impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let unwritten = |cause| unwritten(folder, cause);
        let other = || refused(what, "it is not the file that its maker published");
        let mut file = File::create(folder.join(pinned.name)).map_err(unwritten)?;
        let (mut hash, mut size) = (Sha256::new(), 0);
        for resumed in 0.. {
            let broke = Cell::new(false);
            let broke_off = |cause| {
                broke.set(true);
                self.0.broke_off(cause)
            };
            let rest = self.open(pinned, what, size)?;
            let copied = copy(rest, (&mut file, folder), broke_off, |piece| {
                hash.update(piece);
                size += piece.len() as u64;
                if size > 2 * pinned.bytes + (1 << 20) {
                    return Err(other());
                }
                watch(piece.len() as u64).continue_value().ok_or_else(cancelled)
            });
            if !broke.get() || resumed == RESUMPTIONS {
                copied?;
                break;
            }
            watch(0).continue_value().ok_or_else(cancelled)?;
        }
        if hex::encode(hash.finalize()) != pinned.sha256 {
            return Err(other());
        }
        city_files::sync(&file).map_err(unwritten)
    }

    /// The file from byte `start` on.
    fn open(&self, pinned: &ModelFile, what: &str, start: u64) -> Result<impl Read + use<>> {
        let mut request = self.0.get(pinned.source);
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        let instead = "take the models from a folder";
        let reply = request.call().map_err(|cause| self.0.unanswered(what, instead, cause))?;
        let known = if reply.status() == StatusCode::PARTIAL_CONTENT { 0 } else { start };
        let mut body = reply.into_body().into_reader();
        io::copy(&mut (&mut body).take(known), &mut io::sink())
            .map_err(|it| self.0.broke_off(it))?;
        Ok(body)
    }
}
