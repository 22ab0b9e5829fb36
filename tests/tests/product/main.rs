//! Every whole-product test, in one binary.

mod bus;
mod cli;
mod committee;
mod crash;
mod mcp;
mod runtimes;
mod town;
mod turns;
