//! The owner's view of all the folders that the city's agents were given.

use city_protocol::{
    agent::MountKind,
    commands::FilesCall,
    files::{ChangeTurn, CityFolder, FindTurn, FolderListing, Holder},
    permission::Grant,
};

use super::{documents, prelude::*};

const ASKED_CHARS: usize = 200;

pub fn answer_files(city: &mut Effects, caller: &Caller, call: FilesCall) -> Result<Reply> {
    use FilesCall::*;
    match call {
        FilesFolders(_, reply) => {
            let roster = city.refresh().roster();
            let folder = |Mount { name, target, kind, missing, .. }| CityFolder {
                holders: holders(&roster, &target),
                is_file: kind == MountKind::File,
                name,
                target,
                missing,
            };
            reply
                .with(documents::all_mounts(city).into_iter().map(folder).collect())
                .map(Reply::Now)
        }
        FilesList(input, reply) => {
            let (reader, roster) =
                (documents::owners_reader(city, caller, None)?, city.files().roster());
            later(move || reply.with(with_holders(reader.browse(&input)?, &roster)))
        }
        FilesUnread(input, reply) => {
            let reader = documents::owners_reader(city, caller, None)?;
            later(move || reply.with(reader.unread(&input)?))
        }
        FilesSearch(input, reply) => {
            let reader = documents::owners_reader(city, caller, None)?;
            later(move || reply.with(reader.find_files(&input)?))
        }
        FilesTurn(input, reply) => {
            let find = turn(city, input);
            later(move || reply.with(find()?))
        }
        FilesView(input, reply) => {
            let reader = documents::owners_reader(city, caller, input.agent.as_ref())?;
            later(move || reply.with(reader.view(&input)?))
        }
        FilesBoxes(input, reply) => {
            let reader = documents::owners_reader(city, caller, input.agent.as_ref())?;
            later(move || reply.with(reader.boxes(&input)?))
        }
    }
}

fn turn(city: &CityView, input: FindTurn) -> impl FnOnce() -> Result<ChangeTurn> + use<> {
    let FindTurn { agent, conversation, change_id } = input;
    let (is_sealed, messages) = (city.journals().is_sealed(&agent, &conversation), city.messages());
    move || {
        let found = messages.turn_of(&agent, &conversation, change_id.as_str())?;
        let (entry, asked) = found.filter(|_| !is_sealed).unzip();
        let asked = asked.flatten().map(|text| text.chars().take(ASKED_CHARS).collect());
        Ok(ChangeTurn { entry, asked })
    }
}

fn with_holders(mut listing: FolderListing, roster: &[Agent]) -> FolderListing {
    listing.holders = holders(roster, &listing.file);
    let given: BTreeSet<_> = roster.iter().flat_map(given).map(|(target, ..)| target).collect();
    for entry in &mut listing.entries {
        let file = listing.file.join(&entry.name);
        if given.contains(file.as_path()) {
            entry.holders = holders(roster, &file);
        }
    }
    listing
}

/// Each path that an agent was given, with what it may do there and what it calls it.
fn given(agent: &Agent) -> impl Iterator<Item = (&Path, Access, String)> {
    let granted = agent.grants.iter().filter_map(|grant| match grant {
        Grant::Folder { path } => Some((path.as_path(), Access::Write, path.display().to_string())),
        _ => None,
    });
    granted
        .chain(agent.mounts.iter().map(|it| (it.target.as_path(), it.access, it.name.to_string())))
}

/// Of an agent's folders within each other, the innermost decides.
fn holders(roster: &[Agent], file: &Path) -> Vec<Holder> {
    let holder = |agent: &Agent| {
        let around = given(agent).filter(|(target, ..)| file.starts_with(target));
        let (target, access, name) = around.max_by_key(|(target, ..)| target.iter().count())?;
        let below = file.strip_prefix(target).ok()?.iter();
        let path = below.fold(name, |path, step| format!("{path}/{}", step.to_string_lossy()));
        Some(Holder { agent: agent.slug.clone(), access, path })
    };
    roster.iter().filter_map(holder).collect()
}
