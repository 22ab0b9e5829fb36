//! Asking a provider what it is, and which models it has. All of this blocks.

use city_protocol::{
    Secret,
    provider::{Dialect, LocalServer, ProviderModel},
};
use ureq::{Agent, Body, RequestBuilder, http::Response};
use url::Url;

use super::address;
use crate::prelude::*;

const LOOK_LIMIT: Duration = Duration::from_secs(15);
const LOAD_LIMIT: Duration = Duration::from_secs(300);
const MAX_MODELS: usize = 1000;
const MAX_MODEL_BYTES: usize = 256;

pub struct Server {
    pub address: Url,
    pub dialect: Dialect,
    pub key: Option<Secret>,
}

pub struct Listing {
    pub server: Option<LocalServer>,
    pub models: Vec<ProviderModel>,
}

impl Server {
    pub fn list(&self) -> Result<Listing> {
        let versioned = match self.dialect {
            Dialect::OpenAi => "",
            Dialect::Anthropic => "/v1",
            Dialect::Gemini => "/v1beta",
        };
        let listed = self.get(&format!("{}{versioned}/models", address::shown(&self.address)))?;
        let may_be_local =
            self.dialect == Dialect::OpenAi && address::is_on_this_computer(&self.address);
        let local = may_be_local.then(|| self.as_local(&listed)).flatten();
        Ok(local.unwrap_or_else(|| {
            let ids = items(&listed["data"]).filter_map(|it| it["id"].as_str());
            let names = items(&listed["models"])
                .filter_map(|it| it["name"].as_str()?.strip_prefix("models/"));
            Listing { server: None, models: models(ids.chain(names).map(|id| (id, false))) }
        }))
    }

    /// Each is known by what it alone answers. Anything else on this computer may be a gateway to
    /// a cloud, and so is not local.
    fn as_local(&self, listed: &Value) -> Option<Listing> {
        let found = |server, models| Some(Listing { server: Some(server), models });
        let ours = || items(&listed["data"]).filter(|it| it["owned_by"] == "llamacpp");
        if ours().next().is_some() && self.own("/props")["build_info"].is_string() {
            let ids = ours().filter_map(|it| Some((it["id"].as_str()?, true)));
            return found(LocalServer::LlamaCpp, models(ids));
        }
        if self.own("/api/version")["version"].is_string() {
            let tags = self.own("/api/tags");
            let all = tags["models"].as_array()?.iter().filter_map(|it| {
                let name = it["name"].as_str()?;
                let is_passed_on = ["remote_host", "remote_model"]
                    .iter()
                    .any(|key| it[key].as_str().is_some_and(|it| !it.is_empty()));
                Some((name, !is_passed_on && !is_named_for_cloud(name)))
            });
            return found(LocalServer::Ollama, models(all));
        }
        let studio = self.own("/api/v0/models");
        let all =
            studio["data"].as_array().filter(|all| all.iter().all(|it| it["state"].is_string()))?;
        let talking = all.iter().filter(|it| it["type"] != "embeddings");
        found(
            LocalServer::LmStudio,
            models(talking.filter_map(|it| Some((it["id"].as_str()?, true)))),
        )
    }

    /// How many tokens a model is run with, which may be far fewer than it could be. Ollama and LM
    /// Studio say so only while it is loaded.
    pub fn context(&self, server: LocalServer, model: &str) -> Option<u32> {
        let of = |list: &Value, key: &str, field: &str| {
            items(list).find(|it| it[key] == model)?[field].as_u64()
        };
        let tokens = match server {
            LocalServer::Ollama => of(&self.own("/api/ps")["models"], "name", "context_length"),
            LocalServer::LmStudio => {
                of(&self.own("/api/v0/models")["data"], "id", "loaded_context_length")
            }
            LocalServer::LlamaCpp => {
                let model: String =
                    url::form_urlencoded::byte_serialize(model.as_bytes()).collect();
                self.own(&format!("/props?model={model}"))["default_generation_settings"]["n_ctx"]
                    .as_u64()
            }
        };
        tokens.filter(|&it| it > 0)?.try_into().ok()
    }

    /// Ollama cuts what does not fit and says nothing, so it is made to load the model, which it
    /// does for a request with no prompt. The others refuse what is too long.
    pub fn context_once_loaded(&self, server: LocalServer, model: &str) -> Option<u32> {
        if server != LocalServer::Ollama {
            return None;
        }
        let url = format!("{}/api/generate", self.address.origin().ascii_serialization());
        let request =
            self.keyed(self.client(LOAD_LIMIT).post(url)).content_type("application/json");
        self.read(request.send(json!({ "model": model }).to_string())).ok()?;
        self.context(server, model)
    }

    /// The status of the reply, and its JSON.
    pub fn chat(&self, body: &Value, limit: Duration) -> Result<(u16, Value)> {
        let url = format!("{}/chat/completions", address::shown(&self.address));
        let request = self.keyed(self.client(limit).post(url)).content_type("application/json");
        self.read(request.send(body.to_string()))
    }

    /// A page of the server's own, beside those that it imitates. Null if it has no such page.
    fn own(&self, path: &str) -> Value {
        let url = format!("{}{path}", self.address.origin().ascii_serialization());
        self.get(&url).unwrap_or_default()
    }

    fn get(&self, url: &str) -> Result<Value> {
        match self.read(self.keyed(self.client(LOOK_LIMIT).get(url)).call())? {
            (200, json) if json.is_object() => Ok(json),
            (status, _) => Err(Error::new(
                Code::NotFound,
                format!(
                    "{} did not list its models (HTTP {status}).",
                    address::host(&self.address)
                ),
                "Check its address. If that is right, type the name of the model that you want.",
            )),
        }
    }

    /// It follows no redirect, which would take the key to another address.
    fn client(&self, limit: Duration) -> Agent {
        let config = city_installer::web_client().max_redirects(0).http_status_as_error(false);
        let config = config.timeout_per_read(None).timeout_global(Some(limit));
        let is_here = address::is_on_this_computer(&self.address);
        (if is_here { config.proxy(None) } else { config }).build().into()
    }

    fn keyed<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        let Some(key) = self.key.as_ref().map(Secret::expose) else { return request };
        let bearer = format!("Bearer {key}");
        match self.dialect {
            Dialect::OpenAi => request.header("authorization", bearer),
            Dialect::Gemini => request.header("x-goog-api-key", key),
            Dialect::Anthropic => request
                .header("authorization", bearer)
                .header("x-api-key", key)
                .header("anthropic-version", "2023-06-01"),
        }
    }

    fn read(&self, reply: Result<Response<Body>, ureq::Error>) -> Result<(u16, Value)> {
        let host = address::host(&self.address);
        let read =
            reply.and_then(|mut it| Ok((it.status().as_u16(), it.body_mut().read_to_vec()?)));
        let (status, bytes) = read.map_err(|cause| {
            let hint = match address::is_on_this_computer(&self.address) {
                true => "Start the program that serves it, then try again.",
                false => "Check its address and your internet connection, then try again.",
            };
            let message = match cause {
                ureq::Error::Timeout(_) => format!("{host} did not answer in time."),
                ureq::Error::Io(cause) => format!("{host} could not be reached ({cause})."),
                cause => format!("{host} could not be reached ({cause})."),
            };
            Error::new(Code::Io, message, hint)
                .owner_message(format!("{host} could not be reached, or did not answer in time."))
        })?;
        if [401, 403].contains(&status) {
            let what = if self.key.is_some() { "did not accept the key" } else { "wants a key" };
            let hint = "Add the provider again, with the key from its website.";
            return Err(Error::new(Code::Forbidden, format!("{host} {what}."), hint));
        }
        Ok((status, serde_json::from_slice(&bytes).unwrap_or_default()))
    }
}

/// Such as `glm-4.6:cloud` or `gpt-oss:120b-cloud`.
fn is_named_for_cloud(model: &str) -> bool {
    let model = model.to_lowercase();
    model.ends_with(":cloud") || model.rsplit_once(':').is_some_and(|it| it.1.ends_with("-cloud"))
}

fn models<'a>(listed: impl Iterator<Item = (&'a str, bool)>) -> Vec<ProviderModel> {
    let mut seen = BTreeSet::new();
    let is_name =
        |id: &str| (1..=MAX_MODEL_BYTES).contains(&id.len()) && !id.contains(char::is_control);
    let fit = listed.filter(|&(id, _)| is_name(id) && seen.insert(id)).take(MAX_MODELS);
    fit.map(|(id, local)| ProviderModel { id: id.to_owned(), local, trial: None }).collect()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
