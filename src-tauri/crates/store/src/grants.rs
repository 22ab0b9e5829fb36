//! What may be granted from outside the cage, and how a grant is spelt on the card.

use city_protocol::{network::Address, permission::Grant};

use crate::{bounds::Bounds, prelude::*};

/// Variables that City Hall sets itself, or that act on a program before it has built the cage.
const KEPT_PREFIXES: [&str; 5] = ["AGENTS_CITY_", "LD_", "DYLD_", "MALLOC_", "BASH"];
const KEPT_NAMES: [&str; 11] = [
    "HOME",
    "PATH",
    "ENV",
    "IFS",
    "PS4",
    "SHELLOPTS",
    "GCONV_PATH",
    "GLIBC_TUNABLES",
    "LOCPATH",
    "NLSPATH",
    "DBUS_SESSION_BUS_ADDRESS",
];

pub fn spell(grant: &Grant) -> String {
    match grant {
        Grant::Variable { name } => format!("variable {name}"),
        Grant::Folder { path } => format!("folder {}", path.display()),
        Grant::Socket { path } => format!("socket {}", path.display()),
        Grant::Server { name, command } => format!("server {name} {command}"),
        Grant::Host { host } => format!("host {host}"),
        Grant::Local { address } => format!("local {address}"),
        Grant::Registries => "registries".to_owned(),
    }
}

pub fn parse(entry: &str, bounds: &Bounds) -> Option<Grant> {
    let (sort, rest) = entry.split_once(' ').unwrap_or((entry, ""));
    let rest = rest.trim_start();
    Some(match sort.to_lowercase().as_str() {
        "registries" if rest.is_empty() => Grant::Registries,
        _ if rest.is_empty() => return None,
        "host" => Grant::Host { host: tidy_host(rest) },
        "local" => Grant::Local { address: tidy_local(rest) },
        "variable" => Grant::Variable { name: rest.to_owned() },
        "folder" => Grant::Folder { path: bounds.home.expand(Path::new(rest)) },
        "socket" => Grant::Socket { path: bounds.home.expand(Path::new(rest)) },
        "server" => {
            let (name, command) = rest.split_once(' ')?;
            Grant::Server { name: name.parse().ok()?, command: command.trim().to_owned() }
        }
        _ => return None,
    })
}

/// Whether one grant takes the other's place. A server is known by its name alone.
pub fn same(one: &Grant, other: &Grant) -> bool {
    match (one, other) {
        (Grant::Server { name, .. }, Grant::Server { name: other, .. }) => name == other,
        _ => one == other,
    }
}

/// A grant with its path, if it has one, put through `change`.
pub fn with_path(grant: &Grant, change: impl Fn(&Path) -> Result<PathBuf>) -> Result<Grant> {
    Ok(match grant {
        Grant::Folder { path } => Grant::Folder { path: change(path)? },
        Grant::Socket { path } => Grant::Socket { path: change(path)? },
        Grant::Server { name, command } => {
            Grant::Server { name: name.clone(), command: command.trim().to_owned() }
        }
        Grant::Variable { name } => Grant::Variable { name: name.trim().to_owned() },
        Grant::Host { host } => Grant::Host { host: tidy_host(host) },
        Grant::Local { address } => Grant::Local { address: tidy_local(address) },
        Grant::Registries => Grant::Registries,
    })
}

/// A pasted web address stands for its host, unless it names a page: a grant cannot keep to one.
fn without_scheme(text: &str) -> (&str, Option<u16>) {
    let text = text.trim().trim_end_matches('/');
    let after = |scheme, port| Some((text.strip_prefix(scheme)?, Some(port)));
    after("https://", 443).or(after("http://", 80)).unwrap_or((text, None))
}

/// The `*.` that a host's grant may start with, and the rest.
fn read_host(text: &str) -> (&str, Result<Address, &'static str>) {
    let (text, _) = without_scheme(text);
    let (star, rest) = text.strip_prefix("*.").map_or(("", text), |rest| ("*.", rest));
    (star, Address::parse(rest, Some(443)))
}

/// What cannot be read is left for [`check`] to refuse.
fn tidy_host(text: &str) -> String {
    let (star, address) = read_host(text);
    address.map_or_else(|_| text.to_owned(), |address| format!("{star}{}", address.label()))
}

fn tidy_local(text: &str) -> String {
    let (rest, port) = without_scheme(text);
    Address::parse(rest, port).map_or_else(|_| text.to_owned(), |address| address.to_string())
}

fn check_host(host: &str) -> Result<()> {
    let refuse = |why: &str, hint| Err(invalid(format!("{} {why}.", names::quoted(host)), hint));
    match read_host(host) {
        (_, Err(why)) => refuse(why, "Give a host alone, such as example.com or *.example.com."),
        (_, Ok(address)) if address.is_local() => refuse(
            "is on this computer or your local network",
            "Grant it as a local address with its port, such as localhost:5432.",
        ),
        ("*.", Ok(address)) if !address.host().contains('.') || address.ip().is_some() => {
            refuse("stands for too many hosts", "Name one site, such as *.example.com.")
        }
        _ => Ok(()),
    }
}

pub fn check(grant: &Grant, bounds: &Bounds) -> Result<()> {
    match grant {
        Grant::Variable { name } => check_variable(name),
        Grant::Host { host } => check_host(host),
        Grant::Local { address } => Address::parse(address, None).map(drop).map_err(|why| {
            let hint = "Give an address and a port, such as localhost:5432 or 192.168.1.20:8080.";
            invalid(format!("{} {why}.", names::quoted(address)), hint)
        }),
        Grant::Registries => Ok(()),
        Grant::Folder { path } => check_path(path, "folder", Path::is_dir, bounds),
        Grant::Socket { path } => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name == "bus" || name.starts_with("dbus-") || name.ends_with("_bus_socket") {
                return Err(Error::new(
                    Code::Forbidden,
                    format!("{} is a message bus, which leads to your keychain.", path.display()),
                    "Grant the socket of the one tool that the agent needs.",
                ));
            }
            check_path(path, "socket", is_socket, bounds)
        }
        Grant::Server { name, .. } if name.as_str() == "city" => Err(invalid(
            "The server called `city` is City Hall's own.".to_owned(),
            "Give yours another name.",
        )),
        Grant::Server { command, .. } => match city_files::command::split(command) {
            Some(words) if !words.is_empty() && !command.contains('\0') => Ok(()),
            _ => Err(invalid(
                format!("{} is not a command line.", names::quoted(command)),
                "Give the command that starts the server, and close each quote in it.",
            )),
        },
    }
}

fn check_variable(name: &str) -> Result<()> {
    // What follows a `=` is likely to be a secret, so it is not quoted back.
    let shown = names::quoted(name.split('=').next().unwrap_or_default());
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.len() <= 128
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name {
        return Err(invalid(
            format!("The variable {shown} must be given by its name alone."),
            "A name has letters, digits and `_`, as in NPM_TOKEN. Its value is given separately.",
        ));
    }
    let upper = name.to_ascii_uppercase();
    if KEPT_NAMES.contains(&&*upper) || KEPT_PREFIXES.iter().any(|kept| upper.starts_with(kept)) {
        return Err(Error::new(
            Code::Forbidden,
            format!("The variable {shown} would change how the agent is started and caged."),
            "Grant only the variables that the agent's own tools read.",
        ));
    }
    Ok(())
}

/// A path may be absent for now. One that has become a link is refused, so that whoever made the
/// link does not get to choose what is granted.
fn check_path(path: &Path, sort: &str, is_right: fn(&Path) -> bool, bounds: &Bounds) -> Result<()> {
    if !path.is_absolute() || path.is_symlink() || targets::real(path) != path {
        let message = format!("{} is not a full path with no link in it.", path.display());
        return Err(invalid(message, "Grant it again by its real path."));
    }
    bounds.check_grant(path)?;
    if path.exists() && !is_right(path) {
        let message = format!("{} is not a {sort}.", path.display());
        return Err(invalid(message, "Check the path. To share a file, mount it."));
    }
    Ok(())
}

#[cfg(unix)]
fn is_socket(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|metadata| metadata.file_type().is_socket())
}

#[cfg(not(unix))]
fn is_socket(path: &Path) -> bool {
    !path.is_dir()
}

fn invalid(message: String, hint: &str) -> Error {
    Error::new(Code::InvalidInput, message, hint)
}
