//! Confined access to the folders that agents can write.

mod citations;
mod confined;
mod locate;
mod references;

pub use citations::check_citations;
pub use locate::mount_of;
