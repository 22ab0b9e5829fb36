//! Lessons and guardrails, and the packet that brings them to a task.
