//! Each promise of the cage, seen from inside it, with canaries in a scratch home.

mod faults;
mod git;
mod grants;
mod probe;
mod sight;
mod vendors;
