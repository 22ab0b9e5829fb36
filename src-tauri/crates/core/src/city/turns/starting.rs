//! Waking an agent for its next envelope.

use std::iter::once;

use city_protocol::{Error, Result, Slug, agent::Agent, conversation::EntryBody, frame::variable};
use city_runtimes::{Folder, Launch, ToolServer};
use city_store::{
    database::{Mail, Purpose},
    files,
};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    budget, gates, mailbox, progress, prompts,
    receipts::OpenReceipt,
    revoking::{self, Holder},
    slot::{Awake, Turn},
    transcript, uncaged,
};
use crate::{
    city::{
        OpenCity, access,
        features::{
            FEATURES, changes,
            worktrees::{self, GitGuard},
        },
        reach,
    },
    logged,
    session::{Awakening, Order},
};

/// The agent must have claimed a place.
pub fn begin_turn(city: &mut OpenCity, mail: Mail) -> Result<()> {
    let mail = mailbox::admit(city, &mail);
    let slug = mail.to.clone();

    let slot = city.turns.slots.entry(slug.clone()).or_default();
    let news = slot.mails().filter(|news| news.rides_into(&mail.conversation));
    let news: Vec<_> = news.cloned().collect();
    let (stop, done) = (CancellationToken::new(), CancellationToken::new());
    slot.receipt = Some(OpenReceipt::new(mail.conversation.clone()));
    slot.turn = Some(Turn {
        mail: mail.clone(),
        is_wanted: true,
        news: news.iter().map(|news| news.id.clone()).collect(),
        started_at: city.clock.now(),
        timed_from: city.clock.instant(),
        clock: city.clock.clone(),
        stop: stop.clone(),
        done: done.clone(),
        halt: None,
        counted: None,
        worked: false,
        heard: city.clock.instant(),
        stalled: false,
        said: String::new(),
        saying: None,

        tools: Default::default(),
        doing: None,
        permissions: Vec::new(),
        paused: None,
        _running: city.hub.turns.hold(),
    });
    city.changed = true;
    city.refresh();

    let agent = city.files.agent(slug.as_str())?.clone();
    let orders = wake(city, &agent, &mail)?;
    let mut prompt = prompts::prompt(city, &mail, &news)?;
    prompt.extend(logged(transcript::word_of_undo(city, &mail)).flatten());
    for feature in FEATURES {
        let postscript = logged(feature.postscript(city.effects(), &mail)).flatten();
        prompt.extend(postscript.map(|text| format!("\n\n{text}")));
    }
    if mail.begun {
        transcript::notice(
            city,
            &mail,
            "The last turn was cut short, so this was delivered again.",
        );
    }
    if !matches!(mail.purpose, Purpose::Question { .. } | Purpose::Answer { .. }) {
        let (from, kind, text) = (mail.from.clone(), mail.kind, prompt.clone());
        let body = EntryBody::Received { from, kind, text, attachments: Vec::new() };
        transcript::add_entry(city, &slug, &mail.conversation, body)?;
    }
    // Stored first, so that a crash from here on is known for what it was.
    mailbox::update_mail(city, Mail { begun: true, ..mail.clone() })?;
    let counted = budget::count_turn(city, &mail)?;
    if let Some(turn) = city.turns.slots.get_mut(&slug).and_then(|slot| slot.turn.as_mut()) {
        turn.counted = Some(counted);
    }
    let checkpoint = changes::plan_checkpoint(city.view(), &agent, &mail.conversation);
    orders
        .try_send(Order { prompt, stop, done, checkpoint })
        .map_err(|_| Error::internal("a runtime was lost"))
}

/// Reuses the runtime that is awake, unless anything that it was started with has changed.
fn wake(city: &mut OpenCity, agent: &Agent, mail: &Mail) -> Result<mpsc::Sender<Order>> {
    let (slug, conversation) = (&agent.slug, &mail.conversation);
    let launch = launch(city, agent, mail)?;
    let awake = city.turns.slots.get(slug).and_then(|slot| slot.awake.as_ref());
    let machine = city.hub.machine.fingerprint();
    if let Some(awake) = awake
        .filter(|it| (&it.launch, &it.conversation, it.machine) == (&launch, conversation, machine))
    {
        return Ok(awake.orders.clone());
    }

    let bookmark = city.database.bookmark(slug, conversation)?;
    let recap = logged(prompts::recap(city, slug, conversation)).flatten();
    let token = access::fresh_token(city);
    let withheld =
        FEATURES.iter().flat_map(|it| it.tools_withheld(city.view(), slug, conversation));
    let args = once("mcp".to_owned()).chain(withheld.map(|it| format!("--without={it}")));
    let args = args.collect();
    let (orders, ordered) = mpsc::channel(1);
    let git = GitGuard::new(worktrees::runner(city.view()), &launch.scratch).into();
    let cut = CancellationToken::new();
    let holder = Holder::Runtime { agent: slug.clone(), conversation: conversation.clone() };
    let cutoff = revoking::note_program(city, holder, cut.clone());
    let slot = city.turns.slots.entry(slug.clone()).or_default();
    let awakening = Awakening {
        cutoff,
        git,
        _ticket: slot.ticket.clone().ok_or_else(|| {
            Error::internal("a turn began before its agent was let in by the queue")
        })?,
        hub: city.hub.clone(),
        city: city.location.id.clone(),
        agent: slug.clone(),
        launch: launch.clone(),
        tools: ToolServer {
            command: city.hub.config.program.clone(),
            args,
            env: vec![
                (variable::BUS.to_owned(), city.hub.bus_url()),
                (variable::TOKEN.to_owned(), token.clone()),
            ],
        },
        resume: bookmark.filter(|it| it.runtime == agent.runtime).map(|bookmark| bookmark.id),
        recap,
        writer: city.inbox.clone(),
        after: slot.session.take(),
    };
    slot.session = Some((city.turns.launcher)(awakening, ordered));
    slot.awake = Some(Awake {
        token,
        conversation: conversation.clone(),
        launch,
        orders: orders.clone(),
        cut,
        last_used: city.clock.instant(),
        machine,
        screen: None,
    });
    Ok(orders)
}

fn launch(city: &OpenCity, agent: &Agent, mail: &Mail) -> Result<Launch> {
    let scratch =
        city.hub.private_folder(&city.location.id).join("agents").join(agent.slug.as_str());
    files::create_private_folder(&scratch)?;
    let reach = reach::reach(city, &agent.slug, Some(&mail.conversation));
    let present = reach.into_iter().filter(|mount| !mount.missing);
    let mut launch = Launch {
        model: agent.model.clone(),
        effort: agent.effort.clone(),
        approvals: agent.approvals,
        caged: agent.caged,
        grants: agent.grants.iter().filter(|it| !it.is_for_hosts()).cloned().collect(),
        owner: Some(gates::gate_for_runtime(city, &agent.slug, &mail.conversation)),
        hidden: city.hidden(),
        needs_no_agreement: uncaged::plays_the_demo(city, &agent.slug),
        skills: city.files.skills(&agent.slug).into_iter().map(|skill| skill.path).collect(),
        instructions: prompts::instructions(city, agent, &mail.conversation)?,
        folders: present.map(|mount| Folder { path: mount.target, access: mount.access }).collect(),
        ..Launch::new(agent.runtime.clone(), city.files.workspace(&agent.slug)?, scratch)
    };
    FEATURES.iter().try_for_each(|feature| feature.equip(city.view(), mail, &mut launch))?;
    Ok(launch)
}

/// Stops every runtime and finishes no envelope, so that the next core delivers them again.
pub fn stop_all(city: &mut OpenCity) {
    for agent in city.turns.slots.keys().cloned().collect::<Vec<Slug>>() {
        progress::close_entries(city, &agent);
    }
    for slot in std::mem::take(&mut city.turns.slots).into_values() {
        if let Some(turn) = &slot.turn {
            turn.stop.cancel();
        }
    }
}
