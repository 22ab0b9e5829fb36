//! Makes a query mean what its writer expects, where SQLite would quietly do something else.

pub mod blanks;
pub mod exact;
pub mod functions;
pub mod numbers;
pub mod tokens;
pub mod traps;
