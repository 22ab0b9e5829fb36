//! Setting up: choosing folders, and keeping a half-finished form.

mod browse;
mod computer;
mod drafts;
mod inspect;
mod wsl;

use city_protocol::{commands::SetupCall, frame};

use self::computer::Computer;
use crate::{
    hub::{Hub, blocking},
    prelude::*,
};

pub async fn answer(
    hub: Arc<Hub>,
    owner: Slug,
    city: Option<String>,
    call: SetupCall,
) -> Result<Json> {
    match call {
        SetupCall::FoldersBrowse(input, reply) => {
            let browse = move || browse::view(&Computer::of(&hub.config), &input);
            reply.with(blocking(browse).await?)
        }
        SetupCall::FoldersInspect(input, reply) => {
            let place = hub.city(&owner, city).await?.location().clone();
            let inspect = move || {
                let files = hub.home_of(&place.id, &owner).open(&place.path)?;
                inspect::inspect(
                    &Computer::of(&hub.config),
                    &files,
                    &hub.private_folder(&place.id),
                    &input,
                )
            };
            reply.with(blocking(inspect).await?)
        }
        SetupCall::SkillsCheck(input, reply) => {
            let place = hub.city(&owner, city).await?.location().clone();
            let home = hub.home_of(&place.id, &owner);
            blocking(move || home.open(&place.path)?.check_skill(&input.src)).await?;
            reply.with(Nothing {})
        }
        SetupCall::DraftsGet(input, reply) => {
            let folder = drafts_folder(&hub, &owner, city).await?;
            reply.with(blocking(move || Ok(drafts::read(&folder, &input.name))).await?)
        }
        SetupCall::DraftsSet(input, reply) => {
            let folder = drafts_folder(&hub, &owner, city).await?;
            blocking(move || drafts::write(&folder, &input)).await?;
            reply.with(Nothing {})
        }
    }
}

async fn drafts_folder(hub: &Arc<Hub>, owner: &Slug, city: Option<String>) -> Result<PathBuf> {
    if city.is_none() {
        return Ok(frame::runtime_folder(&hub.config.home).join("drafts").join(owner.as_str()));
    }
    Ok(hub.private_folder(&hub.city(owner, city).await?.location().id).join("drafts"))
}
