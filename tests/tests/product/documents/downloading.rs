//! Downloading the models, from a stand-in for huggingface.co on loopback.
//!
//! It serves what `.tools/models` holds. That is the pinned model for meanings, but another export of
//! the one for scans, which is therefore always refused.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::symlink,
    sync::{Arc, Mutex},
    thread,
};

use city_documents::Model;
use city_protocol::Code;
use city_tests::{
    isolated,
    sandbox::{Sandbox, models, wait_for},
};
use serde_json::json;

use crate::town::{Town, assert_has, assert_refused, text};

#[derive(Clone, Copy)]
enum Reply {
    Whole,
    Forbidden,
    /// It hangs up after a megabyte.
    Cut,
    /// It sends a megabyte, and then nothing.
    Stalled,
    /// The whole file, even if only its end was asked for.
    FromTheStart,
}

struct Hub {
    address: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    /// `replies` is given the number of each request, from 0. It also serves as a proxy to itself.
    fn start(replies: fn(usize) -> Reply) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let noted = asked.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let noted = noted.clone();
                thread::spawn(move || serve(&stream, &noted, replies));
            }
        });
        Self { address, asked }
    }

    fn sandbox(&self) -> Sandbox {
        Sandbox::new().with_env("HF_ENDPOINT", &self.address)
    }

    fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: &TcpStream,
    asked: &Mutex<Vec<String>>,
    replies: fn(usize) -> Reply,
) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    if head[0].starts_with("CONNECT ") {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        return serve(stream, asked, replies);
    }
    let mut files =
        Model::ALL.into_iter().flat_map(|it| it.files().iter().map(move |file| (it, file)));
    let (model, pinned) = files.find(|(_, file)| head[0].contains(file.source)).unwrap();
    let range = head.iter().find_map(|it| it.strip_prefix("range: bytes=")?.strip_suffix('-'));
    let mut start: u64 = range.map_or(0, |it| it.parse().unwrap());
    let reply = {
        let mut asked = asked.lock().unwrap();
        asked.push(format!("{} from {start}", pinned.name));
        replies(asked.len() - 1)
    };
    let mut most = u64::MAX;
    match reply {
        Reply::Forbidden => {
            return stream.write_all(b"HTTP/1.1 403 No\r\ncontent-length: 0\r\n\r\n");
        }
        Reply::Cut | Reply::Stalled => most = 1_000_000,
        Reply::FromTheStart => start = 0,
        Reply::Whole => {}
    }
    let mut file = File::open(models().join(model.folder()).join(pinned.name))?;
    let (status, length) = (if start > 0 { 206 } else { 200 }, file.metadata()?.len() - start);
    write!(
        stream,
        "HTTP/1.1 {status} OK\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n"
    )?;
    file.seek(SeekFrom::Start(start))?;
    io::copy(&mut file.take(most), &mut stream)?;
    if matches!(reply, Reply::Stalled) {
        stream.read_to_end(&mut Vec::new())?;
    }
    Ok(())
}

fn own_folder(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.home().join(".runtime/models")).into_iter().flatten();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// As if it had been downloaded.
fn give(sandbox: &Sandbox, model: Model) {
    let own = sandbox.folder(".agents-city/.runtime/models");
    symlink(models().join(model.folder()), own.join(model.folder())).unwrap();
}

#[test]
fn nothing_is_fetched_unasked_or_for_an_agent() {
    isolated(|| {
        let hub = Hub::start(|_| Reply::Forbidden);
        let town = Town::in_sandbox(hub.sandbox());
        town.must("agents.add", json!({ "name": "ana", "runtime": "external" }));
        super::mount_samples(&town, "ana", &["scan.pdf", "lease.pdf"]);
        town.call("ana", "documents.search", json!({ "text": "tenant" })).unwrap();
        assert_refused(town.call("ana", "models.download", json!({})), Code::Forbidden, "owner");
        let unasked = town.sandbox.refusal(["models", "download"]);
        assert_eq!(unasked.message, "This downloads about 511 MB from 127.0.0.1.");
        assert_eq!(hub.asked(), [""; 0]);
    });
}

#[test]
fn a_refused_a_cut_and_a_changed_download_leave_nothing_and_say_why() {
    isolated(|| {
        let hub = Hub::start(|request| match request {
            0 => Reply::Forbidden,
            1..=6 => Reply::Cut,
            _ => Reply::Whole,
        });
        let sandbox = hub.sandbox();
        give(&sandbox, Model::Meanings);
        for why in ["(HTTP 403)", "broke off", "not the file that its maker published"] {
            assert_has(&sandbox.refusal(["models", "download", "--yes"]).message, why);
            let status = sandbox.json(["models"]);
            assert_has(text(&status["problem"]["message"]), why);
            assert_eq!([&status["scans"], &status["meanings"]], [false, true]);
            assert_eq!(own_folder(&sandbox), ["meanings"]);
        }
    });
}

#[test]
fn a_download_that_is_cancelled_or_killed_leaves_nothing() {
    isolated(|| {
        let hub = Hub::start(|_| Reply::Stalled);
        let mut town = Town::in_sandbox(hub.sandbox());
        let stall = |town: &Town| {
            let asking = town.sandbox.cli(["models", "download", "--yes", "--json"]).spawn();
            let received = || town.sandbox.json(["models"])["download"]["receivedBytes"].take();
            wait_for("a megabyte", || (received() == 1_000_000).then_some(asking.id()));
            asking
        };
        let asking = stall(&town);
        assert_eq!(town.must("models.cancel", json!({}))["download"], json!(null));
        let ended = asking.wait_with_output().unwrap();
        assert_has(&String::from_utf8_lossy(&ended.stdout), "cancelled");

        let mut asking = stall(&town);
        asking.kill().unwrap();
        asking.wait().unwrap();
        town.kill();
        assert_eq!(own_folder(&town.sandbox), [""; 0]);
        assert_eq!(town.must("models.status", json!({}))["scans"], false);
    });
}

#[test]
fn full_a_download_goes_through_the_proxy_resumes_and_is_put_to_use() {
    isolated(|| {
        let hub = Hub::start(|request| match request {
            0 => Reply::Forbidden,
            1 | 3 => Reply::Cut,
            2 => Reply::FromTheStart,
            _ => Reply::Whole,
        });
        let sandbox = Sandbox::new().with_env("HF_ENDPOINT", "http://models.test");
        let town = Town::in_sandbox(sandbox.with_env("HTTP_PROXY", &hub.address));
        town.mount("seat", "flat/terms.md", "Dogs and cats may live in the flat.");
        let search = || town.sandbox.json(["documents", "search", "Sind Haustiere erlaubt?"]);
        assert_eq!(search(), json!([]));

        let ended = town.sandbox.cli(["models", "download", "--yes"]).run().with_code(1);
        assert_has(&ended.stderr, "Downloading 511 MB: ");
        assert_has(&ended.stderr, "models.test did not hand over the model for scans");
        let asked = [
            "detection.onnx from 0",
            "tokenizer.json from 0",
            "tokenizer.json from 1000000",
            "model.safetensors from 0",
            "model.safetensors from 1000000",
        ];
        assert_eq!(hub.asked(), asked);
        assert_eq!(search()[0]["path"], "flat/terms.md");

        assert_eq!(town.sandbox.json(["models", "remove"])["meanings"], false);
        assert_eq!(own_folder(&town.sandbox), [""; 0]);
    });
}
