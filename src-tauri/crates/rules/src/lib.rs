//! The rules of a city, with no I/O, clock or async.
