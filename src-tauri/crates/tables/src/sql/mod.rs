//! Makes a query mean what its writer expects, where SQLite would quietly do something else.

pub mod exact;
pub mod functions;
mod numbers;
pub mod tokens;
pub mod traps;
