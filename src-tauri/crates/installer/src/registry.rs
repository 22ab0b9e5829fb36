//! Downloads from an npm registry, which is trusted for nothing: every hash is pinned.

use std::{fs::File, io::Seek, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::Result;
use sha2::{Digest, Sha512};
use ureq::Body;

use crate::{copy, pins::Package, refused, too_large, unwritten, web::Site};

const PUBLIC: &str = "https://registry.npmjs.org";
const MAX_BYTES: u64 = 1 << 30;

pub struct Registry(Site);

pub struct Download<'a> {
    registry: &'a Registry,
    package: &'a Package,
    body: Body,
    pub size: Option<u64>,
}

impl Registry {
    /// The public registry, unless another is named.
    pub fn new(address: Option<&str>) -> Result<Self> {
        Site::new(address.unwrap_or(PUBLIC), "npm_config_registry").map(Self)
    }

    pub(crate) fn open<'a>(&'a self, package: &'a Package) -> Result<Download<'a>> {
        let Package { name, version, .. } = package;
        let short = name.rsplit('/').next().unwrap_or(name);
        let instead = "install it by its maker's own guide";
        let unanswered = |cause| self.0.unanswered(&format!("{name} {version}"), instead, cause);
        let request = self.0.get(&format!("{name}/-/{short}-{version}.tgz"));
        let body = request.call().map_err(unanswered)?.into_body();
        match body.content_length() {
            Some(size) if size > MAX_BYTES => Err(too_large(name)),
            size => Ok(Download { registry: self, package, body, size }),
        }
    }
}

impl Download<'_> {
    /// Gives a nameless file in `folder`, once all of it is known to be what was pinned.
    pub fn save(self, folder: &Path, mut count: impl FnMut(u64) -> Result<()>) -> Result<File> {
        let name = &self.package.name;
        let mut file = tempfile::tempfile_in(folder).map_err(|cause| unwritten(folder, cause))?;
        let (mut hash, mut size) = (Sha512::new(), 0);
        let broke_off = |cause| self.registry.0.broke_off(cause);
        copy(self.body.into_reader(), (&mut file, folder), broke_off, |piece| {
            hash.update(piece);
            size += piece.len() as u64;
            if size > MAX_BYTES { Err(too_large(name)) } else { count(piece.len() as u64) }
        })?;
        if self.package.integrity != format!("sha512-{}", BASE64_STANDARD.encode(hash.finalize())) {
            return Err(refused(name, "it is not the file that its maker published"));
        }
        file.rewind().map_err(|cause| unwritten(folder, cause))?;
        Ok(file)
    }
}
