//! What the city does by the clock.

commands! {
    RoutinesCall {}
}
