//! An ACP agent that follows a script, for the demo and the tests.
