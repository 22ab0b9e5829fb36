//! Why a connection goes no further, in words for the agent that made it.

use std::{fmt, io};

use city_protocol::network::{Address, Passage};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// It completes "The request …".
    Malformed(&'static str),
    TooLarge,
    TooSlow,
    Denied(Address),
    Unanswered(Address),
    /// The turn that asked has counted it already.
    TurnIsOver(Address),
    TooManyQuestions(Address),
    Local(Address),
    Telemetry(Address),
    Private(Address),
    /// A private city asked its model's server for something else than a chat with that model.
    NotTheChat,
    /// Someone other than the runtime came for the key.
    NotTheRuntime,
    NoUpgrade,
    /// The token that it would spend is spent already, or may be spent only outside the cage.
    Renewed,
    Unreachable(Address, String),
}

impl Refusal {
    pub fn unreachable(address: &Address, cause: impl fmt::Display) -> Self {
        Self::Unreachable(address.clone(), cause.to_string())
    }

    /// How a receipt shows it, if it was the gate's own choice.
    pub fn passage(&self) -> Option<(&Address, Passage)> {
        match self {
            Self::Denied(address)
            | Self::Unanswered(address)
            | Self::TooManyQuestions(address)
            | Self::Private(address)
            | Self::Local(address) => Some((address, Passage::Refused)),
            Self::Telemetry(address) => Some((address, Passage::Telemetry)),
            _ => None,
        }
    }

    fn status(&self) -> u16 {
        match self {
            Self::Malformed(_) => 400,
            Self::Denied(_) | Self::Local(_) | Self::Telemetry(_) | Self::NotTheRuntime => 403,
            Self::Private(_) | Self::NotTheChat => 403,
            Self::TooSlow => 408,
            Self::NoUpgrade => 426,
            Self::TooManyQuestions(_) => 429,
            Self::TooLarge => 431,
            Self::Unreachable(..) => 502,
            Self::Renewed => 503,
            // "Network Authentication Required", which no client tries again by itself.
            Self::Unanswered(_) | Self::TurnIsOver(_) => 511,
        }
    }

    /// The reason is in the status line too, since few programs show the body of a proxy's reply.
    pub fn response(&self) -> String {
        let reason = self.to_string().replace(|it: char| !(' '..='~').contains(&it), " ");
        format!(
            "HTTP/1.1 {} {reason}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n\
             Connection: close\r\n\r\n{reason}\n",
            self.status(),
            reason.len() + 1,
        )
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("City Hall: ")?;
        match self {
            Self::Malformed(why) => write!(f, "the request {why}."),
            Self::TooLarge => f.write_str("the request's headers are too large."),
            Self::TooSlow => f.write_str("the request did not arrive in time."),
            Self::Denied(address) => write!(
                f,
                "the owner did not allow {}. Carry on without it, and say so.",
                address.label()
            ),
            Self::Unanswered(address) | Self::TurnIsOver(address) => write!(
                f,
                "the owner was asked about {}, and has not answered yet. Try later, or say so.",
                address.label()
            ),
            Self::TooManyQuestions(address) => write!(
                f,
                "too many hosts wait for the owner, who was not asked about {}.",
                address.label()
            ),
            Self::Local(address) => write!(
                f,
                "{address} is on the owner's computer or local network, which is closed. The \
                 owner can grant it as a local address."
            ),
            Self::Telemetry(address) => write!(f, "a runtime has no need of {}.", address.label()),
            Self::NotTheRuntime => f.write_str("only the runtime itself may reach its provider."),
            Self::Private(address) => write!(
                f,
                "this city is private, so {} cannot be reached. Carry on without it, and say so.",
                address.label()
            ),
            Self::NotTheChat => f.write_str("a private city may only talk to its own model."),
            Self::Renewed => f.write_str("the sign-in is renewed elsewhere."),
            Self::NoUpgrade => f.write_str("this address speaks only HTTP."),
            Self::Unreachable(address, cause) => {
                write!(f, "{} could not be reached ({cause}).", address.label())
            }
        }
    }
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::other(refusal.to_string())
    }
}
