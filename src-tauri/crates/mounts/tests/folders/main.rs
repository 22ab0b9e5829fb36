//! Walking, saving, checkpoints and undo, on real folders.

#![cfg(test)]
#![cfg(unix)]

mod denied;
mod desk;
mod limits;
mod property;
mod undo;
mod walking;
