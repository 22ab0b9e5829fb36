//! Committees.

use crate::{
    Nothing,
    committee::{self, Because, Moved, Which},
};

commands! {
    CommitteeCall {
        /// Open a committee. Do so only when specialised evidence can change the decision.
        CommitteeOpen "committee.open" (committee::Open) -> Moved, Chair, tool "committee_open";
        /// Give your position, once. It is sealed until the reveal, and final.
        CommitteeRespond "committee.respond" (committee::Respond) -> Moved, Member, tool "committee_respond" in "committee";
        /// End collection early and reveal the positions given so far.
        CommitteeReveal "committee.reveal" (Because) -> Moved, Chair, tool "committee_reveal";
        /// Publish your comparison of the revealed positions, which opens the floor.
        CommitteeSynthesize "committee.synthesize" (committee::Synthesize) -> Moved, Chair, tool "committee_synthesize";
        /// Ask for one turn on the floor, to say something that could change the decision.
        CommitteeFloorRequest "committee.floor.request" (committee::RequestFloor) -> Moved, Member, tool "committee_floor_request" in "committee";
        /// Say that you have nothing to add.
        CommitteeFloorPass "committee.floor.pass" (Which) -> Moved, Member, tool "committee_floor_pass" in "committee";
        /// Give the floor to a member that asked, for one reply.
        CommitteeFloorGrant "committee.floor.grant" (committee::GrantFloor) -> Moved, Chair, tool "committee_floor_grant";
        /// Refuse a request for the floor.
        CommitteeFloorDeny "committee.floor.deny" (committee::DenyFloor) -> Moved, Chair, tool "committee_floor_deny";
        /// Take the floor back from a member that has not spoken.
        CommitteeFloorRevoke "committee.floor.revoke" (Because) -> Moved, Chair, tool "committee_floor_revoke";
        /// Speak your one reply, while you hold the floor.
        CommitteeReply "committee.reply" (committee::Speak) -> Moved, Member, tool "committee_reply" in "committee";
        /// Record the decision, with who checks it.
        CommitteeDecide "committee.decide" (committee::Decide) -> Moved, Chair, tool "committee_decide";
        /// Give your one verdict, as the verifier.
        CommitteeVerify "committee.verify" (committee::Verify) -> Moved, Anyone, tool "committee_verify" in "committee";
        /// Name another verifier or executor.
        CommitteeReassign "committee.reassign" (committee::Reassign) -> Moved, Chair, tool "committee_reassign";
        /// Ask again everyone who is overdue, with a new deadline.
        CommitteeRemind "committee.remind" (Which) -> Moved, Chair, tool "committee_remind";
        /// After a failed verification, go back to the positions for a new synthesis.
        CommitteeReplan "committee.replan" (Because) -> Moved, Chair, tool "committee_replan";
        /// Close a verified committee.
        CommitteeClose "committee.close" (committee::Close) -> Moved, Chair, tool "committee_close";
        /// End a committee with no result.
        CommitteeCancel "committee.cancel" (Because) -> Moved, Chair, tool "committee_cancel";
        /// Start a linked committee, because a closed one's reopen condition came true.
        CommitteeReopen "committee.reopen" (committee::Reopen) -> Moved, Chair, tool "committee_reopen";
        /// Take a committee's chair, or hand it back to the seat.
        CommitteeChair "committee.chair" (committee::TakeChair) -> Moved, Owner;
        /// Show a committee's record so far. Sealed positions are not in it.
        CommitteeGet "committee.get" (Which) -> committee::Deliberation, Anyone (repeatable), tool "committee_show";
        /// List the committees that you may see, newest first.
        CommitteeList "committee.list" (committee::ListCommittees) -> Vec<committee::Summary>, Anyone (repeatable), tool "committee_list";
        /// Show the last eight decisions, and whose evidence was decisive.
        CommitteeHistory "committee.history" (Nothing) -> committee::History, Chair (repeatable), tool "committee_history";
        /// Give a committee's act, as Markdown.
        CommitteeAct "committee.act" (Which) -> committee::Act, Anyone (repeatable);
    }
}
