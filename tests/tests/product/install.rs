//! Installing runtimes, and signing in to them.
