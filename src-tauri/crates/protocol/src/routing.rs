//! Capability cards, track records, and the choice of an agent for a task.
