//! Whole-product tests and the scripted model.

pub mod sandbox;
