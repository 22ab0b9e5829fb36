//! Whole-product tests and the scripted model.
