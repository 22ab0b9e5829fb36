//! What a city tells the world of itself. With no keys it is the original tool's form exactly.

use city_protocol::{CityId, Code, Error, Result, Slug, city::City};
use city_rules::road::{Neighbour, Remote};
use serde::{Deserialize, Serialize};

use crate::{keys::PublicKeys, line};

pub const MAX_INVITATION_BYTES: usize = 16 * 1024;
const VERSION: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    #[serde(default)]
    version: u32,
    pub id: CityId,
    pub(crate) name: String,
    owner: String,
    address: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    domain: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    role: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    remote: Option<Remote>,
    /// Where its relay is. It is shown to people, and never connected to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<String>,
}

impl Invitation {
    pub fn new(city: &City, role: &Slug) -> Self {
        Self {
            version: 1,
            id: city.id.clone(),
            name: city.name.clone(),
            owner: city.owner.to_string(),
            address: city.address.clone(),
            domain: Some(city.domain.to_string()),
            role: Some(role.to_string()),
            remote: None,
            servers: Vec::new(),
        }
    }

    pub fn through(self, remote: Remote, servers: Vec<String>) -> Self {
        Self { version: VERSION, remote: Some(remote), servers, ..self }
    }

    pub fn file(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    pub fn line(&self) -> String {
        line::write(line::INVITATION, self)
    }

    /// Whether a text is something pasted, as against the name of a city or a file.
    pub fn is_meant_by(text: &str) -> bool {
        line::trimmed(text).starts_with('{')
            || (text.contains('{') && text.contains("\"address\""))
            || [line::INVITATION, line::CREDENTIAL].iter().any(|it| line::is_in(it, text))
    }

    /// The one invitation in a text that is not of the city `ours`, which a reply may quote. If
    /// there is no other, it is that one.
    pub fn theirs(text: &str, ours: &CityId) -> Result<Self> {
        let mut all = Self::all(text)?;
        if all.iter().any(|it| it.id != *ours) {
            all.retain(|it| it.id != *ours);
        }
        all.pop().filter(|last| all.iter().all(|it| it == last)).ok_or_else(|| {
            let message = "That text holds more than one invitation.";
            Error::new(Code::InvalidInput, message, "Paste only the one that you want to accept.")
        })
    }

    /// Reads the file, or each line, whatever an email has put around it. It gives at least one.
    pub fn all(text: &str) -> Result<Vec<Self>> {
        let lines = line::read(line::INVITATION, text);
        if !lines.is_empty() {
            return lines.into_iter().map(Self::checked).collect();
        }
        if line::is_in(line::CREDENTIAL, text) {
            return Err(Error::new(
                Code::InvalidInput,
                "That is a relay's credential, which is secret, and not an invitation.",
                "Use it to join the relay, and show it to nobody.",
            ));
        }
        if line::is_in(line::INVITATION, text) {
            return Err(refused("its line is cut or altered"));
        }
        if text.len() > MAX_INVITATION_BYTES {
            return Err(too_large());
        }
        let unquoted: String =
            text.lines().map(|it| it.trim_start_matches(['>', ' ', '\t', '\u{a0}'])).collect();
        let json = unquoted.find('{').and_then(|start| unquoted.get(start..)).unwrap_or(&unquoted);
        let json = line::first_value(json.as_bytes())
            .map_err(|cause| refused(format!("it is not JSON: {cause}")))?;
        Ok(vec![Self::checked(json)?])
    }

    fn checked(json: serde_json::Value) -> Result<Self> {
        if json.to_string().len() > MAX_INVITATION_BYTES {
            return Err(too_large());
        }
        if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            let message = "This invitation was written by a later version of City Hall.";
            return Err(Error::new(Code::TooOld, message, "Update City Hall, then try again."));
        }
        let invitation = Self::deserialize(json).map_err(refused)?;
        invitation.neighbour()?;
        Ok(invitation)
    }

    /// The road that accepting it would make.
    pub fn neighbour(&self) -> Result<Neighbour> {
        let road = Neighbour {
            id: self.id.to_string(),
            address: self.address.clone(),
            own_address: None,
            name: self.name.clone(),
            local: false,
            trusted: None,
            remote: self.remote.clone(),
        };
        let road = road.tidied().filter(|road| road.owner().eq_ignore_ascii_case(&self.owner));
        if self.remote.as_ref().is_some_and(|remote| PublicKeys::read(&remote.keys).is_none()) {
            return Err(refused("its keys are cut or altered"));
        }
        road.ok_or_else(|| refused("its address is not its owner's name, a slash and a city's"))
    }
}

fn too_large() -> Error {
    Error { code: Code::TooLarge, ..refused("it is larger than 16 KiB") }
}

fn refused(cause: impl std::fmt::Display) -> Error {
    let cause: String = cause.to_string().chars().take(200).collect();
    Error::new(
        Code::InvalidInput,
        format!("That is not an invitation: {cause}."),
        "Ask for it again, and give the whole message or the whole file.",
    )
    .owner_message("That is not a whole invitation.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::read;

    const ORIGINAL: &str =
        r#"{"version": 1, "id": "city_1", "name": "Legal", "owner": "bo", "address": "bo/legal"}"#;

    #[test]
    fn an_invitation_reads_the_same_however_it_was_saved_or_sent() {
        let clean = read(ORIGINAL).unwrap();
        let saved = format!("\u{feff}\r\n{}", clean.file().replace('\n', "\r\n"));
        let mut mailed = clean.line();
        mailed.insert_str(60, "\r\n  ");
        let capital = clean.line().replacen("city", "City", 1);
        for text in [saved, mailed, capital, format!("\"{}\"", clean.line())] {
            assert!(Invitation::is_meant_by(&text));
            assert_eq!(read(&text).unwrap(), clean);
        }
    }

    #[test]
    fn an_email_may_greet_quote_and_wrap_an_invitation() {
        let quoted = |text: &str, width: usize| -> String {
            let chars: Vec<_> = text.chars().collect();
            chars.chunks(width).map(|it| format!("> > {}\r\n", String::from_iter(it))).collect()
        };
        // Each name ends the line at another place in its last group of four.
        for name in ["L", "Le", "Leg"] {
            let clean = read(&ORIGINAL.replace("Legal", name)).unwrap();
            let ours = read(&ORIGINAL.replace("city_1", "ours")).unwrap();
            let file: String = clean.file().lines().map(|it| format!("> {it}\n")).collect();
            let replied =
                format!("{}\nYou wrote:\n{}", clean.message(), quoted(&ours.message(), 70));
            let wrapped = (1..80).map(|width| quoted(&clean.line(), width));
            for body in wrapped.chain([clean.message(), clean.line().repeat(2), file, replied]) {
                for end in ["", "x", "\nBest wishes,\nBo", &"\nP.S. more".repeat(3)] {
                    let text = format!("Hi Ana, here it is: \n{body}{end}");
                    assert!(Invitation::is_meant_by(&text), "{text}");
                    assert_eq!(read(&text).as_ref(), Ok(&clean), "{text}");
                }
            }
            assert_eq!(
                read(&(clean.message() + &"A long thread. ".repeat(2000))),
                Ok(clean.clone())
            );
            let other = read(&ORIGINAL.replace("city_1", "city_2")).unwrap();
            let both = read(&(clean.message() + &other.message())).unwrap_err();
            assert!(both.message.contains("more than one"));
        }
    }

    #[test]
    fn a_refusal_names_its_cause_and_repeats_no_secret() {
        let keys = r#""remote": {"relay": "r", "mailbox": "bo", "keys": "abc"}, "id""#;
        for (text, says) in [
            (ORIGINAL.replace("\"bo\"", "\"cy\""), "its address"),
            (ORIGINAL.replace("bo/legal", "bo/../x"), "its address"),
            (ORIGINAL.replace("\"id\"", keys), "its keys"),
            (ORIGINAL.replace("\"name\"", "\"other\""), "`name`"),
            (ORIGINAL.replace(": 1", ": 3"), "later version"),
            ("city-invitation:eyJ".to_owned(), "cut"),
            ("city-invitation:eyJ2ZXJz\n\nBest wishes".to_owned(), "cut"),
            ("city-credential:hush".to_owned(), "secret"),
            ("Yours is City-credential:hush".to_owned(), "secret"),
            ("{".repeat(MAX_INVITATION_BYTES + 1), "16 KiB"),
        ] {
            assert!(Invitation::is_meant_by(&text), "{text}");
            let error = read(&text).unwrap_err().to_string();
            assert!(error.contains(says) && !error.contains("hush"), "{error}");
        }
    }
}
