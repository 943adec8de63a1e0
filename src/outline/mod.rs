//! Replacing repeated code by calls of one shared function.
