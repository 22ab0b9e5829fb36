//! Which packages make up each runtime, read from the lock file of the versions that the tests drive.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result, agent::Runtime};
use serde::Deserialize;

const TESTED: &str = include_str!("../../../../tools/runtimes/package-lock.json");
const NODE: &str = include_str!("../../../../tools/runtimes/node-lock.json");
const NATS: &str = include_str!("../../../../tools/nats/lock.json");
const NATS_FILES: &[&str] = &["nats-server", "LICENSE"];
/// Where an install keeps a Node.js of its own, beside `node_modules`.
const NODE_PLACE: &str = "node.js";
/// The rest of its archive is npm, headers and manuals.
const NODE_FILES: &[&str] = &["bin/node", "LICENSE"];

/// An npm lock file.
#[derive(Debug, Deserialize)]
pub struct Pins {
    /// By where each is installed, such as `node_modules/ws`.
    packages: BTreeMap<String, Pin>,
    #[serde(default = "ArchivePin::node")]
    node: ArchivePin,
    #[serde(default = "ArchivePin::nats")]
    nats: ArchivePin,
}

/// One release on its maker's own site, with the hash of each platform's `.tar.gz`.
#[derive(Debug, Deserialize)]
struct ArchivePin {
    version: String,
    sha256: BTreeMap<String, String>,
}

impl ArchivePin {
    fn node() -> Self {
        serde_json::from_str(NODE).expect("it is a version with its hashes")
    }

    fn nats() -> Self {
        serde_json::from_str(NATS).expect("it is a version with its hashes")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pin {
    /// Its name in the registry, if it is installed under another.
    name: Option<String>,
    version: String,
    integrity: String,
    os: Vec<String>,
    cpu: Vec<String>,
    libc: Vec<String>,
    has_install_script: bool,
    dependencies: BTreeMap<String, String>,
    optional_dependencies: BTreeMap<String, String>,
}

/// In npm's words.
#[derive(Debug, Clone, Copy)]
pub struct Platform {
    pub os: &'static str,
    pub cpu: &'static str,
}

impl Platform {
    pub fn here() -> Self {
        let in_npms_words = |word| match word {
            "macos" => "darwin",
            "windows" => "win32",
            "x86_64" => "x64",
            "aarch64" => "arm64",
            same => same,
        };
        Self { os: in_npms_words(env::consts::OS), cpu: in_npms_words(env::consts::ARCH) }
    }
}

/// All that one program needs on one platform.
#[derive(Debug, Clone)]
pub struct Release {
    name: String,
    /// The maker's own package comes first.
    pub(crate) packages: Vec<Package>,
    pub(crate) program: PathBuf,
    /// The oldest Node.js that it runs on, as major and minor, unless it is a native build.
    pub node: Option<(u32, u32)>,
}

#[derive(Debug, Clone)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub origin: Origin,
    /// Where it goes in the install's folder.
    pub place: String,
    /// The only files to take from it, if not all.
    pub only: Option<&'static [&'static str]>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Npm { integrity: String },
    NodeJs { platform: String, sha256: String },
    Nats { platform: String, sha256: String },
}

impl Release {
    pub fn version(&self) -> &str {
        &self.packages[0].version
    }

    /// How the name of an install's folder begins.
    pub(crate) fn prefix(&self) -> String {
        format!("{}-{}-", self.name, self.version())
    }

    /// Whether a program is that of an install of this release in `parent`.
    pub fn is_at(&self, program: &Path, parent: &Path) -> bool {
        let below = program.strip_prefix(parent);
        below.is_ok_and(|below| below.to_string_lossy().starts_with(&self.prefix()))
    }
}

impl Pins {
    pub fn tested() -> Self {
        serde_json::from_str(TESTED).expect("it is a lock file")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = city_files::text::read(path).map_err(|cause| Error::io("read", path, cause))?;
        serde_json::from_str(&text).map_err(|cause| {
            let message = format!("{} is not an npm lock file: {cause}.", path.display());
            Error::new(Code::InvalidInput, message, "Name a package-lock.json that npm wrote.")
        })
    }

    pub fn release(&self, runtime: &Runtime, platform: Platform) -> Result<Release> {
        let release = || {
            let (name, program, node) = source(runtime, platform)?;
            let place = format!("node_modules/{name}");
            let (program, mut packages) = (Path::new(&place).join(program), Vec::new());
            self.gather(&place, platform, &mut packages)?;
            Some(Release { name: runtime.to_string(), packages, program, node })
        };
        release().ok_or_else(|| {
            let Platform { os, cpu } = platform;
            Error::new(
                Code::NotFound,
                format!("City Hall knows no build of `{runtime}` for this computer ({os}-{cpu})."),
                "Install it by its maker's own guide. City Hall then finds it.",
            )
        })
    }

    /// The server of a relay.
    pub fn nats_server(&self, Platform { os, cpu }: Platform) -> Result<Release> {
        let sha256 = self.nats.sha256.get(&format!("{os}-{cpu}")).cloned().ok_or_else(|| {
            Error::new(
                Code::RuntimeMissing,
                "City Hall cannot download the relay's program for this kind of computer.",
                "Install nats-server from nats.io, or run the relay on another computer.",
            )
        })?;
        let name = NATS_FILES[0].to_owned();
        let platform = format!("{os}-{}", cpu.replace("x64", "amd64"));
        let package = Package {
            name: name.clone(),
            version: self.nats.version.clone(),
            origin: Origin::Nats { platform, sha256 },
            place: String::new(),
            only: Some(NATS_FILES),
        };
        Ok(Release { program: PathBuf::from(&name), name, packages: vec![package], node: None })
    }

    /// Has a release bring its own Node.js.
    pub fn add_node(&self, release: &mut Release, Platform { os, cpu }: Platform) -> Result<()> {
        let platform = format!("{os}-{cpu}");
        let sha256 = self.node.sha256.get(&platform).cloned().ok_or_else(|| {
            Error::new(
                Code::RuntimeMissing,
                format!(
                    "`{}` needs a newer Node.js, and none is pinned for {os}-{cpu}.",
                    release.name
                ),
                "Install Node.js from nodejs.org, then try again.",
            )
        })?;
        release.packages.push(Package {
            name: "Node.js".to_owned(),
            version: self.node.version.clone(),
            origin: Origin::NodeJs { platform, sha256 },
            place: NODE_PLACE.to_owned(),
            only: Some(NODE_FILES),
        });
        Ok(())
    }

    /// Adds a package and what it needs, as `npm ci --ignore-scripts` would.
    fn gather(&self, place: &str, platform: Platform, found: &mut Vec<Package>) -> Option<()> {
        if found.iter().any(|package| package.place == place) {
            return Some(());
        }
        let pin = self.packages.get(place).filter(|_| !place.split('/').any(|it| it == ".."))?;
        let (_, alias) = place.rsplit_once("node_modules/")?;
        found.push(Package {
            name: pin.name.as_deref().unwrap_or(alias).to_owned(),
            version: pin.version.clone(),
            origin: Origin::Npm { integrity: pin.integrity.clone() },
            place: place.to_owned(),
            only: None,
        });
        for name in pin.dependencies.keys() {
            self.gather(self.nearest(place, name)?.0, platform, found)?;
        }
        let optional = pin.optional_dependencies.keys().filter_map(|it| self.nearest(place, it));
        for (place, _) in optional.filter(|(_, pin)| pin.works_on(platform)) {
            self.gather(place, platform, found)?;
        }
        Some(())
    }

    /// The package that Node would load for `name` from the one at `place`.
    fn nearest(&self, mut place: &str, name: &str) -> Option<(&String, &Pin)> {
        loop {
            let nested = self.packages.get_key_value(&format!("{place}/node_modules/{name}"));
            match (nested, place.rsplit_once("/node_modules/")) {
                (Some(nested), _) => return Some(nested),
                (None, Some((outer, _))) => place = outer,
                (None, None) => {
                    return self.packages.get_key_value(&format!("node_modules/{name}"));
                }
            }
        }
    }
}

impl Pin {
    fn works_on(&self, platform: Platform) -> bool {
        let allows = |list: &[String], word| list.is_empty() || list.iter().any(|it| it == word);
        !self.has_install_script
            && allows(&self.libc, "glibc")
            && allows(&self.os, platform.os)
            && allows(&self.cpu, platform.cpu)
    }
}

type Source = (String, String, Option<(u32, u32)>);

/// The maker's package, the program in it, and the Node.js that it needs.
fn source(runtime: &Runtime, Platform { os, cpu }: Platform) -> Option<Source> {
    let system = match os {
        "linux" => "unknown-linux-musl",
        "darwin" => "apple-darwin",
        _ => return None,
    };
    let processor = if cpu == "x64" { "x86_64" } else { "aarch64" };
    let native = |maker: &str, program: &str| (format!("{maker}-{os}-{cpu}"), program.into(), None);
    let script = |name: &str, program: &str, node| (name.into(), program.into(), Some(node));
    Some(match runtime {
        Runtime::Claude => native("@anthropic-ai/claude-code", "claude"),
        Runtime::Codex => {
            native("@openai/codex", &format!("vendor/{processor}-{system}/bin/codex"))
        }
        Runtime::OpenCode => native("opencode", "bin/opencode"),
        Runtime::Kimi => script("@moonshot-ai/kimi-code", "dist/main.mjs", (22, 19)),
        Runtime::Gemini => script("@google/gemini-cli", "bundle/gemini.js", (20, 0)),
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAC: Platform = Platform { os: "darwin", cpu: "arm64" };

    fn names(runtime: &Runtime) -> Vec<String> {
        let release = Pins::tested().release(runtime, MAC).expect("it is pinned");
        release.packages.into_iter().map(|package| package.name).collect()
    }

    #[test]
    fn every_package_has_a_hash_on_linux_and_macos() {
        let pins = Pins::tested();
        for (os, cpu) in
            [("linux", "x64"), ("linux", "arm64"), ("darwin", "x64"), (MAC.os, MAC.cpu)]
        {
            for runtime in Runtime::NAMED {
                let mut release =
                    pins.release(&runtime, Platform { os, cpu }).expect("it is pinned");
                pins.add_node(&mut release, Platform { os, cpu }).expect("Node.js is pinned");
                let nats = pins.nats_server(Platform { os, cpu }).expect("nats-server is pinned");
                release.packages.extend(nats.packages);
                assert!(release.packages.iter().all(|it| match &it.origin {
                    Origin::Npm { integrity } => integrity.starts_with("sha512-"),
                    Origin::NodeJs { sha256, .. } | Origin::Nats { sha256, .. } =>
                        sha256.len() == 64,
                }));
            }
        }
        let elsewhere = pins.release(&Runtime::Claude, Platform { os: "linux", cpu: "riscv64" });
        assert_eq!(elsewhere.expect_err("it is not pinned").code, Code::NotFound);
    }

    #[test]
    fn a_script_brings_what_it_needs_and_nothing_that_must_be_built() {
        let linux = Pins::tested().release(&Runtime::Kimi, Platform { os: "linux", cpu: "x64" });
        assert!(linux.expect("it is pinned").packages.iter().all(|it| !it.name.ends_with("musl")));
        assert_eq!(names(&Runtime::Codex), ["@openai/codex"]);
        assert!(names(&Runtime::Kimi).iter().any(|name| name == "pngjs"));
        assert_eq!(
            names(&Runtime::Gemini),
            ["@google/gemini-cli", "@lydell/node-pty", "@lydell/node-pty-darwin-arm64"]
        );
    }
}
