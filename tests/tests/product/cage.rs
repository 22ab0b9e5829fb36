//! Each promise of the cage, seen from inside it, with canaries in a scratch home.

mod agreement;
mod faults;
mod gate;
mod git;
mod grants;
mod history;
mod probe;
mod programs;
pub mod revoking;
mod sight;
mod sockets;
mod vendors;
