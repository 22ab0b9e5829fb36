//! A home folder that the original tool made.

#![cfg(unix)]

mod cities;
mod committees;
mod original;
