//! What the wizard asks of the core.
