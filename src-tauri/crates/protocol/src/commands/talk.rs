//! Questions, conversations, attachments and mailboxes.

use crate::{
    Nothing, city,
    conversation::{self, ConversationSummary, Envelope, Outcome, StagedAttachment},
};

commands! {
    TalkCall {
        /// Ask one agent. Then end your turn: its answer wakes you.
        Ask "ask" (conversation::Ask) -> conversation::Sent, Chair, tool "ask_agent";
        /// Say how far one of the owner's questions has come.
        AskOutcome "ask.outcome" (conversation::WhichEnvelope) -> Outcome, Owner (repeatable);
        /// Take back a message that is still queued.
        AskWithdraw "ask.withdraw" (conversation::WhichEnvelope) -> conversation::WithdrawnMessage, Owner;
        /// List an agent's conversations with the owner and the chair, the latest first.
        ConversationList "conversation.list" (conversation::WhoseConversations) -> Vec<ConversationSummary>, Owner (repeatable);
        /// Start a conversation in which the agent remembers none of the others.
        ConversationStart "conversation.start" (conversation::StartConversation) -> ConversationSummary, Owner;
        /// Start an agent's runtime for a message that is being written. No model is called.
        ConversationPrepare "conversation.prepare" (conversation::WhichConversation) -> Nothing, Owner (repeatable);
        /// Give a conversation a name.
        ConversationRename "conversation.rename" (conversation::RenameConversation) -> Nothing, Owner;
        /// Erase a conversation and its attachments for good.
        ConversationErase "conversation.erase" (conversation::WhichConversation) -> Nothing, Owner;
        /// Stage a copy of a file on this computer, to be sent with a message.
        AttachmentsCopy "attachments.copy" (conversation::CopyAttachment) -> StagedAttachment, Owner (repeatable);
        /// Stage a file piece by piece, to be sent with a message.
        AttachmentsUpload "attachments.upload" (conversation::UploadAttachment) -> StagedAttachment, Owner (repeatable);
        /// Drop a staged file.
        AttachmentsDiscard "attachments.discard" (conversation::WhichAttachment) -> Nothing, Owner (repeatable);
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
