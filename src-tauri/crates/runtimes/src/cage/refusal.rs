//! What the owner is told when one agent's cage cannot be made.

use std::{fmt::Display, path::Path};

use city_protocol::{Code, Error, agent::Runtime};

use crate::failure;

fn failed(why: impl Display, hint: &str) -> Error {
    Error::new(Code::CageFailed, format!("The agent's cage could not be made: {why}."), hint)
}

pub fn no_home() -> Error {
    failed("HOME does not name your home folder", "Set HOME, then start City Hall again.")
}

pub fn gone(path: &Path) -> Error {
    failed(
        format_args!("{} is not there, or cannot be opened", path.display()),
        "Put it back, or take it out of the agent's folders.",
    )
}

pub fn whole_computer() -> Error {
    failed(
        "one of its folders is the whole computer",
        "Give it only the folders that hold its work.",
    )
}

pub fn redirected(path: &Path, link: &Path) -> Error {
    failed(
        format_args!(
            "{} is reached through the link {}, which the agent can change",
            path.display(),
            link.display()
        ),
        "Remove the link if you did not make it. If you did, name the place that it leads to, or \
         let the agent only read the folder that holds it.",
    )
}

pub fn unprepared(path: &Path, cause: impl Display) -> Error {
    failed(
        format_args!("{} could not be prepared ({cause})", path.display()),
        "Check that you may write there and that the disk has room, then try again.",
    )
}

pub fn did_not_start(cause: impl Display) -> Error {
    failed(
        format_args!("it did not start ({cause})"),
        "Check that the agent's folders can be opened, then try again. The health check in \
         Settings, or `agents-city doctor`, tests the cage without them.",
    )
    .owner_message("The agent's cage, which keeps it to its own folders, did not start.")
}

pub fn unusable(path: &Path, verb: &str) -> Error {
    failed(
        format_args!("{} cannot be {verb} from inside it", path.display()),
        "Check that your own account has that permission, or take it out of the agent's folders.",
    )
}

pub fn leaky(path: &Path, verb: &str) -> Error {
    failed(
        format_args!("{} could be {verb} from inside it, which must not be", path.display()),
        "Take the folder that holds it out of the agent's folders, and report this with the \
         output of `agents-city doctor`.",
    )
}

pub fn signed_out_inside(runtime: &Runtime) -> Error {
    Error::new(
        Code::CageFailed,
        format!(
            "{} is signed in outside the cage, but signed out inside it.",
            failure::name(runtime)
        ),
        "Its sign-in is kept where the cage does not reach, such as the desktop's keyring or a \
         helper program. Have it keep the sign-in in its own folder, or give it an API key in \
         City Hall.",
    )
}
