//! Sums over sheets: read-only SQL over the tables that are found in workbooks and CSVs.

use serde_json::Value;

use crate::{List, Text};

input! {
    pub struct QueryDocuments {
        #[schemars(skip)]
        pub agent: Option<Text>,
        pub path: Text,
        /// Leave it out to see the tables.
        pub sql: Option<Text>,
        /// More files.
        pub with: Option<List>,
        pub day_first: Option<bool>,
        pub decimal_comma: Option<bool>,
    }
}

wire! {
    #[ts(rename = "QueryAnswer")]
    pub struct Answer {
        pub columns: Vec<String>,
        pub rows: Vec<Vec<Value>>,
        /// Whether the result has more rows than these.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        #[ts(as = "Option<bool>", optional)]
        pub more: bool,
        /// What could not be typed, was left out or was assumed, in the columns that were read.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<String>>", optional)]
        pub notes: Vec<String>,
        /// For an agent: how to cite a figure from this result.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub cite: Option<String>,
        /// The files that were opened, for the receipt.
        #[serde(skip)]
        pub paths: Vec<String>,
    }

    /// The rows of the sheets that went into a query's result.
    #[ts(rename = "RowsBehind")]
    pub struct Behind {
        /// The first few hundred.
        pub rows: Vec<SourceRow>,
        pub count: u32,
    }

    pub struct SourceRow {
        pub path: String,
        pub place: String,
        pub columns: Vec<String>,
        pub cells: Vec<Value>,
    }
}
