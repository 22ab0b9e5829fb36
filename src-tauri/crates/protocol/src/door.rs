//! A city's icon and shortcuts.
