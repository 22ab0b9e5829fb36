//! Who is working on which files.

commands! {
    ReservationsCall {}
}
