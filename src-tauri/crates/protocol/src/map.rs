//! What the map draws.
