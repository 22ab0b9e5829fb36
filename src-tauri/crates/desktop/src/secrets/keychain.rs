//! Secrets in the Secret Service, the macOS Keychain or the Windows Credential Manager.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use city_protocol::{Code, Error, Result, Secret, frame::variable};
use keyring::Entry;

use super::Vault;

const SERVICE: &str = "agents-city";
/// Long enough to type a password into the keychain's own dialog.
const UNLOCK_LIMIT: Duration = Duration::from_secs(25);

pub struct Keychain {
    home: PathBuf,
}

impl Keychain {
    pub fn new(home: &Path) -> Self {
        Self { home: home.to_owned() }
    }

    /// Gives `None` where there is no such item.
    fn with_item<T: Send + 'static>(
        &self,
        name: &str,
        act: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let home = dunce::canonicalize(&self.home).unwrap_or_else(|_| self.home.clone());
        let account = format!("{name} in {}", home.display());
        within(UNLOCK_LIMIT, move || {
            Entry::store_status().as_ref().map_err(absent)?;
            match Entry::new(SERVICE, &account).and_then(act) {
                Ok(outcome) => Ok(Some(outcome)),
                Err(keyring::Error::NoEntry) => Ok(None),
                Err(keyring::Error::TooLong(_, limit)) => Err(Error::new(
                    Code::TooLarge,
                    format!("The keychain holds no more than {limit} characters in an item."),
                    "Check that you pasted only the key.",
                )),
                Err(cause) => Err(refused(cause)),
            }
        })
    }
}

impl Vault for Keychain {
    fn get(&self, name: &str) -> Result<Option<Secret>> {
        self.with_item(name, |item| item.get_password().map(Secret::from))
    }

    fn set(&self, name: &str, secret: &Secret) -> Result<()> {
        let secret = secret.clone();
        let kept = self.with_item(name, move |item| item.set_password(secret.expose()))?;
        kept.ok_or_else(|| refused("it has no place to keep an item"))
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.with_item(name, |item| item.delete_credential()).map(drop)
    }
}

/// A call that shows the unlock dialog cannot be cancelled, so it is left to its own thread.
fn within<T: Send + 'static>(
    limit: Duration,
    call: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (answer, answered) = mpsc::channel();
    thread::Builder::new().spawn(move || _ = answer.send(call())).map_err(Error::internal)?;
    answered.recv_timeout(limit).map_err(|_| refused("it did not answer, so it may be locked"))?
}

fn absent(cause: impl Display) -> Error {
    Error::new(
        Code::NoKeychain,
        format!("This computer has no keychain that City Hall can reach ({cause})."),
        format!("Install one, such as GNOME Keyring, and restart City Hall. {}", or_use_a_file()),
    )
    .owner_message("This computer has no keychain that City Hall can reach.")
    .owner_hint("Install one, such as GNOME Keyring, and restart City Hall.")
}

fn refused(cause: impl Display) -> Error {
    Error::new(
        Code::NoKeychain,
        format!("The keychain could not be used ({cause})."),
        format!("Unlock it, or create a default keyring in it, and try again. {}", or_use_a_file()),
    )
    .owner_message("The keychain could not be used.")
    .owner_hint("Unlock it, or create a default keyring in it, and try again.")
}

fn or_use_a_file() -> String {
    format!(
        "To keep keys unencrypted in a file that only you can read, run `agents-city core stop` \
         and start again with {}=file.",
        variable::SECRETS
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keychain_that_never_answers_is_reported_as_locked() {
        let (_never, dialog) = mpsc::channel::<()>();
        let waiting = move || dialog.recv().map_err(Error::internal);
        let error = within(Duration::from_millis(1), waiting).unwrap_err();
        assert_eq!(error.code, Code::NoKeychain);
        assert!(error.message.contains("may be locked"), "{error}");
    }
}
