//! Questions that the team argues in rounds, and votes on.
