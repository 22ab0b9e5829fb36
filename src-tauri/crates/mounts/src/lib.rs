//! Confined access to the folders that agents can write.

mod citations;
mod cloud;
mod confined;
mod files;
mod ignored;
mod locate;
mod references;
mod skills;
mod walk;

pub use citations::check_citations;
pub use confined::Problem;
pub use files::{read_bytes, save};
pub use locate::mount_of;
pub use skills::skills_in;
pub use walk::{Entry, Found, Stamp, Walk, walk};
