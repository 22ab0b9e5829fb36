//! An npm registry on loopback, with the lock file that pins what it serves.

use std::{
    collections::HashMap,
    fs,
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::frame::variable;
use city_tests::sandbox::Sandbox;
use serde_json::Value;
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

pub fn claude_place() -> String {
    let cpu = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    format!("node_modules/@anthropic-ai/claude-code-linux-{cpu}")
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

    /// Serves a script as Kimi Code and each of its packages, and a stand-in for Node.js.
    pub fn of_script() -> Self {
        let folder = TempDir::with_prefix("package").unwrap();
        let node = format!("#!/bin/sh\n{}", super::node_saying("v22.23.3", "ours"));
        for (name, text) in [("dist/main.mjs", "#!/usr/bin/env node\n"), ("bin/node", &node)] {
            let file = folder.path().join(name);
            fs::create_dir(file.parent().unwrap()).unwrap();
            fs::write(&file, text).unwrap();
            fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self::of(|_| Some(folder.path().to_owned()))
    }

    fn of(folder_of: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let lock = fs::read(tools().join("package-lock.json")).unwrap();
        let mut lock: Value = serde_json::from_slice(&lock).unwrap();
        let node: Value =
            serde_json::from_str(include_str!("../../../../tools/runtimes/node-lock.json"))
                .unwrap();
        lock["packages"]
            .as_object_mut()
            .unwrap()
            .extend(node["packages"].as_object().unwrap().clone());
        let mut archives = HashMap::new();
        for (place, pin) in lock["packages"].as_object_mut().unwrap() {
            let Some((_, alias)) = place.rsplit_once("node_modules/") else { continue };
            let Some(folder) = folder_of(place) else { continue };
            let (name, version) = (pin["name"].as_str().unwrap_or(alias), pin["version"].as_str());
            let short = name.rsplit('/').next().unwrap();
            let (archive, integrity) = pack(&folder);
            archives.insert(format!("/npm/{name}/-/{short}-{}.tgz", version.unwrap()), archive);
            pin["integrity"] = integrity.into();
        }

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/npm/", listener.local_addr().unwrap());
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
        let sandbox = Sandbox::new().with_env("npm_config_registry", &self.address);
        let pins = sandbox.write("pins.json", &self.pins);
        sandbox.with_env(variable::RUNTIME_PINS, pins)
    }
}

/// With the system's tools, which are many times faster than a debug build.
fn pack(folder: &Path) -> (Vec<u8>, String) {
    let scratch = TempDir::new().unwrap();
    let line = r#"tar -c --exclude=node_modules -C "$1" "$2" | gzip -1 | tee it | sha512sum"#;
    let mut command = Command::new("sh");
    command.args(["-c", line, "sh"]).arg(folder.parent().unwrap()).arg(folder.file_name().unwrap());
    let hash = hex::decode(&command.current_dir(&scratch).output().unwrap().stdout[..128]).unwrap();
    let archive = fs::read(scratch.path().join("it")).unwrap();
    (archive, format!("sha512-{}", BASE64_STANDARD.encode(hash)))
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
