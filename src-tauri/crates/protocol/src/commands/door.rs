//! Cities' icons and shortcuts.

commands! {
    DoorCall {
    }
}
