//! All that waits for the owner, in every city.

use std::{sync::Arc, time::Duration};

use city_protocol::{
    CityId, Code, Error, Nothing, Result, Slug,
    agent::{AgentStatus, Presence, ToolKind},
    city::{Fault, Overview},
    commands::CityStatus,
    overview::{CityActivity, Inbox, Need, NeedSubject},
    usage::Pause,
};
use futures_util::future::join_all;

use super::{ask, one_line};
use crate::hub::{Hub, blocking};

/// How long one city may keep the others' needs from the owner.
const PATIENCE: Duration = Duration::from_secs(5);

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
            Ok(overview) => {
                inbox.cities.push(activity(&overview));
                inbox.needs.extend(needs(&overview));
            }
            // It was archived while it was being asked.
            Err(error) if error.code == Code::NotFound || demos.contains(&id) => {}
            Err(error) => inbox.needs.push(Need {
                id: format!("{id}/unreachable"),
                city: Some(id),
                city_name: name,
                title: "This city cannot be opened".to_owned(),
                detail: one_line(&error.message),
                about: NeedSubject::Unreachable { error },
            }),
        }
    }
    inbox.needs.extend(unreadable.into_iter().map(unreadable_city));
    Ok(inbox)
}

async fn status(hub: &Arc<Hub>, owner: &Slug, id: &CityId) -> Result<Overview> {
    let asked = async {
        let city = hub.city(owner, Some(id.to_string())).await?;
        ask::<CityStatus>(&city, Nothing {}).await
    };
    tokio::time::timeout(PATIENCE, asked).await.unwrap_or_else(|_| {
        let hint = "Check that the disk that holds it is connected, then try again.";
        Err(Error::new(Code::Unavailable, "It did not answer in time.", hint))
    })
}

pub fn everyone(overview: &Overview) -> impl Iterator<Item = &AgentStatus> {
    [&overview.seat].into_iter().chain(&overview.agents)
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

fn needs(overview: &Overview) -> Vec<Need> {
    let city = &overview.city;
    let name = |slug: &Slug| {
        let agent = everyone(overview).find(|it| it.agent.slug == *slug);
        agent.map_or_else(|| slug.to_string(), |it| it.agent.name.clone())
    };
    let mut needs = Vec::new();
    let mut add = |key: String, title: &str, detail: &str, about| {
        needs.push(Need {
            id: format!("{}/{key}", city.id),
            city: Some(city.id.clone()),
            city_name: city.name.clone(),
            title: one_line(title),
            detail: one_line(detail),
            about,
        });
    };

    if overview.paused == Some(Pause::Budget) {
        let detail = "The city is paused. Resuming allows as much again today.";
        add("budget".to_owned(), "Today’s budget is spent", detail, NeedSubject::Budget);
    }
    for permission in &overview.permissions {
        let wish = match &permission.host {
            Some(host) if permission.conversation.committee().is_none() => format!("reach {host}"),
            _ => wish(permission.kind).to_owned(),
        };
        let title = format!("{} wants to {wish}", name(&permission.agent));
        // What a member runs or writes can give its position away.
        let detail = match permission.conversation.committee() {
            Some(_) => "It is working for a committee.",
            None if permission.host.is_some() => "It could send there whatever it can read.",
            None => &permission.title,
        };
        let about = NeedSubject::Permission { permission: permission.clone() };
        add(permission.id.to_string(), &title, detail, about);
    }
    for chain in &overview.chains {
        let detail = format!(
            "They have woken each other {} times with no word from you. {} is next.",
            chain.depth,
            name(&chain.agent)
        );
        let about = NeedSubject::Chain { chain: chain.clone() };
        add(chain.envelope_id.to_string(), "Should your agents go on?", &detail, about);
    }
    for committee in overview.committees.iter().filter(|it| it.needs_owner) {
        let step = committee.waiting.last().map_or(0, |duty| duty.seq);
        let (key, question) = (format!("{}/{step}", committee.id), &committee.question);
        let about = NeedSubject::Committee { committee: committee.clone() };
        add(key, "A committee is waiting for you", question, about);
    }
    for pending in &overview.pending {
        let about = NeedSubject::Matter { matter: pending.matter.clone() };
        add(pending.key.clone(), &pending.title, &pending.detail, about);
    }
    for AgentStatus { agent, presence, turn, trouble, .. } in everyone(overview) {
        let (slug, name) = (&agent.slug, &agent.name);
        if let Some(turn) = turn.as_ref().filter(|_| *presence == Presence::Stalled) {
            add(
                format!("stall/{slug}/{}", turn.started_at),
                &format!("{name} has gone silent"),
                "It may be busy with a long job. You can wait, or stop it.",
                NeedSubject::Stall { agent: slug.clone() },
            );
        }
        if let Some(error) = trouble.as_ref().filter(|_| *presence != Presence::Limited) {
            let about = NeedSubject::Failure { agent: slug.clone(), error: error.clone() };
            let title = format!("{name} could not finish");
            add(format!("failure/{slug}"), &title, &error.message, about);
        }
    }
    // A setback is among the pending matters.
    let is_setback = |fault: &Fault| overview.setbacks.iter().any(|it| it.fault == *fault);
    for (index, fault) in overview.faults.iter().enumerate().filter(|(_, it)| !is_setback(it)) {
        let earlier = overview.faults[..index].iter().filter(|it| it.path == fault.path).count();
        let key = format!("fault/{}/{earlier}", fault.path.display());
        let about = NeedSubject::Fault { fault: fault.clone() };
        add(key, "A file cannot be used", &fault.message, about);
    }
    needs
}

fn unreadable_city(fault: Fault) -> Need {
    let folder = if fault.path.is_dir() { Some(&*fault.path) } else { fault.path.parent() };
    let name = folder.and_then(|folder| folder.file_name()).unwrap_or_default();
    Need {
        id: format!("fault/{}", fault.path.display()),
        city: None,
        city_name: name.to_string_lossy().into_owned(),
        title: "This city cannot be opened".to_owned(),
        detail: one_line(&fault.message),
        about: NeedSubject::Fault { fault },
    }
}

fn wish(kind: ToolKind) -> &'static str {
    match kind {
        ToolKind::Read => "read outside its folders",
        ToolKind::Search => "search outside its folders",
        ToolKind::Edit => "change a file",
        ToolKind::Run => "run a command",
        ToolKind::Fetch => "look on the web",
        ToolKind::City => "act in the city",
        ToolKind::Other => "use a tool",
    }
}
