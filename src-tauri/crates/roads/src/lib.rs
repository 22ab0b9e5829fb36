//! Invitations, sealed letters and the relay.
