//! Walking, saving, checkpoints and undo, on real folders.

#![cfg(all(test, unix))]

mod denied;
mod desk;
mod limits;
mod property;
mod undo;
mod walking;
