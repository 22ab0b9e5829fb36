//! A provider's address, as people paste it.

use city_protocol::{network::Address, provider::Dialect};
use url::Url;

use crate::prelude::*;

const MAX_BYTES: usize = 2048;
/// What a runtime adds to the address by itself.
const ENDINGS: [&str; 4] = ["/chat/completions", "/responses", "/messages", "/models"];

/// With its scheme, and with as much of its path as runtimes of this dialect expect.
pub fn tidy(text: &str, dialect: Option<Dialect>) -> Result<Url> {
    // The address is never quoted, since it may hold a key.
    let refuse = |why: &str| {
        let hint = "Give it as your provider shows it, such as https://gateway.example.com/v1.";
        Error::new(Code::InvalidInput, format!("The provider's address {why}."), hint)
    };
    let text = text.trim().trim_start_matches('\u{feff}');
    let authority = text.split('/').next().unwrap_or_default();
    let scheme = match Address::parse(authority, Some(80)) {
        _ if text.contains("://") => "",
        Ok(address) if address.is_local() => "http://",
        _ => "https://",
    };
    let url = Url::parse(&format!("{scheme}{text}")).ok().filter(|url| {
        text.len() <= MAX_BYTES
            && ["http", "https"].contains(&url.scheme())
            && city_gate::address_of(url).is_some()
    });
    let mut url = url.ok_or_else(|| refuse("is not a web address"))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err(refuse("holds a password or a `?`, and a key must be given apart from it"));
    }
    let path = url.path().trim_end_matches('/');
    let path = ENDINGS.iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    let path = match dialect {
        Some(Dialect::OpenAi) if path.is_empty() => "/v1",
        Some(Dialect::Anthropic) => path.trim_end_matches("/v1"),
        Some(Dialect::Gemini) => path.trim_end_matches("/v1beta"),
        _ => path,
    };
    let path = path.to_owned();
    url.set_path(&path);
    url.set_fragment(None);
    Ok(url)
}

/// An address that was stored, which may have been edited by hand.
pub fn stored(text: &str) -> Result<Url> {
    tidy(text, None)
}

pub fn shown(url: &Url) -> String {
    url.as_str().trim_end_matches('/').to_owned()
}

pub fn host(url: &Url) -> String {
    city_gate::address_of(url).map(|it| it.label()).unwrap_or_default()
}

pub fn is_on_this_computer(url: &Url) -> bool {
    city_gate::address_of(url).is_some_and(|it| it.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_people_paste_it() {
        let read = |text, dialect| shown(&tidy(text, Some(dialect)).unwrap());
        assert_eq!(read(" Firm.test ", Dialect::OpenAi), "https://firm.test/v1");
        assert_eq!(read("localhost:11434/", Dialect::OpenAi), "http://localhost:11434/v1");
        assert_eq!(read("a.test/ai/v2/chat/completions", Dialect::OpenAi), "https://a.test/ai/v2");
        assert_eq!(read("https://a.test/v1/messages", Dialect::Anthropic), "https://a.test");
        assert_eq!(read("http://a.test:81/g/v1beta/", Dialect::Gemini), "http://a.test:81/g");
    }

    #[test]
    fn what_is_no_address_is_refused_and_never_quoted() {
        for text in
            ["sk secret", "ftp://secret.test", "https://me:secret@a.test", "a.test?k=secret"]
        {
            let error = tidy(text, None).unwrap_err();
            assert!(error.code == Code::InvalidInput && !error.to_string().contains("secret"));
        }
    }
}
