//! Takes the commands about questions, conversations, attachments and mailboxes to their handlers.

use city_protocol::{Nothing, Result, commands::TalkCall};

use crate::city::{
    OpenCity,
    access::Caller,
    slow::{Reply, later},
    turns::{self, upload},
};

pub fn answer_talk(city: &mut OpenCity, caller: &Caller, call: TalkCall) -> Result<Reply> {
    use TalkCall::*;
    let done = Nothing {};
    let now = match call {
        Ask(input, reply) => reply.with(turns::ask(city, caller, input)?),
        AskOutcome(input, reply) => reply.with(turns::outcome(city, &input.envelope_id)?),
        AskWithdraw(input, reply) => reply.with(turns::withdraw(city, &input.envelope_id)?),
        ConversationList(input, reply) => {
            let (agent, also) = (city.files.agent(&input.agent)?, input.also.unwrap_or_default());
            reply.with(turns::conversations(city, &agent.slug, input.limit, &also)?)
        }
        ConversationStart(input, reply) => reply.with(turns::start_conversation(city, &input)?),
        ConversationRename(input, reply) => {
            turns::rename_conversation(city, &input).and(reply.with(done))
        }
        ConversationErase(input, reply) => {
            turns::erase_conversation(city, &input).and(reply.with(done))
        }
        AttachmentsCopy(input, reply) => {
            let attachments = turns::attachments(city);
            return later(move || reply.with(attachments.copy(&input.path)?));
        }
        AttachmentsUpload(input, reply) => {
            let attachments = turns::attachments(city);
            return later(move || reply.with(upload(&attachments, input)?));
        }
        AttachmentsDiscard(input, reply) => {
            turns::attachments(city).discard(&input.id).and(reply.with(done))
        }
        ConversationRead(input, reply) => reply.with(turns::transcript(city, &input)?),
        PermissionAnswer(input, reply) => {
            turns::answer_permission(city, &input).and(reply.with(done))
        }
        MailboxRead(_, reply) => reply.with(turns::read_mailbox(city, caller)?),
        MailboxFinish(input, reply) => {
            turns::finish_by_hand(city, caller, input).and(reply.with(done))
        }
    };
    now.map(Reply::Now)
}
