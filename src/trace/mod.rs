//! Phases, their snapshots, and what changed between them.
