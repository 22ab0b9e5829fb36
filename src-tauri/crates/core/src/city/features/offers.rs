//! Which tools an agent has no use for just now. A model pays for each one on every turn.
//!
//! This is asked before each turn, and a runtime that lacks a tool is started again.

use super::prelude::*;

pub struct OffersFeature;

impl Feature for OffersFeature {
    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let (agent, recorded) = (&outfit.agent.slug, city.recorded()?);
        // Whoever types in a terminal begins no turn, so its tools would never be looked at again.
        if city.files().is_terminal(agent) {
            return Ok(());
        }
        let mounts = city.reach(agent, Some(outfit.conversation));
        let can_change = mounts.iter().any(|mount| mount.access == Access::Write);
        let actor = Actor::Agent(agent.clone());
        let has_handoff = recorded.handoffs.open().any(|it| it.to == *agent || it.from == actor);
        let has_reserved = recorded.reservations.live(city.now()).any(|it| it.agent == actor);
        // The chair begins such things itself, and looks at them in the same turn.
        let sees = |is_there: bool| is_there || agent.is_seat();
        let uses: &[(bool, &[&'static str])] = &[
            // A sheet can turn up in any folder, even in the middle of a turn.
            (!mounts.is_empty(), &["documents_query"]),
            (can_change, &["documents_save", "documents_edit", "documents_tidy"]),
            (has_reserved, &["release"]),
            (has_handoff, &["handoff_answer"]),
            (sees(recorded.handoffs.iter().next().is_some()), &["handoff_show", "handoff_list"]),
            (sees(recorded.handoffs.notes().next().is_some()), &["note_list"]),
            (sees(recorded.motions.open().next().is_some()), &["motion_close"]),
            (sees(recorded.motions.iter().next().is_some()), &["motion_show"]),
            (sees(recorded.tasks.iter().next().is_some()), &["task_list", "task_show"]),
            (sees(!city.committees().is_empty()), &["committee_show", "committee_list"]),
        ];
        outfit.withheld.extend(uses.iter().filter(|it| !it.0).flat_map(|it| it.1));
        Ok(())
    }
}
