//! The owner's place on a relay.

commands! {
    RelayCall {}
}
