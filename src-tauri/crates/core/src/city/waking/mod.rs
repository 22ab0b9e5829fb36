//! Gets an agent's next turn ready: its runtime's launch and its prompt, with each feature's part.

mod prompts;

use city_protocol::{
    conversation::{EntryBody, WhichConversation},
    frame::variable,
    permission::Grant,
};
use city_runtimes::{Folder, Launch, ToolServer};
use city_store::{database::Mail, files};
use tokio_util::sync::CancellationToken;

use super::{
    GitGuard, OpenCity, Plan, Remote, access,
    features::{FEATURES, memory},
    programs::{self, Holder},
    turns::transcript,
};
use crate::{
    prelude::*,
    session::{Ahead, Awakening, Report, TurnPlan},
};
pub use prompts::envelope_of;

/// All that a turn is given, while the features add to it.
pub struct Outfit<'a> {
    pub agent: &'a Agent,
    pub conversation: &'a ConversationId,
    /// A change to it, or to `sections`, restarts the runtime.
    pub launch: Launch,
    /// Parts of what the agent is told when its runtime starts.
    pub sections: Vec<String>,
    /// The tools that it is not offered. To gain one restarts the runtime.
    pub withheld: Vec<&'static str>,
    pub checkpoint: Option<Plan>,
    pub git: Option<GitGuard>,
}

pub fn begin_turns(city: &mut OpenCity) {
    while let Some((mail, news)) = city.turns.begin_next(&city.base) {
        if let Err(error) = prepare(city, &mail, &news) {
            let ended = Report::Ended { end: Err(error), bookmark: None };
            city.turns.report(&city.base, &mail.to, ended);
            city.hear_endings();
        }
    }
}

/// Starts a runtime for a message that the owner is writing. Whatever keeps it from starting is
/// said when that message comes.
pub fn wake_ahead(city: &mut OpenCity, input: &WhichConversation) -> Result<()> {
    city.refresh();
    let (agent, conversation) = (city.files.agent(&input.agent)?.clone(), &input.conversation);
    // A program or a server of the owner's own may do anything as it starts.
    let is_known = agent.runtime.is_named()
        && !agent.grants.iter().any(|grant| matches!(grant, Grant::Server { .. }));
    let is_wanted = is_known && conversation.is_with_owner() && city.files.city().writable;
    if !is_wanted || !city.turns.is_free(city, &agent.slug) {
        return Ok(());
    }
    let Ok(mut outfit) = outfit(city, &agent, conversation) else { return Ok(()) };
    if city.turns.make_room(&city.base, (&agent.slug, conversation), &outfit.launch) {
        let ahead = Some(Ahead { checkpoint: outfit.checkpoint.take() });
        let session = Awakening { ahead, ..session(city, outfit)? };
        city.turns.wake(&city.base, session)?;
    }
    Ok(())
}

fn prepare(city: &mut OpenCity, mail: &Mail, news: &[Mail]) -> Result<()> {
    city.refresh();
    let agent = city.files.agent(mail.to.as_str())?.clone();
    let mut outfit = outfit(city, &agent, &mail.conversation)?;
    let checkpoint = outfit.checkpoint.take();
    let is_fresh = !city.turns.is_awake_for(city, mail, &outfit.launch, &outfit.withheld);
    if is_fresh {
        let session = session(city, outfit)?;
        city.turns.wake(&city.base, session)?;
    }
    let is_fresh = is_fresh || city.turns.take_ahead(&mail.to);
    let mut prompt = prompts::prompt(city, mail, news)?;
    prompt.extend(logged(transcript::word_of_undo(city, mail)).flatten());
    let mut has_news = !news.is_empty();
    for feature in FEATURES {
        let postscript = logged(feature.postscript(city.effects(), mail)).flatten();
        has_news |= postscript.is_some();
        prompt.extend(postscript.map(|text| format!("\n\n{text}")));
    }
    if mail.begun {
        transcript::notice(city, mail, "The last turn was cut short, so this was delivered again.");
    }
    if !mail.is_talk() {
        let (from, kind, text) = (mail.from.clone(), mail.kind, prompt.clone());
        let body =
            EntryBody::Received { from, kind, text, attachments: Vec::new(), citations: None };
        transcript::add_entry(city, &mail.to, &mail.conversation, body)?;
    }
    // After the entry, which would otherwise keep the words of a memory that is deleted.
    let recalled = memory::for_turn(city.effects(), mail, &prompt, is_fresh, has_news);
    let prompt = memory::before(logged(recalled).flatten(), prompt);
    city.turns.deliver(&city.base, &mail.to, TurnPlan { prompt, checkpoint })
}

fn outfit<'a>(
    city: &OpenCity,
    agent: &'a Agent,
    conversation: &'a ConversationId,
) -> Result<Outfit<'a>> {
    let scratch = city.private_folder.join("agents").join(agent.slug.as_str());
    files::create_private_folder(&scratch)?;
    let mut mounts = city.view().reach(&agent.slug, Some(conversation));
    let present = mounts.iter().filter(|mount| !mount.missing);
    let launch = Launch {
        provider_id: agent.provider.clone(),
        private: city.files.city().private,
        model: agent.model.clone(),
        effort: agent.effort.clone(),
        approvals: agent.approvals,
        caged: agent.caged,
        grants: agent.grants.iter().filter(|it| !it.is_for_hosts()).cloned().collect(),
        owner: Some(city.turns.gates().for_runtime(&city.files, &agent.slug, conversation)),
        hidden: city.hidden(),
        needs_no_agreement: city.plays_the_demo(&agent.slug),
        skills: city.files.skills(&agent.slug).into_iter().map(|skill| skill.path).collect(),
        folders: present.map(|it| Folder { path: it.target.clone(), access: it.access }).collect(),
        ..Launch::new(agent.runtime.clone(), city.files.workspace(&agent.slug)?, scratch)
    };
    let (sections, withheld, checkpoint, git) = Default::default();
    let mut outfit = Outfit { agent, conversation, launch, sections, withheld, checkpoint, git };
    FEATURES.iter().try_for_each(|feature| feature.equip(city.view(), &mut outfit))?;
    // It is told of the mounts on its card, where they are for this conversation.
    mounts.retain(|mount| agent.mounts.iter().any(|own| own.name == mount.name));
    let told = Agent { mounts, ..agent.clone() };
    outfit.launch.instructions = prompts::instructions(city, &told, &outfit.sections)?;
    Ok(outfit)
}

fn session(city: &mut OpenCity, outfit: Outfit) -> Result<Awakening> {
    let Outfit { agent: Agent { slug, runtime, .. }, conversation, launch, withheld, git, .. } =
        outfit;
    let git = git.ok_or_else(|| Error::internal("no feature guards the owner's repositories"))?;
    let bookmark = city.database.bookmark(slug, conversation)?;
    let token = access::fresh_token(city);
    let without = withheld.iter().map(|tool| format!("--without={tool}"));
    let env = [(variable::BUS, city.hub.bus_url()), (variable::TOKEN, token.clone())];
    let holder = Holder::Runtime { agent: slug.clone(), conversation: conversation.clone() };
    Ok(Awakening {
        cutoff: programs::note(city, holder, CancellationToken::new()),
        machine: city.hub.machine.clone(),
        city: city.location.id.clone(),
        agent: slug.clone(),
        conversation: conversation.clone(),
        tools: ToolServer {
            command: city.hub.config.program.clone(),
            args: ["mcp".to_owned()].into_iter().chain(without).collect(),
            env: env.map(|(name, value)| (name.to_owned(), value)).into(),
        },
        resume: bookmark.filter(|it| it.runtime == *runtime).map(|bookmark| bookmark.id),
        recap: logged(prompts::recap(city, slug, conversation)).flatten(),
        writer: Remote::to(city),
        git: git.into(),
        ahead: None,
        launch,
        withheld,
        token,
    })
}
