//! Finding code that repeats.
