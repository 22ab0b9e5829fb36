//! What the owner must see in a city that was made elsewhere.

commands! {
    AdoptionCall {}
}
