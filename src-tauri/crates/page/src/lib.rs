//! The built UI, embedded for the core to serve.
