//! Questions that the team argues in rounds, and votes on.

use crate::{
    Nothing,
    motion::{self, Motion, MotionDefaults, MotionSummary},
};

commands! {
    MotionsCall {
        /// Have the team argue a question in rounds, and vote. The result wakes you.
        MotionRaise "motion.raise" (motion::RaiseMotion) -> MotionSummary, Anyone, tool "motion_raise" in "chat";
        /// Give your speech in this round.
        MotionSpeak "motion.speak" (motion::SpeakOnMotion) -> MotionSummary, Anyone, tool "motion_speak" in "motion";
        /// Vote, with your reason. A later vote replaces it.
        MotionCastVote "motion.vote" (motion::VoteOnMotion) -> MotionSummary, Anyone, tool "motion_vote" in "motion";
        /// Count the votes now, and end the motion. More for than against adopts it.
        MotionClose "motion.close" (motion::CloseMotion) -> MotionSummary, Anyone, tool "motion_close" in "chat";
        /// Go on without the speech or the votes that a motion waits for.
        MotionSkip "motion.skip" (motion::WhichMotion) -> MotionSummary, Chair;
        /// Show a motion's speeches, votes and result.
        MotionGet "motion.get" (motion::WhichMotion) -> Motion, Anyone (repeatable), tool "motion_show" in "chat" "motion";
        /// List the motions, newest first.
        MotionList "motion.list" (motion::ListMotions) -> Vec<MotionSummary>, Anyone (repeatable);
        /// Say who takes part in a motion that names nobody, and how long a transcript may grow.
        MotionDefaultsGet "motion.defaults" (Nothing) -> MotionDefaults, Anyone (repeatable);
        /// Change those defaults.
        MotionDefaultsSet "motion.defaults.set" (motion::SetMotionDefaults) -> MotionDefaults, Owner;
    }
}
