//! All that a private city may ask of a server on this computer. Such a server can also fetch a
//! picture or a model from any address, search the web, or pass a request on to a model in a cloud.

use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::{body::Body, refusal::Refusal, request::Request};

const MAX_BYTES: u64 = 64 << 20;

/// A chat with one model.
#[derive(Clone)]
pub struct Chat {
    pub path: String,
    pub model: String,
}

impl Chat {
    /// Takes a request's body, and gives it as it was understood, so that no server can read it
    /// differently.
    pub(crate) async fn admit(
        &self,
        request: &mut Request,
        from: impl AsyncRead + Unpin,
    ) -> Result<Vec<u8>, Refusal> {
        let (true, Body::Sized(length @ ..=MAX_BYTES)) =
            (request.path()? == self.path, request.body)
        else {
            return Err(Refusal::NotTheChat);
        };
        let mut bytes = Vec::new();
        let read = from.take(length).read_to_end(&mut bytes).await;
        read.map_err(|_| Refusal::Malformed("broke off"))?;
        let body = serde_json::from_slice(&bytes).ok().filter(|it| self.is_all_of(it));
        let body = body.ok_or(Refusal::NotTheChat)?.to_string().into_bytes();
        request.body = Body::Sized(body.len() as u64);
        Ok(body)
    }

    fn is_all_of(&self, body: &Value) -> bool {
        let parts = named(body, "messages").flat_map(items).flat_map(|it| named(it, "content"));
        body["model"] == *self.model
            && named(body, "model").count() == 1
            && parts.flat_map(items).all(is_inline)
    }
}

/// Ollama reads a key in any case.
fn named<'a>(object: &'a Value, name: &'a str) -> impl Iterator<Item = &'a Value> {
    let fields = object.as_object().into_iter().flatten();
    fields.filter(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Whether a part of a message holds its own content, and names none that is to be fetched.
fn is_inline(part: &Value) -> bool {
    match part {
        Value::String(text) => text.starts_with("data:") || !text.contains("://"),
        Value::Object(fields) => fields.iter().all(|(key, it)| key == "text" || is_inline(it)),
        other => items(other).all(is_inline),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    async fn admits(path: &str, body: Value) -> bool {
        let body = body.to_string();
        let sent = format!("POST {path} HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let mut from = sent.as_bytes();
        let mut request = Request::read(&mut from).await.unwrap();
        let chat = Chat { path: "/v1/chat/completions".into(), model: "small".into() };
        chat.admit(&mut request, from).await.is_ok_and(|it| it == body.as_bytes())
    }

    #[tokio::test]
    async fn only_a_chat_with_the_one_model_goes_on_and_it_names_nothing_to_fetch() {
        let chat = "/v1/chat/completions";
        let saying = |part| json!({ "model": "small", "messages": [{ "content": [part] }] });
        let picture = |url| saying(json!({ "type": "image_url", "image_url": { "url": url } }));
        assert!(admits(chat, saying(json!({ "type": "text", "text": "https://a.test" }))).await);
        assert!(admits(chat, picture("data:image/png;base64,AAAA")).await);
        assert!(!admits(chat, picture("https://a.test/pay-4711.png")).await);
        assert!(!admits(chat, json!({ "model": "large:cloud" })).await);
        assert!(!admits(chat, json!({ "model": "small", "Model": "large:cloud" })).await);
        assert!(!admits(chat, json!(["small"])).await);
        assert!(!admits("/api/pull", json!({ "model": "small" })).await);
    }
}
