//! The commands about questions, conversations, attachments, permissions and mailboxes.

use city_protocol::{
    city::{Answer, AnswerPermission},
    commands::TalkCall,
    conversation::FinishEnvelope,
    permission::Grant,
};

use crate::{
    city::{
        OpenCity,
        access::Caller,
        features::{citations, feature_of, memory},
        slow::{Reply, later},
        turns::attachments::upload,
        waking::{envelope_of, wake_ahead},
    },
    prelude::*,
};

pub fn answer_talk(city: &mut OpenCity, caller: &Caller, call: TalkCall) -> Result<Reply> {
    use TalkCall::*;
    if let ConversationErase(input, _) = &call {
        // Its memories go first, since it could not be erased again after a crash.
        city.turns.erasable(&city.base, input)?;
        memory::forget_conversation(city.effects(), input)?;
    }
    let (done, attachments) = (Nothing {}, city.attachments());
    let OpenCity { base, turns, library, .. } = city;
    let now = match call {
        Ask(input, reply) => reply.with(turns.ask(base, caller, input)?),
        AskOutcome(input, reply) => reply.with(turns.outcome(base, &input.envelope_id)?),
        AskWithdraw(input, reply) => reply.with(turns.withdraw(base, &input.envelope_id)?),
        ConversationList(input, reply) => {
            let agent = base.files.past_or_present(&input.agent)?;
            let also = input.also.unwrap_or_default();
            reply.with(turns.conversations(base, agent, input.limit, &also)?)
        }
        ConversationStart(input, reply) => reply.with(turns.start_conversation(base, &input)?),
        ConversationPrepare(input, reply) => wake_ahead(city, &input).and(reply.with(done)),
        ConversationRename(it, reply) => turns.rename_conversation(base, &it).and(reply.with(done)),
        ConversationErase(input, reply) => {
            turns.erase_conversation(base, &input)?;
            // An index holds the text of its files.
            let mounts = base.files.everyone().flat_map(|agent| &agent.mounts);
            library.keep_only(mounts.map(|mount| mount.target.as_path()));
            reply.with(done)
        }
        ConversationRead(input, reply) => reply.with(turns.transcript(base, &input)?),
        AttachmentsCopy(it, reply) => {
            return later(move || reply.with(attachments.copy(&it.path)?));
        }
        AttachmentsUpload(it, reply) => {
            return later(move || reply.with(upload(&attachments, it)?));
        }
        AttachmentsDiscard(input, reply) => attachments.discard(&input.id).and(reply.with(done)),
        PermissionAnswer(input, reply) => answer_permission(city, &input).and(reply.with(done)),
        MailboxRead(_, reply) => {
            let mails = turns.to_read(base, &caller.slug());
            let envelopes =
                mails.iter().map(|mail| envelope_of(city, mail)).collect::<Result<_>>()?;
            city.turns.note_read(&mails);
            reply.with(envelopes)
        }
        MailboxFinish(input, reply) => {
            return finish_by_hand(city, caller, input, reply.with(done)?);
        }
    };
    now.map(Reply::Now)
}

fn answer_permission(city: &mut OpenCity, input: &AnswerPermission) -> Result<()> {
    let Some(asked) = city.turns.permissions().into_iter().find(|it| it.id == input.id) else {
        let hint = "It was answered already, or the turn that asked has ended.";
        return Err(Error::new(Code::NotFound, "That request is no longer waiting.", hint));
    };
    if input.always == Some(true) {
        let Some(allowance) = asked.allowance.as_ref().filter(|_| input.answer == Answer::Allow)
        else {
            let message = "This answer cannot be remembered.";
            return Err(Error::new(Code::InvalidInput, message, "Allow or deny it this once."));
        };
        city.edit(|files| match asked.host.clone() {
            Some(host) => files.grant(asked.agent.as_str(), &Grant::Host { host }),
            None => files.allow_always(asked.agent.as_str(), allowance),
        })?;
        city.turns.gates().follow(&city.files);
        city.turns.answer_covered(&city.base);
    }
    city.turns.answer(&asked, input.answer);
    Ok(())
}

fn finish_by_hand(
    city: &mut OpenCity,
    caller: &Caller,
    input: FinishEnvelope,
    done: Json,
) -> Result<Reply> {
    let mail = city.turns.mail_for(&caller.slug()).find(|it| it.id == input.envelope_id).cloned();
    let Some(mail) = mail else {
        let message = format!("Envelope {} is not in your mailbox.", input.envelope_id);
        return Err(Error::new(Code::NotFound, message, "Read the mailbox to see what is."));
    };
    let owed = mail.obligation().filter(|_| !city.turns.is_spent(city, &mail));
    if let Some(hint) = owed.and_then(|it| feature_of(&it.matter).call_owed(city.view(), it)) {
        let message = "This envelope is finished by taking the step that it asks for.";
        return Err(Error::new(Code::WrongState, message, hint));
    }
    citations::finish(
        city.effects(),
        caller,
        mail,
        input.text.unwrap_or_default().to_string(),
        done,
    )
}
