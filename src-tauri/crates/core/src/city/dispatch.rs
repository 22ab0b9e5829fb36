//! Takes each of a city's commands to its handler.

use city_protocol::{
    Nothing, Result,
    commands::{AgentsCall, CityCall, CommitteeCall, Declaration, WholeCall},
    committee::Holder,
    frame::{Event, Request},
};
use city_rules::committee::{Verb, history};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::oneshot;

use super::{Caller, Credential, Message, Writer};
use crate::{cutoff, logged};

type Answer = oneshot::Sender<Result<Value>>;

pub enum Reply {
    Now(Value),
    /// Work that is too slow for the writer's thread. Its reply is not remembered, so it must be
    /// harmless to repeat.
    Later(Box<dyn FnOnce() -> Result<Value> + Send>),
    /// Slow work, after which the command goes on in the writer. What it then enters in the journal
    /// for its caller is still entered once, however often the request is sent.
    Staged(Box<dyn FnOnce() -> Sequel + Send>),
}

type Sequel = Box<dyn FnOnce(&mut Writer) -> Result<Reply> + Send>;

pub fn staged<T: Send + 'static>(
    caller: &Caller,
    work: impl FnOnce() -> Result<T> + Send + 'static,
    then: impl FnOnce(&mut Writer, &Caller, T) -> Result<Reply> + Send + 'static,
) -> Result<Reply> {
    let caller = caller.clone();
    Ok(Reply::Staged(Box::new(move || {
        let done = work();
        Box::new(move |city| city.carry_out(&caller, |city| then(city, &caller, done?)))
    })))
}

pub fn later(work: impl FnOnce() -> Result<Value> + Send + 'static) -> Result<Reply> {
    Ok(Reply::Later(Box::new(work)))
}

impl Writer {
    /// Reading an office file can take a minute, so that is done elsewhere, before the command.
    pub(super) fn prepare(&mut self, credential: Credential, request: Request, reply: Answer) {
        let Some(read) = self.cited_documents(&credential, &request) else {
            return self.answer(&credential, request, reply);
        };
        let inbox = self.inbox.clone();
        self.runtime.spawn_blocking(move || {
            read();
            inbox.blocking_send(Message::Prepared { credential, request, reply }).ok();
        });
    }

    pub(super) fn answer(&mut self, credential: &Credential, request: Request, reply: Answer) {
        let answered = self.request(credential, request);
        self.send(answered, reply);
    }

    /// Does slow work off the writer's thread, and comes back with its result.
    pub(super) fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let (inbox, busy) = (self.inbox.clone(), self.hub.busy.hold());
        self.runtime.spawn_blocking(move || {
            let (done, _busy) = (work(), busy);
            inbox.blocking_send(Message::Sequel(Box::new(|city| then(city, done)))).ok();
        });
    }

    fn send(&mut self, answered: Result<Reply>, reply: Answer) {
        match answered {
            Ok(Reply::Staged(work)) => self.aside(work, |city, sequel| {
                let answered = sequel(city);
                city.send(answered, reply);
            }),
            Ok(Reply::Now(value)) => {
                // The owner is not told that something is taken back while a program still has it.
                let dying = if self.changed { self.revoke_taken() } else { Vec::new() };
                if dying.is_empty() {
                    reply.send(Ok(value)).ok();
                    return;
                }
                self.runtime.spawn(async {
                    cutoff::until_gone(dying).await;
                    reply.send(Ok(value)).ok();
                });
            }
            Ok(Reply::Later(work)) => _ = self.runtime.spawn_blocking(|| reply.send(work())),
            Err(error) => _ = reply.send(Err(error)),
        }
    }

    fn request(&mut self, credential: &Credential, request: Request) -> Result<Reply> {
        let command = Declaration::find(&request.command)?;
        let mut caller = self.authorise(credential, request.acting_as.as_deref(), command)?;
        // The key is written to journals. The salt keeps it from confirming a guess at a position.
        let whole = json!([self.salt, caller.actor, request.id, command.name, request.input]);
        let call = CityCall::read(command.name, request.input)?;
        if command.repeatable {
            return self.dispatch(&caller, call);
        }

        let key = hex::encode(Sha256::digest(whole.to_string()));
        if let Some(reply) = self.database.reply(&key)? {
            return Ok(Reply::Now(reply));
        }
        self.make_writable()?;
        caller.request = Some(key);
        caller.depth = self.depth_after(credential, &caller);
        self.carry_out(&caller, |city| city.dispatch(&caller, call))
    }

    /// Runs a command that may have an effect, delivers what follows, and remembers the reply.
    fn carry_out(
        &mut self,
        caller: &Caller,
        command: impl FnOnce(&mut Self) -> Result<Reply>,
    ) -> Result<Reply> {
        let Some(key) = &caller.request else { return command(self) };
        self.depth = caller.depth;
        let reply = command(self);
        if reply.is_ok() {
            self.changed = true;
            self.attend(&caller.actor);
        }
        self.depth = 0;
        if let Ok(Reply::Now(reply)) = &reply {
            logged(self.database.set_reply(key, reply));
        }
        reply
    }

    fn dispatch(&mut self, caller: &Caller, call: CityCall) -> Result<Reply> {
        match call {
            CityCall::Whole(call) => self.answer_whole(*call).map(Reply::Now),
            CityCall::Agents(call) => self.answer_agents(caller, *call),
            CityCall::Talk(call) => self.answer_talk(caller, *call),
            CityCall::Committee(call) => self.answer_committee(caller, *call).map(Reply::Now),
            CityCall::Documents(call) => self.answer_documents(caller, *call),
            CityCall::Changes(call) => self.answer_changes(caller, *call),
            CityCall::Map(call) => self.answer_map(*call),
            CityCall::Knowledge(call) => self.answer_knowledge(*call),
            CityCall::Tasks(call) => self.answer_tasks(caller, *call),
            CityCall::Routing(call) => self.answer_routing(caller, *call),
            CityCall::Lessons(call) => self.answer_lessons(caller, *call),
            CityCall::Reservations(call) => self.answer_reservations(caller, *call),
            CityCall::Worktrees(call) => self.answer_worktrees(caller, *call),
            CityCall::Ledger(call) => self.answer_ledger(caller, *call),
            CityCall::Roads(call) => self.answer_roads(caller, *call),
            CityCall::Motions(call) => self.answer_motions(caller, *call),
            CityCall::Handoffs(call) => self.answer_handoffs(caller, *call),
            CityCall::Amendments(call) => self.answer_amendments(caller, *call),
            CityCall::Routines(call) => self.answer_routines(caller, *call),
            CityCall::Adoption(call) => self.answer_adoption(caller, *call),
            CityCall::Search(call) => self.answer_search(*call),
        }
    }

    fn answer_whole(&mut self, call: WholeCall) -> Result<Value> {
        use WholeCall::*;
        let done = Nothing {};
        match call {
            CitiesCurrent(_, reply) => reply.with(self.fresh_files().city().clone()),
            CitiesRename(input, reply) => {
                let city = self.files.rename(&input.name)?;
                self.tell_owner(Event::CitiesChanged);
                reply.with(city)
            }
            CityStatus(_, reply) => reply.with(self.overview()),
            CityVerify(_, reply) => reply.with(self.audit()?),
            CityPause(_, reply) => self.pause().and(reply.with(done)),
            CityResume(_, reply) => self.resume().and(reply.with(done)),
            UsageGet(input, reply) => reply.with(self.usage(&input)?),
            BudgetSet(input, reply) => reply.with(self.set_budget(&input)?),
            ChainAnswer(input, reply) => self.answer_chain(&input).and(reply.with(done)),
        }
    }

    fn answer_agents(&mut self, caller: &Caller, call: AgentsCall) -> Result<Reply> {
        use AgentsCall::*;
        let done = Nothing {};
        let now = match call {
            SeatSet(input, reply) => reply.with(self.edit_agent(|files| files.set_seat(&input))?),

            AgentsAdd(input, reply) => {
                reply.with(self.edit_agent(|files| files.add_agent(&input))?)
            }
            AgentsList(input, reply) => reply.with(self.list_agents(caller, &input)?),
            AgentsUpdate(input, reply) => {
                reply.with(self.edit_agent(|files| files.update_agent(&input))?)
            }
            AgentsRemove(input, reply) => reply.with(self.remove_agent(&input.agent)?),
            AgentsMount(input, reply) => reply.with(self.edit(|files| files.mount(&input))?),
            AgentsUnmount(input, reply) => reply.with(self.edit(|files| files.unmount(&input))?),
            AgentsMounts(input, reply) => {
                reply.with(self.fresh_files().agent(&input.agent)?.mounts.clone())
            }
            AgentsToken(input, reply) => reply.with(self.external_token(&input.agent)?),
            AgentsGrant(input, reply) => reply.with(self.grant(&input)?),
            AgentsRevoke(input, reply) => reply.with(self.revoke(&input)?),
            AgentsForget(input, reply) => {
                reply.with(self.edit_agent(|files| files.forget(&input.agent, &input.allowance))?)
            }
            AgentsReceipts(input, reply) => return self.sum_receipts(caller, &input.agent, reply),
            AgentsStop(input, reply) => self.stop(&input.agent).and(reply.with(done)),
            AgentsRetry(input, reply) => self.retry(&input.agent).and(reply.with(done)),

            SkillsList(input, reply) => {
                let skills = self.skills(input.agent.as_deref())?;
                return later(move || reply.with(skills()));
            }
            SkillsAdd(input, reply) => reply.with(self.edit(|files| files.add_skill(&input))?),
            SkillsRemove(input, reply) => {
                reply.with(self.edit(|files| files.remove_skill(&input))?)
            }

            TerminalRead(input, reply) => reply.with(self.read_screen(&input.agent)?),
            TerminalType(input, reply) => self.type_keys(&input).and(reply.with(done)),
            TerminalResize(input, reply) => self.resize_screen(&input).and(reply.with(done)),
        };
        now.map(Reply::Now)
    }

    fn answer_committee(&mut self, caller: &Caller, call: CommitteeCall) -> Result<Value> {
        use CommitteeCall::*;
        // Every verb's input names its committee in the same field.
        macro_rules! verb {
            ($input:ident, $verb:expr) => {
                self.verb(caller, $input.deliberation_id.clone(), $verb)?
            };
        }
        match call {
            CommitteeOpen(input, reply) => reply.with(self.open_committee(caller, input)?),
            CommitteeReopen(input, reply) => reply.with(self.reopen_committee(caller, input)?),
            CommitteeRespond(it, reply) => reply.with(verb!(it, Verb::Respond(it))),
            CommitteeReveal(it, reply) => reply.with(verb!(it, Verb::Reveal(it))),
            CommitteeSynthesize(it, reply) => reply.with(verb!(it, Verb::Synthesize(it))),
            CommitteeFloorRequest(it, reply) => reply.with(verb!(it, Verb::RequestFloor(it))),
            CommitteeFloorPass(it, reply) => reply.with(verb!(it, Verb::Pass)),
            CommitteeFloorGrant(it, reply) => reply.with(verb!(it, Verb::GrantFloor(it))),
            CommitteeFloorDeny(it, reply) => reply.with(verb!(it, Verb::DenyFloor(it))),
            CommitteeFloorRevoke(it, reply) => reply.with(verb!(it, Verb::RevokeFloor(it))),
            CommitteeReply(it, reply) => reply.with(verb!(it, Verb::Reply(it))),
            CommitteeDecide(it, reply) => reply.with(verb!(it, Verb::Decide(it))),
            CommitteeVerify(it, reply) => reply.with(verb!(it, Verb::Verify(it))),
            CommitteeReassign(it, reply) => reply.with(verb!(it, Verb::Reassign(it))),
            CommitteeRemind(it, reply) => reply.with(verb!(it, Verb::Remind)),
            CommitteeReplan(it, reply) => reply.with(verb!(it, Verb::Replan(it))),
            CommitteeClose(it, reply) => reply.with(verb!(it, Verb::Close(it))),
            CommitteeCancel(it, reply) => reply.with(verb!(it, Verb::Cancel(it))),
            CommitteeChair(it, reply) => {
                reply.with(verb!(it, Verb::TakeChair(it.holder.unwrap_or(Holder::Owner))))
            }
            CommitteeGet(input, reply) => {
                reply.with(self.visible(caller, input.deliberation_id)?.record().clone())
            }
            CommitteeAct(input, reply) => {
                reply.with(self.act(self.visible(caller, input.deliberation_id)?)?)
            }
            CommitteeList(_, reply) => reply.with(self.summaries(&caller.actor).collect()),
            CommitteeHistory(_, reply) => {
                reply.with(history(self.committees.values().map(|sitting| &sitting.committee)))
            }
        }
    }
}
