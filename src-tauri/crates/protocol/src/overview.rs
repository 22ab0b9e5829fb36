//! What spans all cities.
