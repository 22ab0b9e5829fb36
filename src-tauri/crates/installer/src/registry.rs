//! Downloads from an npm registry, nodejs.org and GitHub, which are trusted for nothing: every hash is pinned.

use std::{fs::File, io::Seek, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::Result;
use sha2::{Digest, Sha256, Sha512};
use ureq::Body;

use crate::{
    copy,
    pins::{Origin, Package},
    refused, too_large, unwritten,
    web::Site,
};

const PUBLIC: &str = "https://registry.npmjs.org";
const NODE_JS: &str = "https://nodejs.org/dist";
const NATS: &str = "https://github.com/nats-io/nats-server/releases/download";
const MAX_BYTES: u64 = 1 << 30;

pub struct Registry {
    npm: Site,
    node: Site,
    nats: Site,
}

pub struct Download<'a> {
    site: &'a Site,
    package: &'a Package,
    body: Body,
    pub size: Option<u64>,
}

impl Registry {
    /// The public sites, unless one of the owner's variables names a mirror.
    pub fn new<'a>(variable: impl Fn(&'static str) -> Option<&'a str>) -> Result<Self> {
        let site = |name: &'static str, public| Site::new(variable(name).unwrap_or(public), name);
        Ok(Self {
            npm: site("npm_config_registry", PUBLIC)?,
            node: site("NODEJS_ORG_MIRROR", NODE_JS)?,
            nats: site("NATS_SERVER_MIRROR", NATS)?,
        })
    }

    pub(crate) fn open<'a>(&'a self, package: &'a Package) -> Result<Download<'a>> {
        let Package { name, version, origin, .. } = package;
        let short = name.rsplit('/').next().unwrap_or(name);
        let (site, path) = match origin {
            Origin::Npm { .. } => (&self.npm, format!("{name}/-/{short}-{version}.tgz")),
            Origin::NodeJs { platform, .. } => {
                (&self.node, format!("v{version}/node-v{version}-{platform}.tar.gz"))
            }
            Origin::Nats { platform, .. } => {
                (&self.nats, format!("v{version}/nats-server-v{version}-{platform}.tar.gz"))
            }
        };
        let instead = "install it by its maker's own guide";
        let unanswered = |cause| site.unanswered(&format!("{name} {version}"), instead, cause);
        let request = site.get(&path);
        let body = request.call().map_err(unanswered)?.into_body();
        match body.content_length() {
            Some(size) if size > MAX_BYTES => Err(too_large(name)),
            size => Ok(Download { site, package, body, size }),
        }
    }
}

impl Download<'_> {
    /// Gives a nameless file in `folder`, once all of it is known to be what was pinned.
    pub fn save(self, folder: &Path, count: impl FnMut(u64) -> Result<()>) -> Result<File> {
        let package = self.package;
        match &package.origin {
            Origin::Npm { integrity } => self.save_if::<Sha512>(folder, count, |hash| {
                *integrity == format!("sha512-{}", BASE64_STANDARD.encode(hash))
            }),
            Origin::NodeJs { sha256, .. } | Origin::Nats { sha256, .. } => {
                self.save_if::<Sha256>(folder, count, |hash| *sha256 == hex::encode(hash))
            }
        }
    }

    fn save_if<Hash: Digest>(
        self,
        folder: &Path,
        mut count: impl FnMut(u64) -> Result<()>,
        is_pinned: impl FnOnce(&[u8]) -> bool,
    ) -> Result<File> {
        let name = &self.package.name;
        let mut file = tempfile::tempfile_in(folder).map_err(|cause| unwritten(folder, cause))?;
        let (mut hash, mut size) = (Hash::new(), 0);
        let broke_off = |cause| self.site.broke_off(cause);
        copy(self.body.into_reader(), (&mut file, folder), broke_off, |piece| {
            hash.update(piece);
            size += piece.len() as u64;
            if size > MAX_BYTES { Err(too_large(name)) } else { count(piece.len() as u64) }
        })?;
        if !is_pinned(&hash.finalize()) {
            return Err(refused(name, "it is not the file that its maker published"));
        }
        file.rewind().map_err(|cause| unwritten(folder, cause))?;
        Ok(file)
    }
}
