//! Agents in a real pseudo-terminal.

mod city;
mod session;
