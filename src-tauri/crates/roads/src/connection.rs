//! An owner's connection to the relay. It never mends itself: whoever holds it connects again, and
//! so learns why it broke.

use std::{env, error::Error as _, io::Write, time::Duration};

use async_nats::{
    Client, ConnectErrorKind, ConnectOptions, Event,
    jetstream::{self, ErrorCode, consumer::PullConsumer},
};
use city_protocol::{Code, Error, Result, Slug};
use futures_util::StreamExt;
use tempfile::NamedTempFile;
use tokio::sync::watch;

use crate::{Credential, Membership, names};

const PATIENCE: Duration = Duration::from_secs(5);
/// How long one request for mail stands. A cluster that changes its leader forgets it.
const WAIT_FOR_MAIL: Duration = Duration::from_secs(10);

pub struct Connection {
    mailbox: Slug,
    context: jetstream::Context,
    consumer: PullConsumer,
    broken: watch::Receiver<bool>,
}

/// Something from the mailbox. The relay hands over nothing more until it is taken.
pub struct Delivery(jetstream::Message);

impl Connection {
    pub async fn open(credential: &Credential) -> Result<Self> {
        let Membership { mailbox, relay, .. } = &credential.membership;
        let (breaks, broken) = watch::channel(false);
        let options = ConnectOptions::new().custom_inbox_prefix(names::inbox(mailbox));
        let options = options.event_callback(move |event| {
            if matches!(event, Event::Disconnected | Event::Closed) {
                breaks.send_replace(true);
            }
            async {}
        });
        let context = jetstream::with_prefix(connect(credential, options).await?, names::API);
        let consumer = context.get_consumer_from_stream(mailbox.as_str(), names::stream(mailbox));
        let consumer: PullConsumer = consumer.await.map_err(|cause| {
            let message = format!("The relay cannot open your mailbox just now ({cause}).");
            Error::new(Code::Unavailable, message, LETTERS_WAIT)
        })?;
        if consumer.cached_info().config.description.as_deref() != Some(relay.as_str()) {
            let message = "Another relay answers where yours should be.";
            return Err(Error::new(Code::Unauthenticated, message, ASK_AGAIN));
        }
        Ok(Self { mailbox: mailbox.clone(), context, consumer, broken })
    }

    /// Returns once the relay has stored it. After a failure it may have done so all the same.
    pub async fn post(&self, to: &Slug, sealed: Vec<u8>) -> Result<()> {
        let subject = names::subject(to.as_str(), self.mailbox.as_str());
        let stored = async { self.context.publish(subject, sealed.into()).await?.await };
        self.unless_broken(stored).await?.map(drop).map_err(|failure| {
            let refusal = failure.source().and_then(|it| it.downcast_ref::<jetstream::Error>());
            if refusal.is_some_and(|it| it.error_code() == ErrorCode::STREAM_STORE_FAILED) {
                return Error::new(
                    Code::TooLarge,
                    "Their mailbox on the relay is full, so it refused the letter.",
                    "Letters wait here, and leave once that owner has opened City Hall.",
                );
            }
            let message = format!("The relay did not take the letter ({failure}).");
            Error::new(Code::Unavailable, message, LETTERS_WAIT)
        })
    }

    /// Waits for as long as it takes.
    pub async fn next(&self) -> Result<Delivery> {
        loop {
            let request = self.consumer.batch().max_messages(1).expires(WAIT_FOR_MAIL);
            let asked = async {
                request
                    .messages()
                    .await
                    .map_err(|_| lost())?
                    .next()
                    .await
                    .transpose()
                    .map_err(|_| lost())
            };
            if let Some(message) = self.unless_broken(asked).await?? {
                return Ok(Delivery(message));
            }
        }
    }

    /// Lets the relay forget it.
    pub async fn take(&self, delivery: Delivery) -> Result<()> {
        let taken = tokio::time::timeout(PATIENCE, delivery.0.double_ack());
        self.unless_broken(taken).await?.map_err(|_| lost())?.map_err(|_| lost())
    }

    async fn unless_broken<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut broken = self.broken.clone();
        tokio::select! {
            done = work => Ok(done),
            _ = broken.wait_for(|broken| *broken) => Err(lost()),
        }
    }
}

impl Delivery {
    pub fn bytes(&self) -> &[u8] {
        &self.0.payload
    }
}

const LETTERS_WAIT: &str = "Letters wait on this computer, and City Hall keeps trying.";
const ASK_AGAIN: &str = "Ask whoever runs the relay for a new credential.";

fn lost() -> Error {
    Error::new(Code::Unavailable, "The connection to the relay was lost.", LETTERS_WAIT)
}

pub(crate) async fn connect(credential: &Credential, options: ConnectOptions) -> Result<Client> {
    let membership = &credential.membership;
    let mut options = options
        .nkey(credential.seed.expose().to_owned())
        .require_tls(membership.has_tls())
        .connection_timeout(PATIENCE)
        // Only the credential says where we connect to.
        .ignore_discovered_servers();
    let authority = membership.authority.as_deref().map(as_file).transpose()?;
    if let Some(file) = &authority {
        options = options.add_root_certificates(file.path().to_owned());
    }
    options.connect(&membership.servers).await.map_err(|cause| {
        let places = membership.servers.iter().filter_map(|server| server.rsplit('/').next());
        let place = places.collect::<Vec<_>>().join(", ");
        if cause.kind() == ConnectErrorKind::AuthorizationViolation {
            let message =
                format!("The relay at {place} refuses your credential. It may be revoked.");
            return Error::new(Code::Unauthenticated, message, ASK_AGAIN);
        }
        // What answers there may be no relay, and the cause may quote it.
        let cause = cause.source().map_or_else(|| cause.to_string(), ToString::to_string);
        let cause = cause.split(" (os error").next().unwrap_or_default();
        let cause: String = cause.chars().filter(|c| !c.is_control()).take(160).collect();
        let message = format!("The relay at {place} cannot be reached: {cause}.");
        Error::new(Code::Unavailable, message, LETTERS_WAIT)
            .owner_message(format!("The relay at {place} cannot be reached."))
    })
}

/// The client takes a certificate only by its path.
fn as_file(pem: &str) -> Result<NamedTempFile> {
    let written = NamedTempFile::new().and_then(|mut it| it.write_all(pem.as_bytes()).and(Ok(it)));
    written.map_err(|cause| Error::io("write in", &env::temp_dir(), cause))
}
