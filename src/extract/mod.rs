//! Moving a region of blocks into a function of its own.
