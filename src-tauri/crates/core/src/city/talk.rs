//! Takes the commands about questions, conversations and mailboxes to their handlers.

use city_protocol::{Nothing, Result, commands::TalkCall};

use super::{Caller, Reply, Writer};

impl Writer {
    pub(super) fn answer_talk(&mut self, caller: &Caller, call: TalkCall) -> Result<Reply> {
        use TalkCall::*;
        let done = Nothing {};
        let now = match call {
            Ask(input, reply) => reply.with(self.ask(caller, input)?),
            AskOutcome(input, reply) => reply.with(self.outcome(&input.envelope_id)?),
            ConversationRead(input, reply) => reply.with(self.transcript(&input)?),
            PermissionAnswer(input, reply) => self.answer_permission(&input).and(reply.with(done)),
            MailboxRead(_, reply) => reply.with(self.read_mailbox(caller)?),
            MailboxFinish(input, reply) => self.finish_by_hand(caller, input).and(reply.with(done)),
        };
        now.map(Reply::Now)
    }
}
