//! Finds or starts the core, and speaks the bus.
