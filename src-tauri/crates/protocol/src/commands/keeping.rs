//! Resetting, exporting and importing cities.

commands! {
    KeepingCall {
    }
}
