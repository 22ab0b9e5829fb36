//! Questions, conversations and mailboxes.

use crate::{
    Nothing, city,
    conversation::{self, Envelope, Outcome},
};

commands! {
    TalkCall {
        /// Ask one agent. Then end your turn: its answer wakes you.
        Ask "ask" (conversation::Ask) -> conversation::Sent, Chair, tool "ask_agent";
        /// Say how far one of the owner's questions has come.
        AskOutcome "ask.outcome" (conversation::WhichEnvelope) -> Outcome, Owner (repeatable);
        /// Read the end of a conversation.
        ConversationRead "conversation.read" (conversation::ReadConversation) -> conversation::Transcript, Owner (repeatable);
        /// Allow or deny what an agent asked to do.
        PermissionAnswer "permission.answer" (city::AnswerPermission) -> Nothing, Owner;
        /// Read your unfinished envelopes, oldest first. Reading removes nothing.
        MailboxRead "mailbox.read" (Nothing) -> Vec<Envelope>, External (repeatable), tool "mailbox_read";
        /// Finish an envelope, answering it if it is a question. One that asks for a committee
        /// step is finished by taking that step.
        MailboxFinish "mailbox.finish" (conversation::FinishEnvelope) -> Nothing, External, tool "mailbox_finish";
    }
}
