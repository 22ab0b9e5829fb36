//! Setting up: choosing folders, and installing and signing in to runtimes.

commands! {
    SetupCall {
    }
}
