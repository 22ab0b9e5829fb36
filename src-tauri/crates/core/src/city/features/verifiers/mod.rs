//! What a committee's verifier may read beyond its own folders.

mod loans;
mod passages;

pub use loans::lent;
pub use passages::{cited_to_verifier, read_around};
