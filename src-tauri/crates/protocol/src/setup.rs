//! What the wizard needs to know of this computer.
