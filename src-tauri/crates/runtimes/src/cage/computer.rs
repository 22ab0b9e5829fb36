//! Which cage this computer has. Nothing of any agent's goes into that question, since without a
//! cage the owner is asked to let agents run free.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use city_protocol::{
    Code, Error,
    machine::{CageKind, CageStatus},
};

use super::{
    Cage, Stdio,
    draft::Draft,
    plan::Plan,
    system,
    trial::{self, Setback},
};
use crate::{Launch, locked};

/// Only folders that belong to the system. One on the PATH could be one that an agent can write.
const BUBBLEWRAP: &[&str] =
    &["/usr/bin/bwrap", "/bin/bwrap", "/usr/local/bin/bwrap", "/run/current-system/sw/bin/bwrap"];
const SEATBELT: &str = "/usr/bin/sandbox-exec";

const INSTALLERS: &[(&str, &str)] = &[
    ("/usr/bin/apt-get", "sudo apt-get install bubblewrap"),
    ("/usr/bin/dnf", "sudo dnf install bubblewrap"),
    ("/usr/bin/pacman", "sudo pacman -S bubblewrap"),
    ("/usr/bin/zypper", "sudo zypper install bubblewrap"),
    ("/sbin/apk", "sudo apk add bubblewrap"),
];

/// Why a computer has no cage.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    why: String,
    next: &'static str,
    fix: Option<String>,
}

impl Fault {
    fn new(why: impl Into<String>, next: &'static str, fix: Option<String>) -> Self {
        Self { why: why.into(), next, fix }
    }
}

type Found = Result<Cage, Fault>;

/// Remembers what the last try found.
#[derive(Default)]
pub struct Computer {
    found: Mutex<Option<Found>>,
    trying: tokio::sync::Mutex<()>,
    /// Whether the owner has agreed to do without a cage.
    agreed: AtomicBool,
}

impl Computer {
    pub fn do_without(&self, agreed: bool) {
        self.agreed.store(agreed, Ordering::SeqCst);
    }

    /// Refuses to let a launch run with no cage, unless the owner has agreed.
    pub fn check_agreed(&self, launch: &Launch) -> Result<(), Error> {
        if launch.needs_no_agreement || self.agreed.load(Ordering::SeqCst) {
            return Ok(());
        }
        Err(Error::new(
            Code::CageFailed,
            "Nothing was started, because this computer has no cage.",
            "Mend it or agree to do without, in Settings or with `agents-city cage`.",
        )
        .owner_hint("Mend it in Settings, or agree there to do without."))
    }

    pub fn status(&self, found: &Found) -> CageStatus {
        let working = |kind| CageStatus { kind, problem: None, fix: None, agreed: false };
        let Fault { why, next, fix } = match found {
            Ok(Cage::Bubblewrap(_)) => return working(CageKind::Bubblewrap),
            Ok(Cage::Seatbelt(_)) => return working(CageKind::Seatbelt),
            Err(fault) => fault,
        };
        let agreed = self.agreed.load(Ordering::SeqCst);
        let effect = match agreed {
            true => "As you agreed, agents work without one, with your power over this computer.",
            false => "No agent starts until it is mended, or you agree to do without.",
        };
        let message = format!("This computer has no cage, because {why}. {effect}");
        let problem = Some(Error::new(Code::CageFailed, message, *next));
        CageStatus { kind: CageKind::None, problem, fix: fix.clone(), agreed }
    }

    pub fn known(&self) -> Option<Found> {
        locked(&self.found).clone()
    }

    pub async fn cage(&self, keeper: Option<&Path>) -> Found {
        let _alone = self.trying.lock().await;
        match self.known() {
            Some(found) => found,
            None => self.remember(find(keeper).await),
        }
    }

    pub async fn retry(&self, keeper: Option<&Path>) -> Found {
        let _alone = self.trying.lock().await;
        self.remember(find(keeper).await)
    }

    fn remember(&self, found: Found) -> Found {
        *locked(&self.found) = Some(found.clone());
        found
    }
}

async fn find(keeper: Option<&Path>) -> Found {
    let cage = installed()?;
    let mut command = cage.command(&empty_plan(), "/bin/sh".as_ref(), Stdio::Pipes);
    command.args(["-c", ":"]);
    match trial::run(command, keeper).await {
        Err(Setback::Failed(said)) => match &cage {
            Cage::Bubblewrap(bwrap) => diagnose(bwrap, &said, kernel_setting).map_or(Ok(cage), Err),
            Cage::Seatbelt(_) => Err(Fault::new(
                format!("macOS did not accept its profile ({said})"),
                "Report this with the output of `agents-city doctor`.",
                None,
            )),
        },
        // A busy computer may be an agent's doing. Each launch then has a trial of its own.
        Ok(_) | Err(Setback::Busy(_)) => Ok(cage),
    }
}

fn installed() -> Found {
    if cfg!(target_os = "macos") && Path::new(SEATBELT).exists() {
        return Ok(Cage::Seatbelt(SEATBELT.into()));
    }
    if !cfg!(target_os = "linux") {
        let next = "Run City Hall on Linux, on macOS, or on Windows inside WSL 2.";
        let fix = cfg!(windows).then(|| "wsl --install".to_owned());
        return Err(Fault::new("its operating system offers none", next, fix));
    }
    let bwrap = BUBBLEWRAP.iter().map(PathBuf::from).find(|path| path.is_file());
    bwrap.map(Cage::Bubblewrap).ok_or_else(|| {
        let installer = INSTALLERS.iter().find(|(program, _)| Path::new(program).exists());
        Fault::new(
            "bubblewrap is not installed",
            "Install the package bubblewrap, then check the cage again.",
            installer.map(|(_, line)| (*line).to_owned()),
        )
    })
}

fn empty_plan() -> Plan {
    let mut draft = Draft::default();
    system::show_system(&mut draft);
    let (variables, ports) = (BTreeMap::new(), Vec::new());
    Plan {
        rules: draft.rules.settle(),
        workspace: "/".into(),
        variables,
        ports,
        listed: Vec::new(),
        mounts: Vec::new(),
    }
}

fn kernel_setting(name: &str) -> Option<String> {
    let text = fs::read_to_string(Path::new("/proc/sys").join(name.replace('.', "/")));
    Some(text.ok()?.trim().to_owned())
}

/// `None` if the namespaces that the computer allows are used up, as an agent could see to.
fn diagnose(bwrap: &Path, said: &str, setting: impl Fn(&str) -> Option<String>) -> Option<Fault> {
    let switches = [("kernel.unprivileged_userns_clone", 1), ("user.max_user_namespaces", 15_000)];
    let off = switches.iter().find(|(name, _)| setting(name).as_deref() == Some("0"));
    if let Some((name, on)) = off {
        return Some(Fault::new(
            "the user namespaces that bubblewrap needs are switched off",
            "Switch them on, then check the cage again.",
            Some(format!(
                "echo {name}={on} | sudo tee /etc/sysctl.d/60-city-hall.conf && sudo sysctl --system"
            )),
        ));
    }
    if ["ENOSPC", "No space left"].iter().any(|words| said.contains(words)) {
        return None;
    }
    if setting("kernel.apparmor_restrict_unprivileged_userns").as_deref() == Some("1") {
        // This lifts the restriction for one program, where the kernel's setting would for all.
        let fix = format!(
            "echo 'abi <abi/4.0>, profile city-hall-bwrap {} flags=(unconfined) {{ userns, }}' \
             | sudo tee /etc/apparmor.d/city-hall-bwrap \
             && sudo apparmor_parser -r /etc/apparmor.d/city-hall-bwrap",
            bwrap.display()
        );
        return Some(Fault::new(
            "AppArmor restricts the user namespaces that bubblewrap needs, as it does on Ubuntu",
            "Give bubblewrap an AppArmor profile that allows them, then check the cage again.",
            Some(fix),
        ));
    }
    Some(Fault::new(
        format!("bubblewrap does not work here ({said})"),
        "Ask whoever looks after this computer to allow user namespaces, then check the cage \
         again. A container or WSL 1 may be unable to.",
        None,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(name: &str, value: &str) -> (String, Option<String>) {
        let setting = |asked: &str| (asked == name).then(|| value.to_owned());
        let fault = diagnose("/usr/bin/bwrap".as_ref(), "no leave", setting).unwrap();
        let status = Computer::default().status(&Err(fault));
        assert_eq!(status.kind, CageKind::None);
        (status.problem.unwrap().message, status.fix)
    }

    #[test]
    fn ubuntu_is_offered_a_profile_for_bubblewrap_alone() {
        let (message, fix) = told("kernel.apparmor_restrict_unprivileged_userns", "1");
        assert!(message.contains("Ubuntu") && message.contains("No agent starts"), "{message}");
        let fix = fix.unwrap();
        assert!(fix.contains("/usr/bin/bwrap flags=(unconfined) { userns, }"), "{fix}");
        assert!(!fix.contains("sysctl"), "{fix}");
    }

    #[test]
    fn a_switch_that_is_off_is_named_and_anything_else_is_quoted() {
        let (_, fix) = told("user.max_user_namespaces", "0");
        assert!(fix.unwrap().contains("user.max_user_namespaces=15000"));
        let (message, fix) = told("user.max_user_namespaces", "63000");
        assert!(message.contains("(no leave)") && fix.is_none(), "{message}");
    }

    #[test]
    fn namespaces_that_are_used_up_are_no_fault_of_the_computer() {
        let said = "nesting depth or /proc/sys/user/max_*_namespaces exceeded (ENOSPC)";
        let with_limit = |limit: &str| {
            let setting =
                |name: &str| Some(if name.starts_with("user") { limit } else { "1" }.into());
            diagnose("/usr/bin/bwrap".as_ref(), said, setting)
        };
        assert_eq!(with_limit("63000"), None);
        assert!(with_limit("0").is_some());
    }
}
