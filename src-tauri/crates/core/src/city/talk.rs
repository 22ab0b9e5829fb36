//! Takes the commands about questions, conversations, attachments and mailboxes to their handlers.

use city_protocol::{Nothing, Result, commands::TalkCall};

use super::{Caller, Reply, Writer, attachments::upload, dispatch::later};

impl Writer {
    pub(super) fn answer_talk(&mut self, caller: &Caller, call: TalkCall) -> Result<Reply> {
        use TalkCall::*;
        let done = Nothing {};
        let now = match call {
            Ask(input, reply) => reply.with(self.ask(caller, input)?),
            AskOutcome(input, reply) => reply.with(self.outcome(&input.envelope_id)?),
            AskWithdraw(input, reply) => reply.with(self.withdraw(&input.envelope_id)?),
            ConversationList(input, reply) => {
                reply.with(self.conversations(&self.files.agent(&input.agent)?.slug)?)
            }
            ConversationStart(input, reply) => reply.with(self.start_conversation(&input)?),
            ConversationRename(input, reply) => {
                self.rename_conversation(&input).and(reply.with(done))
            }
            ConversationErase(input, reply) => {
                self.erase_conversation(&input).and(reply.with(done))
            }
            AttachmentsCopy(input, reply) => {
                let attachments = self.attachments();
                return later(move || reply.with(attachments.copy(&input.path)?));
            }
            AttachmentsUpload(input, reply) => {
                let attachments = self.attachments();
                return later(move || reply.with(upload(&attachments, input)?));
            }
            AttachmentsDiscard(input, reply) => {
                self.attachments().discard(&input.id).and(reply.with(done))
            }
            ConversationRead(input, reply) => reply.with(self.transcript(&input)?),
            PermissionAnswer(input, reply) => self.answer_permission(&input).and(reply.with(done)),
            MailboxRead(_, reply) => reply.with(self.read_mailbox(caller)?),
            MailboxFinish(input, reply) => self.finish_by_hand(caller, input).and(reply.with(done)),
        };
        now.map(Reply::Now)
    }
}
