//! The constitution, and changes to it.

commands! {
    AmendmentsCall {}
}
