//! What the owner must see in a city that was made elsewhere.

use crate::{
    Nothing,
    adoption::{AcceptFindings, Adoption, ContinueCommittee},
};

commands! {
    AdoptionCall {
        /// Show what came with a city that was made elsewhere, and that the owner has yet to see.
        AdoptionGet "adoption.get" (Nothing) -> Adoption, Owner (repeatable);
        /// Accept findings on this computer, and give what is left. Agents that they held go on.
        AdoptionAccept "adoption.accept" (AcceptFindings) -> Adoption, Owner (repeatable);
        /// Go on with a committee that the original tool left open: whoever owes a step is asked.
        AdoptionContinue "adoption.continue" (ContinueCommittee) -> Adoption, Owner;
    }
}
