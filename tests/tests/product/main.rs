//! Every whole-product test, in one binary.

mod cli;
mod mcp;
mod runtimes;
