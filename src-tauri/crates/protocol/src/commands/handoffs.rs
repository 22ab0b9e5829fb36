//! Findings and notes that one agent passes to another.

use crate::handoff::{self, CasualNote, Handoff, HandoffSummary};

commands! {
    HandoffsCall {
        /// Pass a finding to the agent whose work it affects.
        HandoffSend "handoff.send" (handoff::SendHandoff) -> HandoffSummary, Anyone, tool "handoff_send" in "chat" "task" "handoff";
        /// Answer a handoff, or withdraw your own.
        HandoffReply "handoff.answer" (handoff::AnswerHandoff) -> HandoffSummary, Anyone, tool "handoff_answer" in "chat" "task" "handoff" "motion" "amendment" "road";
        /// Show a handoff.
        HandoffGet "handoff.get" (handoff::WhichHandoff) -> Handoff, Anyone (repeatable), tool "handoff_show" in "chat";
        /// List the handoffs that you may see.
        HandoffList "handoff.list" (handoff::ListHandoffs) -> Vec<HandoffSummary>, Anyone (repeatable), tool "handoff_list" in "chat";
        /// Leave an agent a casual note. It wakes nobody.
        NoteSend "note.send" (handoff::SendNote) -> CasualNote, Anyone, tool "note_send" in "chat" "handoff";
        /// List the casual notes that you may see.
        NoteList "note.list" (handoff::ListNotes) -> Vec<CasualNote>, Anyone (repeatable), tool "note_list" in "chat";
    }
}
