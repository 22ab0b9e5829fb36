//! Walking, saving, checkpoints and undo, on real folders.

#![cfg(test)]
#![cfg(unix)]

mod authors;
mod damage;
mod denied;
mod limits;
mod moves;
mod property;
mod released;
mod restoring;
mod site;
mod undo;
mod walking;
