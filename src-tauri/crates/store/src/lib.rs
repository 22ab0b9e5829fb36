//! A city's files, journals and private database.
//!
//! [`Home`] finds, founds and archives an owner's cities. [`CityFiles`] reads and edits one of them.

mod attachments;
mod backups;
mod bounds;
mod budget;
mod card;
mod catalogue;
mod city;
pub mod database;
pub mod files;
mod flat;
mod founding;
mod grants;
mod home;
pub mod journal;
pub mod memory;
mod names;
mod original;
mod prelude;
mod privacy;
mod seen;
mod settings;
mod skills;
pub mod slips;
mod targets;
#[cfg(test)]
mod tests;
mod value;
mod whereabouts;
mod workspace;

pub use attachments::Attachments;
pub use catalogue::catalogue;
pub use city::{CityFiles, Guidance};
pub use flat::{damaged, read_text};
pub use home::Home;
pub use names::{numbered, owner_slug, passes_for_another, spoken_slug};
pub use original::committee::Retelling;
pub use seen::Seen;
pub use targets::is_real;
pub use whereabouts::Whereabouts;
