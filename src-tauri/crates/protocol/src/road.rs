//! Roads to other cities, and the letters that travel on them.
