//! Walking, saving, checkpoints and undo, on real folders.

#![cfg(test)]
#![cfg(unix)]

mod authors;
mod damage;
mod denied;
mod desk;
mod limits;
mod moves;
mod property;
mod released;
mod restoring;
mod undo;
mod walking;
