//! An npm registry and makers' own sites on loopback, with the lock file that pins what they serve.

use std::{
    collections::HashMap,
    fs,
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::frame::variable;
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::tools;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    Absent,
    CutShort,
    Huge,
    /// It sends half, and ends when the fault is mended.
    Stalled,
    Swapped,
}

pub struct Registry {
    address: String,
    fault: Arc<Mutex<Option<Fault>>>,
    pins: String,
}

const PLATFORM: &str = if cfg!(target_arch = "aarch64") { "linux-arm64" } else { "linux-x64" };

pub fn claude_place() -> String {
    format!("node_modules/@anthropic-ai/claude-code-{PLATFORM}")
}

impl Registry {
    /// Serves these of the pinned runtimes' real packages, packed anew.
    pub fn of_real(wanted: impl Fn(&str) -> bool) -> Self {
        Self::of(|place| Some(tools().join(place)).filter(|it| wanted(place) && it.exists()))
    }

    /// Serves these files as Claude Code's package.
    pub fn of_claude(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::with_prefix("package").unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self::of(|place| (place == claude_place()).then(|| folder.path().to_owned()))
    }

    /// Serves a script as Kimi Code and each of its packages.
    pub fn of_script() -> Self {
        let folder = TempDir::with_prefix("package").unwrap();
        write_program(&folder.path().join("dist/main.mjs"), "#!/usr/bin/env node\n");
        Self::of(|_| Some(folder.path().to_owned()))
    }

    /// Serves the real `nats-server` as its maker's release.
    pub fn of_nats() -> Self {
        let (archive, hash) = pack(&tools().join("../nats/bin"), "sha256sum");
        let pin = json!({ "version": "2.9.10", "sha256": { PLATFORM: hex::encode(hash) } });
        let platform = PLATFORM.replace("x64", "amd64");
        let path = format!("/nats/v2.9.10/nats-server-v2.9.10-{platform}.tar.gz");
        Self::serving([(path, archive)].into(), &json!({ "packages": {}, "nats": pin }))
    }

    fn of(folder_of: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let lock = fs::read(tools().join("package-lock.json")).unwrap();
        let mut lock: Value = serde_json::from_slice(&lock).unwrap();
        let (node, sha256) = pack_node();
        lock["node"] = json!({ "version": "22.23.3", "sha256": { PLATFORM: sha256 } });
        let mut archives =
            HashMap::from([(format!("/dist/v22.23.3/node-v22.23.3-{PLATFORM}.tar.gz"), node)]);
        for (place, pin) in lock["packages"].as_object_mut().unwrap() {
            let Some((_, alias)) = place.rsplit_once("node_modules/") else { continue };
            let Some(folder) = folder_of(place) else { continue };
            let (name, version) = (pin["name"].as_str().unwrap_or(alias), pin["version"].as_str());
            let short = name.rsplit('/').next().unwrap();
            let (archive, hash) = pack(&folder, "sha512sum");
            archives.insert(format!("/npm/{name}/-/{short}-{}.tgz", version.unwrap()), archive);
            pin["integrity"] = format!("sha512-{}", BASE64_STANDARD.encode(hash)).into();
        }
        Self::serving(archives, &lock)
    }

    fn serving(archives: HashMap<String, Vec<u8>>, lock: &Value) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let fault = Arc::<Mutex<_>>::default();
        let shared = fault.clone();
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|it| drop(answer(it, &archives, &shared)));
        });
        Self { address, fault, pins: lock.to_string() }
    }

    pub fn fail(&self, fault: Option<Fault>) {
        *self.fault.lock().unwrap() = fault;
    }

    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new()
            .with_env("npm_config_registry", format!("{}/npm/", self.address))
            .with_env("NATS_SERVER_MIRROR", format!("{}/nats", self.address))
            .with_env("NODEJS_ORG_MIRROR", format!("{}/dist", self.address));
        let pins = sandbox.write("pins.json", &self.pins);
        sandbox.with_env(variable::RUNTIME_PINS, pins)
    }
}

fn write_program(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

/// A stand-in for Node.js, with npm and a link beside it as in its maker's archive.
fn pack_node() -> (Vec<u8>, String) {
    let folder = TempDir::with_prefix("node").unwrap();
    let node = format!("#!/bin/sh\n{}", super::node_saying("v22.23.3", "ours"));
    write_program(&folder.path().join("bin/node"), &node);
    write_program(&folder.path().join("lib/npm-cli.js"), "");
    symlink("../lib/npm-cli.js", folder.path().join("bin/npm")).unwrap();
    let (archive, hash) = pack(folder.path(), "sha256sum");
    (archive, hex::encode(hash))
}

/// With the system's tools, which are many times faster than a debug build.
fn pack(folder: &Path, summer: &str) -> (Vec<u8>, Vec<u8>) {
    let scratch = TempDir::new().unwrap();
    let line = r#"tar -c --exclude=node_modules -C "$1" "$2" | gzip -1 | tee it | "$0""#;
    let mut command = Command::new("sh");
    command
        .args(["-c", line, summer])
        .arg(folder.parent().unwrap())
        .arg(folder.file_name().unwrap());
    let printed = command.current_dir(&scratch).output().unwrap().stdout;
    let hash = hex::decode(printed.split(|&byte| byte == b' ').next().unwrap()).unwrap();
    (fs::read(scratch.path().join("it")).unwrap(), hash)
}

fn answer(
    mut client: TcpStream,
    archives: &HashMap<String, Vec<u8>>,
    fault: &Mutex<Option<Fault>>,
) -> io::Result<()> {
    let lines = BufReader::new(&client).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let fault = || *fault.lock().unwrap();
    let archive = archives.get(head[0].split(' ').nth(1).unwrap());
    let Some(archive) = archive.filter(|_| fault() != Some(Fault::Absent)) else {
        return client.write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n");
    };
    let page = b"<html>Welcome to our Wi-Fi</html>";
    let (size, body) = match fault() {
        Some(Fault::CutShort | Fault::Stalled) => (archive.len(), &archive[..archive.len() / 2]),
        Some(Fault::Huge) => (1 << 40, &archive[..]),
        Some(Fault::Swapped) => (page.len(), &page[..]),
        _ => (archive.len(), &archive[..]),
    };
    write!(client, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {size}\r\n\r\n")?;
    client.write_all(body)?;
    while fault() == Some(Fault::Stalled) {
        thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}
