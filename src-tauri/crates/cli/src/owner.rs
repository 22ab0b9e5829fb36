//! Whose cities these are.

use std::process::{Command, Stdio};

use city_protocol::frame::variable;

use crate::context::setting;

/// The owner's name as it is found. The core makes a slug of it.
pub fn name() -> String {
    setting(variable::USER)
        .or_else(|| owner_in(&git_email()?))
        .or_else(|| setting("USER"))
        .or_else(|| setting("USERNAME"))
        .unwrap_or_else(|| "me".to_owned())
}

fn git_email() -> Option<String> {
    let mut git = Command::new("git");
    git.args(["config", "--global", "--includes", "user.email"]).stdin(Stdio::null());
    String::from_utf8(git.output().ok()?.stdout).ok()
}

/// The part before `@`, without the number that GitHub puts in front of a private address.
fn owner_in(email: &str) -> Option<String> {
    let mailbox = email.trim().split('@').next()?;
    let owner = match mailbox.split_once('+') {
        Some((number, name)) if number.parse::<u64>().is_ok() => name,
        _ => mailbox,
    };
    (!owner.is_empty()).then(|| owner.to_owned())
}

#[cfg(test)]
mod tests {
    use super::owner_in;

    #[test]
    fn the_owner_is_the_name_in_the_address() {
        assert_eq!(owner_in("first.last@example.org\n").unwrap(), "first.last");
        assert_eq!(owner_in("12345+handle@example.org").unwrap(), "handle");
        assert_eq!(owner_in("name+git@example.org").unwrap(), "name+git");
        assert_eq!(owner_in("\n"), None);
    }
}
