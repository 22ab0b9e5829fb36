# One `key: value` on each line. The id never changes.
