//! Turns that cause each other. An envelope's depth is the number of turns since the owner's word,
//! and one that is too deep waits for the owner, so that no loop runs all night.

use city_protocol::{
    Code, Error, Result,
    city::Answer,
    committee::Lapse,
    conversation::Outcome,
    usage::{AnswerChain, Chain},
};
use city_store::database::{Mail, Purpose};

use super::{Caller, Credential, Writer, desk::Desk};

impl Writer {
    /// The depth of whatever a request sends.
    pub(super) fn depth_after(&self, credential: &Credential, caller: &Caller) -> u32 {
        let Credential::Token(_) = credential else { return 0 };
        // An external agent shows no turn, so it is taken to answer the deepest that it holds.
        let cause = self.desks.get(&caller.slug()).and_then(|desk| match &desk.turn {
            Some(turn) => Some(turn.mail.depth),
            None => desk.mails().map(|mail| mail.depth).max(),
        });
        cause.unwrap_or(0).saturating_add(1)
    }

    /// Whatever `work` sends has this depth.
    pub(super) fn at_depth<T>(&mut self, depth: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.depth, depth);
        let done = work(self);
        self.depth = outer;
        done
    }

    pub(super) fn is_too_deep(&self, mail: &Mail) -> bool {
        mail.wakes() && mail.depth >= self.files.budget().depth && self.is_launched(&mail.to)
    }

    fn too_deep(&self) -> impl Iterator<Item = &Mail> {
        let waiting = self.desks.values().flat_map(Desk::waiting);
        waiting.filter(|mail| self.is_too_deep(mail))
    }

    pub(super) fn chains(&self) -> Vec<Chain> {
        let chain = |mail: &Mail| Chain {
            envelope_id: mail.id.clone(),
            agent: mail.to.clone(),
            conversation: mail.conversation.clone(),
            depth: mail.depth,
        };
        self.too_deep().map(chain).collect()
    }

    /// Letting one of a committee's envelopes go on lets them all: it is one question.
    pub(super) fn answer_chain(&mut self, input: &AnswerChain) -> Result<()> {
        let mail = self.too_deep().find(|mail| mail.id == input.envelope_id).cloned();
        let mut mail = mail.ok_or_else(|| {
            let hint = "It was answered already, or its work has ended.";
            Error::new(Code::NotFound, "That chain is no longer waiting.", hint)
        })?;
        if input.answer == Answer::Allow {
            let together = |other: &&Mail| {
                other.id == mail.id
                    || mail.committee().is_some_and(|id| other.committee() == Some(id))
            };
            let mails: Vec<_> = self.too_deep().filter(together).cloned().collect();
            return mails.into_iter().try_for_each(|it| self.update_mail(Mail { depth: 0, ..it }));
        }
        self.notice(&mail, "You ended this chain of turns.");
        // Telling the chair would begin it again.
        if let Purpose::Question { reply_to, .. } = &mut mail.purpose {
            *reply_to = None;
        }
        self.lapse_duty(&mail, Lapse::Stopped, "");
        self.finish(&mail, Outcome::Stopped)
    }
}
