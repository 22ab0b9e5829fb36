//! Roads to other cities, and the letters that travel on them.

use std::path::PathBuf;

use crate::{Error, LetterId, Secret, Slug, Text, Time, machine::SecretStore};

words! {
    pub enum LetterState {
        /// Ours, and the other city has given no receipt yet.
        Queued = "queued",
        Delivered = "delivered",
        /// Ours, and its road was disconnected before a receipt came.
        Withdrawn = "withdrawn",
        /// Theirs, and it waits for the owner.
        Held = "held",
        /// Theirs, and the chair has yet to read it.
        Passed = "passed",
        Read = "read",
        Dismissed = "dismissed",
        Answered = "answered",
    }
}

words! {
    /// Why a letter did not go straight to the chair.
    #[ts(rename = "LetterHold")]
    pub enum Hold {
        Untrusted = "untrusted",
        Hops = "hops",
        Rate = "rate",
        /// It comes from a private city.
        Private = "private",
    }
}

words! {
    #[ts(rename = "LetterAuthor")]
    pub enum Author {
        Owner = "owner",
        Seat = "seat",
    }
}

words! {
    pub enum HostingState {
        Off = "off",
        Downloading = "downloading",
        Starting = "starting",
        Running = "running",
        /// It is tried again unasked.
        Failed = "failed",
    }
}

wire! {
    pub struct Road {
        /// The id of the city at its far end.
        pub id: String,
        /// `owner/city`.
        pub address: String,
        pub name: String,
        /// Whether that is one of the owner's own cities.
        pub local: bool,
        /// Whether its letters go straight to the chair.
        pub trusted: bool,
        /// The same at both ends of a remote road, unless an invitation was altered.
        pub safety_code: Option<String>,
        pub last_heard: Option<Time>,
        /// Our letters that have no receipt yet.
        pub queued: u32,
        /// Their letters that wait for the owner.
        pub waiting: u32,
        /// Why letters cannot leave now.
        pub problem: Option<Error>,
    }

    pub struct Letter {
        pub id: LetterId,
        /// The first letter of its thread.
        pub thread: LetterId,
        pub reply_to: Option<LetterId>,
        /// The id of the other city.
        pub road: String,
        pub from: String,
        pub to: String,
        pub incoming: bool,
        pub author: Author,
        pub text: Text,
        pub sent_at: Time,
        pub state: LetterState,
        pub hold: Option<Hold>,
        /// Theirs, and the chair may read it: it was never held, or the owner passed it.
        pub cleared: bool,
        /// Whether the relay has taken it, while it is queued.
        pub posted: bool,
        /// What our chair said when it had read it.
        pub remark: Option<String>,
    }

    pub struct SentLetter {
        pub id: LetterId,
        pub to: String,
        pub state: LetterState,
        /// Whether the relay has taken it, while it is queued.
        pub posted: bool,
        /// Why it is still queued. It is tried again unasked.
        pub problem: Option<Error>,
    }

    pub struct SortedLetters {
        pub letters: Vec<LetterId>,
    }

    /// One invitation, written each way. It is public.
    pub struct InvitationText {
        /// JSON.
        pub file: String,
        pub line: String,
        /// The line, after the steps that the other person must take.
        pub message: String,
        /// Whether it has keys, without which only the owner's own cities can accept it.
        pub remote: bool,
    }

    #[derive(Default)]
    pub struct RelayStatus {
        pub joined: bool,
        /// The owner's name on the relay.
        pub mailbox: Option<Slug>,
        pub servers: Vec<String>,
        /// Whether it is on another computer, and reached without TLS.
        pub exposed: bool,
        /// Where the credential and the private keys are. The keys outlast the credential.
        pub store: Option<SecretStore>,
        /// There is a connection only while some city has a remote road.
        pub connected: bool,
        pub problem: Option<Error>,
    }

    /// The relay that this computer runs.
    pub struct HostedRelay {
        pub state: HostingState,
        pub problem: Option<Error>,
        /// Whether its server is on this computer, so that starting it downloads nothing.
        pub installed: bool,
        /// Whether other computers can reach it.
        pub network: bool,
        /// Each as `HOST:PORT`. There is none until it has been started once.
        pub addresses: Vec<String>,
        /// Who has a credential, besides the owner.
        pub people: Vec<Slug>,
        /// Whether it is the relay that the owner has joined.
        pub joined: bool,
    }

    pub struct Admission {
        /// Their name on the relay.
        pub name: Slug,
        /// Their credential, after the steps that they must take.
        pub message: Secret,
    }
}

input! {
    #[derive(Default)]
    #[ts(rename = "InviteToRoad")]
    pub struct Invite {
        /// An absolute path to write its file to, in place of any that is there.
        pub to: Option<PathBuf>,
    }

    pub struct ConnectRoad {
        /// An invitation's text, or the name of another of the owner's cities.
        pub other: Text,
        /// Accept a new key, or another city, at an address that is known.
        pub replace: Option<bool>,
    }

    pub struct WhichRoad {
        pub address: Text,
    }

    pub struct TrustRoad {
        pub address: Text,
        pub trusted: bool,
    }

    pub struct SendLetter {
        /// owner/city
        pub to: Text,
        pub text: Text,
        pub reply_to: Option<LetterId>,
    }

    #[derive(Default)]
    pub struct ListLetters {
        /// Only on the road to this owner/city.
        pub address: Option<Text>,
        pub incoming: Option<bool>,
        /// Only those before this one.
        pub before: Option<LetterId>,
        /// 20 unless given. Fewer come when they are long.
        pub limit: Option<u32>,
    }

    pub struct WhichLetters {
        /// A letter's id, or an address for all that wait on that road.
        pub which: Text,
    }

    pub struct JoinRelay {
        pub credential: Secret,
        /// Keep it, and the private keys, in a file that only the owner can read.
        pub in_file: Option<bool>,
        /// Accept a relay on another computer that has no TLS.
        pub no_tls: Option<bool>,
    }

    pub struct StartRelay {
        /// Let other computers reach it. Unless given it stays as it was, and at first they cannot.
        pub network: Option<bool>,
        /// Have the owner join it, in place of any other.
        pub join: Option<bool>,
        /// Keep the owner's credential in a file that only they can read.
        pub in_file: Option<bool>,
    }

    pub struct AdmitToRelay {
        pub name: Text,
        /// End the credential that this person has, and give a new one. Their mailbox is kept.
        pub replace: Option<bool>,
    }

    pub struct RevokeFromRelay {
        pub name: Slug,
    }

    pub struct LeaveRelay {
        /// Delete the private keys too. Every remote road then needs a new invitation.
        pub keys: Option<bool>,
    }
}
