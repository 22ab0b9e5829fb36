//! What a city remembers from one conversation to the next.

mod origin;
mod recall;

use std::cell::OnceCell;

use city_protocol::{
    commands::MemoryCall,
    conversation::{EntryBody, WhichConversation},
    memory::{EditMemory, KeepMemory, MAX_MEMORY_CHARS, MemoryId, MemoryItem, MemoryKept},
};
use city_rules::{memory::Memories, text::one_line};
use city_store::memory as file;

use super::prelude::*;
pub use recall::{before, for_turn, recalled};

const MAX_MEMORIES: usize = 2_000;
const MAX_WAITING: usize = 50;

/// The file, as it was last read or written.
#[derive(Default)]
pub struct Memory(OnceCell<Memories>);

pub struct MemoryFeature;

impl Feature for MemoryFeature {
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let pending = memories(city)?.current().filter(|it| it.waiting).map(|it| {
            let title = "An agent wants to remember something";
            Pending::about(Matter::Memory, format!("memory/{}", it.id), title, &it.text)
        });
        Ok(pending.collect())
    }
}

fn memories(city: &CityView) -> Result<&Memories> {
    let Memory(known) = city.own::<Memory>();
    if let Some(all) = known.get() {
        return Ok(all);
    }
    let all = file::read(city.private_folder())?;
    Ok(known.get_or_init(|| all))
}

fn change(city: &mut Effects, change: impl FnOnce(&mut Memories)) -> Result<()> {
    *city.own_mut::<Memory>() = Memory(file::change(city.private_folder(), change)?.into());
    city.mark_changed(Topic::Memory, None);
    Ok(())
}

/// For a change that takes words away. The backups go first, so that no crash leaves one with them.
fn change_everywhere(city: &mut Effects, to: impl Fn(&mut Memories)) -> Result<()> {
    city.private_copies().iter().try_for_each(|copy| file::change(copy, &to).map(drop))?;
    change(city, to)
}

pub fn answer_memory(city: &mut Effects, caller: &Caller, call: MemoryCall) -> Result<Reply> {
    use MemoryCall::*;
    let done = Nothing {};
    let now = match call {
        MemoryList(_, reply) => reply.with(list(city, caller)?),
        MemoryKeep(input, reply) => reply.with(keep(city, caller, input)?),
        MemoryEdit(input, reply) => edit(city, &input).and(reply.with(done)),
        MemoryAccept(input, reply) => {
            let id = find(city, &input.memory_id)?.id.clone();
            change(city, |all| {
                all.0.iter_mut().filter(|it| it.id == id).for_each(|it| it.waiting = false)
            })?;
            reply.with(done)
        }
        MemoryUndo(input, reply) => {
            let ids = [find(city, &input.memory_id)?.id.clone()];
            change_everywhere(city, |all| all.remove(&ids)).and(reply.with(done))
        }
        MemoryDelete(input, reply) => {
            let ids = memories(city)?.with_corrected(&find(city, &input.memory_id)?.id);
            change_everywhere(city, |all| all.remove(&ids)).and(reply.with(done))
        }
    };
    now.map(Reply::Now)
}

/// Deletes what was remembered in a conversation that is being erased.
pub fn forget_conversation(city: &mut Effects, which: &WhichConversation) -> Result<()> {
    let agent = &city.files().agent(&which.agent)?.slug;
    let ids = memories(city)?.made_in(agent, &which.conversation);
    if ids.is_empty() { Ok(()) } else { change_everywhere(city, |all| all.remove(&ids)) }
}

fn no_such(id: &MemoryId) -> Error {
    let hint = "It may have been deleted or corrected. List the memories to see them.";
    Error::new(Code::NotFound, format!("There is no memory {id}."), hint)
}

fn find<'a>(city: &'a CityView, id: &MemoryId) -> Result<&'a MemoryItem> {
    memories(city)?.current().find(|it| it.id == *id).ok_or_else(|| no_such(id))
}

fn list(city: &CityView, caller: &Caller) -> Result<Vec<MemoryItem>> {
    let all = memories(city)?;
    if let Some(agent) = caller.actor.agent() {
        return Ok(all.reaching(agent).cloned().collect());
    }
    let corrects = |it: &MemoryItem| Some(all.get(it.replaces.as_ref()?)?.text.clone());
    Ok(all.current().map(|it| MemoryItem { corrects: corrects(it), ..it.clone() }).collect())
}

/// Characters that cannot be seen are dropped, so that the owner reads all that an agent will.
fn sentence(text: &str) -> Result<String> {
    let is_unseen = |it: char| matches!(it, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e01ef}');
    let text = one_line(&text.replace(is_unseen, ""));
    if !(1..=MAX_MEMORY_CHARS).contains(&text.chars().count()) {
        let message =
            format!("`text` was refused: a memory has 1 to {MAX_MEMORY_CHARS} characters.");
        let hint =
            "Keep one sentence at a time. Longer guidance belongs in the standing instructions.";
        return Err(Error::new(Code::InvalidInput, message, hint)
            .at("text", format!("It must have 1 to {MAX_MEMORY_CHARS} characters.")));
    }
    Ok(text)
}

fn edit(city: &mut Effects, input: &EditMemory) -> Result<()> {
    let old = find(city, &input.memory_id)?.clone();
    let text = input.text.as_deref().map_or(Ok(old.text), sentence)?;
    let agent = match &input.agent {
        Some(name) => Some(city.files().agent(name)?.slug.clone()),
        None => old.agent.filter(|_| input.everyone != Some(true)),
    };
    let edited_at = Some(city.now());
    change_everywhere(city, |all| {
        for it in all.0.iter_mut().filter(|it| it.id == old.id) {
            (it.text, it.agent, it.edited_at) = (text.clone(), agent.clone(), edited_at);
        }
    })
}

fn keep(city: &mut Effects, caller: &Caller, input: KeepMemory) -> Result<MemoryKept> {
    check_unsealed(city, caller)?;
    let (text, keeper, all) = (sentence(&input.text)?, caller.actor.agent(), memories(city)?);
    let may_correct = |it: &&MemoryItem| {
        !it.waiting && keeper.is_none_or(|keeper| it.agent.as_ref().is_none_or(|it| it == keeper))
    };
    let earlier = input.replaces.as_ref();
    let earlier =
        earlier.map(|id| find(city, id).ok().filter(may_correct).ok_or_else(|| no_such(id)));
    let earlier = earlier.transpose()?;
    let agent = match (&input.agent, input.everyone, earlier) {
        (Some(_), ..) if keeper.is_some() => {
            let message = "Only the owner may give `agent`.";
            return Err(Error::new(Code::Forbidden, message, "Use `everyone`."));
        }
        (Some(name), ..) => Some(city.files().agent(name)?.slug.clone()),
        (_, Some(true), _) => None,
        // One agent's correction must not take a memory away from the others.
        (_, _, Some(earlier)) => earlier.agent.clone(),
        (_, Some(false), _) => keeper.cloned(),
        _ => keeper.filter(|it| !it.is_seat()).cloned(),
    };
    let waiting = keeper.is_some() && !origin::is_the_owners(city, caller, &text, earlier)?;
    let reply = |id, waiting| {
        let next = match waiting {
            false => "It is remembered.",
            true => {
                "It is not remembered yet. It waits for the owner, since it may not be their own words. Tell them so."
            }
        };
        MemoryKept { id, waiting, next: next.into() }
    };
    let is_same =
        |it: &&MemoryItem| it.text == text && it.agent == agent && (waiting || !it.waiting);
    if let Some(same) =
        all.current().find(is_same).filter(|it| earlier.is_none_or(|old| old.id == it.id))
    {
        return Ok(reply(same.id.clone(), same.waiting));
    }
    let most = if waiting { MAX_WAITING } else { MAX_MEMORIES };
    if all.current().filter(|it| it.waiting == waiting).count() >= most
        && (waiting || earlier.is_none())
    {
        let message =
            format!("The city has {most} such memories, which is the most that it holds.");
        return Err(Error::new(Code::TooLarge, message, "The owner can delete some under Memory.")
            .owner_hint("Delete some under Memory."));
    }

    let replaces = earlier.map(|it| it.id.clone());
    let id: MemoryId = format!("mem-{:010x}", random() >> 88).parse().map_err(Error::internal)?;
    let shown = match keeper.zip(caller.conversation.as_ref()) {
        Some((keeper, here)) => {
            Some(city.add_entry(keeper, here, EntryBody::Remembered { memory_id: id.clone() })?)
        }
        None => None,
    };
    let item = MemoryItem {
        id: id.clone(),
        text,
        agent,
        waiting,
        by: caller.actor.clone(),
        conversation: caller.conversation.clone(),
        entry: shown.map(|entry| entry.id),
        at: city.now(),
        edited_at: None,
        replaces,
        corrects: None,
    };
    change(city, |all| all.0.push(item))?;
    Ok(reply(id, waiting))
}

/// An external agent is in no conversation, so it keeps nothing while it has a sealed position.
fn check_unsealed(city: &CityView, caller: &Caller) -> Result<()> {
    caller.check_outside_committee()?;
    let Some(agent) = caller.actor.agent().filter(|_| caller.conversation.is_none()) else {
        return Ok(());
    };
    if city.committees().values().any(|it| !it.is_over() && it.committee.hides(agent)) {
        let message = "Nothing is remembered while your committee's positions are sealed.";
        return Err(Error::new(Code::Sealed, message, "Send it after they are revealed."));
    }
    Ok(())
}
