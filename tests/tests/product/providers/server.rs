//! A stand-in for Ollama or LM Studio: their own pages, before the scripted model.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use city_tests::model::Model;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Server {
    /// By path. Its `trials` has the reply to each model's trial, and `stream` may have the one
    /// event that answers a chat. `loaded` is what runs once a model has been loaded.
    pub pages: Arc<Mutex<Value>>,
    /// The first line of each request.
    pub asked: Arc<Mutex<Vec<String>>>,
}

pub fn calling(arguments: &str) -> Value {
    let call = json!({ "function": { "name": "read_document", "arguments": arguments } });
    json!({ "choices": [{ "message": { "tool_calls": [call] } }] })
}

impl Server {
    pub fn start(port: u16, model: &Model, pages: Value) -> Self {
        let server = Self { pages: Arc::new(Mutex::new(pages)), asked: Arc::default() };
        let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
        let (shared, model) = (server.clone(), model.port());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let server = shared.clone();
                thread::spawn(move || server.answer(client, model));
            }
        });
        server
    }

    pub fn ollama(model: &Model) -> Self {
        let models = json!([
            { "name": "able:latest" },
            { "name": "cramped:latest" },
            { "name": "chatty:1b" },
            { "name": "large:cloud" },
            { "name": "oss:120b-cloud" },
            { "name": "renamed:latest", "remote_host": "https://ollama.com:443" },
        ]);
        let loaded = |name, tokens| json!({ "name": name, "context_length": tokens });
        let call = calling(r#"{"path": "lease.pdf"}"#);
        let words = json!({ "choices": [{ "message": { "content": "I like leases." } }] });
        let pages = json!({
            "/v1/models": { "data": [] },
            "/api/version": { "version": "0.12.0" },
            "/api/tags": { "models": models },
            "/api/ps": { "models": [loaded("able:latest", 32_768), loaded("cramped:latest", 4096)] },
            "trials": { "able:latest": call, "cramped:latest": call, "chatty:1b": words },
        });
        Self::start(11434, model, pages)
    }

    fn answer(&self, mut client: TcpStream, model: u16) -> io::Result<()> {
        let (mut from, mut head, mut body) =
            (BufReader::new(client.try_clone()?), String::new(), String::new());
        while !head.ends_with("\r\n\r\n") && from.read_line(&mut head)? > 0 {}
        let length = head
            .to_lowercase()
            .lines()
            .find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
        (&mut from).take(length.unwrap_or(0)).read_to_string(&mut body)?;
        self.asked.lock().unwrap().extend(head.lines().next().map(str::to_owned));

        let (request, pages) =
            (body.parse::<Value>().unwrap_or_default(), self.pages.lock().unwrap().clone());
        if let (true, Some(event)) = (request["stream"] == true, pages.get("stream")) {
            let head = "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream";
            return write!(client, "{head}\r\n\r\ndata: {event}\n\ndata: [DONE]\n\n");
        }
        if request["stream"] == true {
            let mut model = TcpStream::connect(("127.0.0.1", model))?;
            model.write_all((head + &body).as_bytes())?;
            let mut replies = model.try_clone()?;
            thread::spawn(move || io::copy(&mut replies, &mut client));
            io::copy(&mut from, &mut model)?;
            return model.shutdown(Shutdown::Both);
        }
        if head.starts_with("POST /api/generate ") {
            self.pages.lock().unwrap()["/api/ps"] = pages["loaded"].clone();
        }
        let page = match request["model"].as_str() {
            Some(name) => &pages["trials"][name],
            None => &pages[head.split(' ').nth(1).unwrap_or_default()],
        };
        let (status, page) = (if page.is_null() { 404 } else { 200 }, page.to_string());
        write!(
            client,
            "HTTP/1.1 {status} So\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{page}",
            page.len()
        )
    }
}
