//! What Seatbelt is told. No test here runs it.

use std::{ffi::OsStr, os::unix::fs::symlink};

use city_protocol::agent::{Access, Runtime};
use tempfile::TempDir;

use super::*;
use crate::{Folder, GuardedRepository};

struct Mac {
    home: PathBuf,
    launch: Launch,
    _scratch: TempDir,
}

impl Mac {
    fn new(runtime: Runtime) -> Self {
        let scratch = TempDir::new().unwrap();
        let home = scratch.path().canonicalize().unwrap().join("Zoë\")(allow default) @=");
        let folder = |name| private_folder(&home.join(name)).unwrap();
        let mount = |name, access| Folder { path: folder(name), access };
        let launch = Launch {
            folders: vec![mount("work", Access::Write), mount("work/read", Access::Read)],
            hidden: vec![folder("work/app")],
            ..Launch::new(runtime, folder("work/app/ana"), folder("work/app/private"))
        };
        for file in [".claude/.credentials.json", ".claude/settings.json", "Library/Keychains/db"] {
            let path = home.join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        Self { home, launch, _scratch: scratch }
    }

    fn command(&self) -> Result<Command> {
        let path = ("PATH".into(), "/usr/bin:/bin".into());
        let variables = [("HOME".into(), self.home.clone().into()), path].into();
        let program = Program { path: "/bin/sh".into(), args: Vec::new(), variables };
        let needs = Needs { program, tools: None, runtimes: Vec::new() };
        let enclosure = Cage::Seatbelt("sandbox-exec".into()).enclose(&self.launch, &needs)?;
        Ok(enclosure.command("/bin/sh".as_ref(), Stdio::Pipes))
    }

    /// `r` and `w`, as the last line of the profile that matches has it.
    fn rights(&self, path: &str) -> String {
        self.allowed(path, &[("file-read*", "r"), ("file-write*", "w")])
    }

    fn allowed(&self, path: &str, operations: &[(&str, &str)]) -> String {
        let (command, path) = (self.command().unwrap(), self.home.join(path));
        let parameters = command.get_args().filter_map(|word| word.to_str()?.split_once('='));
        let mut filters = Vec::new();
        for (name, place) in parameters {
            filters
                .extend(path.starts_with(place).then(|| format!("(subpath (param \"{name}\"))")));
            filters.extend(
                (path == Path::new(place)).then(|| format!("(literal (param \"{name}\"))")),
            );
        }
        let allows = |operation| {
            let mut lines = profile(&command).lines().rev();
            let last =
                lines.find(|it| it.contains(operation) && filters.iter().any(|f| it.contains(f)));
            last.is_some_and(|line| line.starts_with("(allow "))
        };
        operations
            .iter()
            .copied()
            .filter(|(operation, _)| allows(*operation))
            .map(|(_, letter)| letter)
            .collect()
    }
}

impl Drop for Mac {
    fn drop(&mut self) {
        fs::read_link(own_folder(&self.launch).join("temporary")).and_then(fs::remove_dir_all).ok();
    }
}

fn variable<'a>(command: &'a Command, name: &str) -> &'a str {
    let (_, value) = command.get_envs().find(|(it, _)| *it == name).unwrap();
    value.unwrap().to_str().unwrap()
}

#[test]
fn the_temporary_folder_is_short_its_own_and_made_afresh() {
    let mac = Mac::new(Runtime::Claude);
    let (first, second) = (mac.command().unwrap(), mac.command().unwrap());
    let folder = variable(&second, "TMPDIR");
    assert!(folder.len() < 30 && Path::new(folder).is_dir(), "{folder}");
    assert!(!Path::new(variable(&first, "TMPDIR")).exists());
    assert_eq!(variable(&second, "TMPPREFIX"), format!("{folder}/zsh"));
    assert_eq!(mac.rights("/tmp/another"), "");
}

#[test]
fn only_bun_programs_list_the_folders_above_their_workspace() {
    let lists = |runtime| {
        profile(&Mac::new(runtime).command().unwrap()).contains("(allow file-read-data (literal")
    };
    assert_eq!(
        [Runtime::Claude, Runtime::OpenCode, Runtime::Codex].map(lists),
        [true, true, false]
    );
}

fn profile(command: &Command) -> &str {
    command.get_args().skip_while(|word| *word != "-p").nth(1).unwrap().to_str().unwrap()
}

#[test]
fn the_profile_denies_by_default_and_holds_no_path_of_the_owners() {
    let command = Mac::new(Runtime::Claude).command().unwrap();
    let profile = profile(&command);
    assert!(profile.starts_with("(version 1)\n(deny default)\n"), "{profile}");
    for absent in ["Zoë", "(allow default)", "launchservices", "appleevent", "pasteboard"] {
        assert!(!profile.contains(absent), "{absent} is in {profile}");
    }
    assert_eq!(profile.matches('(').count(), profile.matches(')').count());
}

#[test]
fn the_profile_gives_each_place_the_rights_that_was_planned() {
    let mac = Mac::new(Runtime::Claude);
    for (path, rights) in [
        ("work/plan.md", "rw"),
        ("work/read/plan.md", "r"),
        ("work/app/token", ""),
        ("work/app/bo/notes.md", ""),
        ("work/app/ana/notes.md", "rw"),
        ("work/app/ana/.claude/settings.json", "r"),
        ("work/app/private/role.md", "r"),
        (".ssh/id_ed25519", ""),
        (".claude/projects/earlier.jsonl", ""),
        (".claude/settings.json", "r"),
        (".claude/.credentials.json", "rw"),
        ("/Volumes/Backup/plan.md", ""),
        ("/usr/bin/env", "r"),
    ] {
        assert_eq!(mac.rights(path), rights, "{path}");
    }
}

#[tokio::test]
async fn the_profile_connects_only_to_the_gate_what_was_granted_and_the_agents_own_ports() {
    let mut mac = Mac::new(Runtime::Claude);
    mac.launch.key = Some("the-real-key".to_owned().into());
    let grant = |address: &str| city_protocol::permission::Grant::Local { address: address.into() };
    mac.launch.grants = vec![grant("localhost:5432"), grant("192.168.1.20:631")];
    let variables = [("HOME".into(), mac.home.clone().into())].into();
    let program = Program { path: "/bin/sh".into(), args: Vec::new(), variables };
    let joined = crate::network::Network::shared(&mac.launch, &program, None).unwrap();
    assert_ne!(joined.launch.key, mac.launch.key);

    let variable = |name| joined.program.variables[OsStr::new(name)].to_str().unwrap();
    let key_address = joined.launch.inside.key_address().unwrap();
    let gate = [variable("HTTPS_PROXY"), key_address].map(|url| url.rsplit(':').next().unwrap());
    let ports = gate.into_iter().chain(variable("CITY_PORTS").split(' ')).chain(["5432"]);
    let allowed = |port| format!("(allow network-outbound (remote tcp \"localhost:{port}\"))");
    let needs = Needs { program, tools: None, runtimes: Vec::new() };
    let mut enclosure = Cage::Seatbelt("sandbox-exec".into()).enclose(&mac.launch, &needs).unwrap();
    enclosure.open_ports(joined.ports.clone());
    let command = enclosure.command("/bin/sh".as_ref(), Stdio::Pipes);
    let remote: Vec<_> = profile(&command).lines().filter(|it| it.contains("(remote ")).collect();
    assert_eq!(remote, ports.map(allowed).collect::<Vec<_>>());
    assert!(!profile(&command).contains("mDNSResponder"));
}

#[test]
fn the_profile_connects_to_no_socket_in_a_mount_unless_it_was_granted() {
    let mut mac = Mac::new(Runtime::Codex);
    let path = mac.home.join("work/granted");
    fs::write(&path, "").unwrap();
    mac.launch.grants.push(city_protocol::permission::Grant::Socket { path });
    let calls = ["work/server", "work/read/server", "work/granted"]
        .map(|path| mac.allowed(path, &[("network-outbound", "open")]));
    assert_eq!(calls, ["", "", "open"]);
}

#[test]
fn only_claude_code_can_open_the_keychains_file() {
    let rights = |runtime| Mac::new(runtime).rights("Library/Keychains/db");
    assert_eq!([Runtime::Claude, Runtime::Codex].map(rights), ["rw", ""]);
}

#[test]
fn the_stand_in_home_leads_to_the_real_sign_in_and_the_agents_own_conversations() {
    let mac = Mac::new(Runtime::Claude);
    let command = mac.command().unwrap();
    let (_, home) = command.get_envs().find(|(name, _)| *name == OsStr::new("HOME")).unwrap();
    let real = |path| Path::new(home.unwrap()).join(path).canonicalize().unwrap();
    assert_eq!(real(".claude/.credentials.json"), mac.home.join(".claude/.credentials.json"));
    assert_eq!(real(".claude/projects"), own_folder(&mac.launch).join("projects"));
}

#[test]
fn a_link_that_the_agent_could_have_made_opens_nothing() {
    let mut mac = Mac::new(Runtime::Codex);
    let link = mac.home.join("work/link");
    symlink(mac.home.join("Library"), &link).unwrap();
    mac.launch.folders.push(Folder { path: link, access: Access::Read });
    let message = mac.command().unwrap_err().message;
    assert!(message.contains("work/link, which the agent can change"), "{message}");
}

#[test]
fn the_owners_repository_is_read_only_and_the_agents_git_commits_in_its_own() {
    let mut mac = Mac::new(Runtime::Codex);
    let run = |folder: &Path, path: &OsStr, lines: &str| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", lines]).current_dir(folder).env_clear().env("PATH", path);
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let commit =
        "git -c user.name=A -c user.email=a@example.com -C shop/deep commit -q --allow-empty";
    let (work, usual) = (mac.home.join("work"), OsStr::new("/usr/bin:/bin"));
    let found = format!(
        "git init -q shop && mkdir shop/deep app/private/own && {commit} -m First && \
         cp -R shop/.git app/private/own/git"
    );
    run(&work, usual, &found);
    mac.launch.repositories.push(work.join("shop"));
    mac.launch.git.repositories.push(GuardedRepository {
        real: work.join("shop/.git"),
        private: Some(work.join("app/private/own")),
        identity: String::new(),
    });
    let paths =
        ["shop/a.md", "shop/.git/HEAD", "app/private/own/git/HEAD", "app/private/own/git/config"];
    assert_eq!(paths.map(|it| mac.rights(&format!("work/{it}"))), ["rw", "r", "rw", "r"]);

    let command = mac.command().unwrap();
    let (_, path) = command.get_envs().find(|(name, _)| *name == OsStr::new("PATH")).unwrap();
    let log = "cd shop && git log --format=%s";
    assert_eq!(run(&work, path.unwrap(), &format!("{commit} -m Mine && {log}")), "Mine\nFirst\n");
    assert_eq!(run(&work, usual, log), "First\n");
}
