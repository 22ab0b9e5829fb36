//! The demo: a throw-away city whose agents follow scripts, over the real bus and rules.

use city_protocol::{
    agent::{AddAgent, Runtime},
    city::{City, CreateCity},
    commands::{self, Command},
    frame::{self, Request},
};
use city_store::files;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::{
    city::Credential,
    hub::{Hub, blocking},
    prelude::*,
    secret,
};

static FOLDERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../templates/demo/folders");
const STORY: &str = include_str!("../../../../templates/demo/story.json");

#[derive(Deserialize)]
struct Story {
    city: CreateCity,
    question: String,
    /// The plan of a register that is kept while the story plays.
    register: Value,
    chair: Value,
    agents: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    /// Its mounts are named relative to the story's folders.
    agent: AddAgent,
    script: Value,
}

fn all_demos(home: &Path) -> PathBuf {
    frame::runtime_folder(home).join("demos")
}

pub fn root(home: &Path, city: &CityId) -> PathBuf {
    all_demos(home).join(city.as_str())
}

/// Whether an agent of a demo still only plays one of the scripts that we wrote for it.
pub fn is_scripted(hub: &Hub, city: &CityId, agent: &Agent) -> bool {
    let Runtime::Acp(line) = &agent.runtime else { return false };
    let words = shell_words::split(line).unwrap_or_default();
    let [program, verb, script] = words.as_slice() else { return false };
    hub.is_demo(city)
        && agent.grants.is_empty()
        && (Path::new(program), verb.as_str()) == (&hub.config.program, "scripted-agent")
        && Path::new(script).parent() == Some(&root(&hub.config.home, city))
}

pub fn clear(home: &Path) {
    remove(&all_demos(home));
}

/// Links are removed as links, so a folder that the owner mounted in a demo is safe.
pub fn remove(folder: &Path) {
    crate::logged(city_files::remove_folder(folder));
}

pub async fn start(hub: &Arc<Hub>, owner: &Slug, fast: bool) -> Result<City> {
    let story: Story = serde_json::from_str(STORY).map_err(Error::internal)?;
    let question = (commands::Ask::NAME, json!({ "text": story.question }));
    let register = (commands::RoutineSet::NAME, json!({ "plan": story.register }));
    let (shared, owner) = (hub.clone(), owner.clone());
    let city = blocking(move || build(&shared, &owner, story, fast)).await?;
    for (command, input) in [register, question] {
        let (id, command) = (secret(), command.to_owned());
        let request = Request { id, command, city: None, acting_as: None, sync: None, input };
        hub.open(&city)?.request(Credential::Owner, request).await?;
    }
    Ok(city)
}

fn build(hub: &Hub, owner: &Slug, mut story: Story, fast: bool) -> Result<City> {
    let id = hub.begin_demo();
    let root = hub.root_of(&id);
    let folders = root.join("folders");
    files::create_private_folder(&folders)?;
    FOLDERS.extract(&folders).map_err(|error| Error::io("write", &folders, error))?;

    let scripted = |number: usize, mut script: Value| -> Result<Option<Runtime>> {
        if fast {
            hurry(&mut script);
        }
        let path = root.join(format!("script-{number}.json"));
        files::write(&path, script.to_string().as_bytes())?;
        let (program, path) = (hub.config.program.to_string_lossy(), path.to_string_lossy());
        Ok(Some(Runtime::Acp(shell_words::join([&*program, "scripted-agent", &*path]))))
    };
    story.city.runtime = scripted(0, story.chair)?;
    let home = hub.home_of(&id, owner);
    let city = home.create_at(&root.join("city"), id, &story.city)?;
    let mut city_files = home.open(&city.path)?;
    for (Part { mut agent, script }, number) in story.agents.into_iter().zip(1..) {
        agent.runtime = scripted(number, script)?;
        agent.mounts.iter_mut().for_each(|mount| mount.src = folders.join(&mount.src));
        city_files.add_agent(&agent)?;
    }
    Ok(city)
}

/// Takes the pauses out of a script.
fn hurry(script: &mut Value) {
    match script {
        Value::Array(items) => items.iter_mut().for_each(hurry),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match key.as_str() {
            "pace" | "sleep" => *value = json!(0),
            _ => hurry(value),
        }),
        _ => {}
    }
}
