//! Amendments that the record of tasks suggests.
