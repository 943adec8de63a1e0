//! Facts about functions, and the two judges of a rewrite: the verifier and the checker.
