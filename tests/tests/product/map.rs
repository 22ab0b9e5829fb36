//! What the map is told.
