//! All that waits for the owner, in every city.

use city_protocol::{
    agent::{AgentStatus, Presence},
    city::{Fault, Overview},
    overview::{CityActivity, Inbox, Need, NeedSubject},
};
use futures_util::future::join_all;

use super::{everyone, one_line};
use crate::{
    city::Pending,
    hub::{Hub, blocking},
    prelude::*,
};

/// How long one city may keep the others' needs from the owner.
const PATIENCE: Duration = Duration::from_secs(5);

const CANNOT_OPEN: &str = "This city cannot be opened";

pub async fn gather(hub: &Arc<Hub>, owner: &Slug) -> Result<Inbox> {
    let home = hub.home(owner);
    let (own, unreadable) = blocking(move || Ok(home.cities())).await?;
    let demos: Vec<_> = hub.demos(owner).into_iter().map(|place| place.id).collect();
    let named_demos = demos.iter().map(|id| (id.clone(), "The demo".to_owned()));
    let all = own.into_iter().map(|city| (city.id, city.name)).chain(named_demos);
    let asked = all.map(|(id, name)| async move { (status(hub, owner, &id).await, id, name) });

    let mut inbox = Inbox { needs: Vec::new(), cities: Vec::new() };
    for (status, id, name) in join_all(asked).await {
        match status {
            Ok((overview, pending)) => {
                inbox.cities.push(activity(&overview));
                inbox
                    .needs
                    .extend(pending.into_iter().map(|it| need(Some(&id), &overview.city.name, it)));
            }
            // It was archived while it was being asked.
            Err(error) if error.code == Code::NotFound || demos.contains(&id) => {}
            Err(error) => {
                let (detail, about) = (error.message.clone(), NeedSubject::Unreachable { error });
                inbox.needs.push(need(
                    Some(&id),
                    &name,
                    Pending::new(about, "unreachable", CANNOT_OPEN, detail),
                ));
            }
        }
    }
    inbox.needs.extend(unreadable.into_iter().map(unreadable_city));
    Ok(inbox)
}

async fn status(hub: &Arc<Hub>, owner: &Slug, id: &CityId) -> Result<(Overview, Vec<Pending>)> {
    let asked = async { hub.city(owner, Some(id.to_string())).await?.needs().await };
    tokio::time::timeout(PATIENCE, asked).await.unwrap_or_else(|_| {
        let hint = "Check that the disk that holds it is connected, then try again.";
        Err(Error::new(Code::Unavailable, "It did not answer in time.", hint))
    })
}

fn activity(overview: &Overview) -> CityActivity {
    let works = |agent: &AgentStatus| {
        agent.turn.is_some() || matches!(agent.presence, Presence::Queued | Presence::Limited)
    };
    CityActivity {
        id: overview.city.id.clone(),
        name: overview.city.name.clone(),
        paused: overview.paused.is_some(),
        // A turn that waits for permission may have been put to sleep.
        working: everyone(overview).any(works) || !overview.permissions.is_empty(),
    }
}

fn unreadable_city(fault: Fault) -> Need {
    let folder = if fault.path.is_dir() { Some(&*fault.path) } else { fault.path.parent() };
    let name = folder.and_then(|folder| folder.file_name()).unwrap_or_default();
    let (key, detail) = (format!("fault/{}", fault.path.display()), &fault.message);
    let about = NeedSubject::Fault { fault: fault.clone() };
    need(None, &name.to_string_lossy(), Pending::new(about, key, CANNOT_OPEN, detail))
}

fn need(city: Option<&CityId>, city_name: &str, pending: Pending) -> Need {
    let Pending { about, key, title, detail } = pending;
    let id = city.map_or_else(|| key.clone(), |city| format!("{city}/{key}"));
    let (title, detail) = (one_line(&title), one_line(&detail));
    Need { id, city: city.cloned(), city_name: city_name.to_owned(), title, detail, about }
}
