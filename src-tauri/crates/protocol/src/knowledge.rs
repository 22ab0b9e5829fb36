//! The texts that guide a city.
