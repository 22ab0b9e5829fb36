//! Drivers for the programs that agents run on.
