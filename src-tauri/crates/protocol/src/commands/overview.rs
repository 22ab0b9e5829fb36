//! What spans all cities: the inbox, the news and the search.

commands! {
    OverviewCall {
    }
}
