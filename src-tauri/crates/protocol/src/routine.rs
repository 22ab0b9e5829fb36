//! What the city does by the clock.
