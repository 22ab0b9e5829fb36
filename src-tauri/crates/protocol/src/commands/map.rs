//! What the map draws.

commands! {
    MapCall {
    }
}
