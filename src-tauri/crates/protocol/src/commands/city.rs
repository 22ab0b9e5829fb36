//! A city as a whole: its state, its pause and its budget.

use crate::{
    Nothing,
    city::{self, City, CityName},
    usage,
};

commands! {
    WholeCall {
        /// Describe the request's city.
        CitiesCurrent "cities.current" (Nothing) -> City, Anyone (repeatable);
        /// Give the city another name. Its id, slug and folder stay.
        CitiesRename "cities.rename" (CityName) -> City, Owner;
        /// Mark the city "Nothing leaves this computer", or take that mark off.
        CitiesPrivate "cities.private" (city::SetPrivate) -> City, Owner;
        /// Show who is doing what, and what waits for the owner.
        CityStatus "city.status" (Nothing) -> city::Overview, Owner (repeatable);
        /// Check every journal and the card.
        CityVerify "city.verify" (Nothing) -> city::Audit, Owner (repeatable);
        /// Stop every turn, and start none until the city is resumed. No envelope is lost.
        CityPause "city.pause" (Nothing) -> Nothing, Owner;
        /// End a pause. If today's budget is spent, allow as much again.
        CityResume "city.resume" (Nothing) -> Nothing, Owner;
        /// Show what has been used, by agent, committee and day.
        UsageGet "usage.get" (usage::GetUsage) -> usage::Usage, Owner (repeatable);
        /// Change the city's daily budget.
        BudgetSet "budget.set" (usage::SetBudget) -> usage::BudgetStatus, Owner;
        /// Let a chain of turns that has reached the depth limit go on, or end it.
        ChainAnswer "chain.answer" (usage::AnswerChain) -> Nothing, Owner;
    }
}
