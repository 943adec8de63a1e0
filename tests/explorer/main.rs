//! The explorer, driven by keys: in memory, and in a pseudo-terminal.

#![cfg(feature = "explorer")]

mod assembly;
mod blame;
mod candidates;
mod choices;
mod cold_regions;
#[path = "../common/mod.rs"]
mod common;
mod docs;
mod driver;
mod editing;
mod escapes;
mod focus;
mod large;
mod looks;
mod machine_outliner;
mod marking;
mod merging;
mod opening;
mod opt;
mod origins;
mod pair;
mod passes;
mod random;
mod reading;
mod reloading;
mod remarks;
mod resuming;
mod source;
mod stepping;
#[cfg(unix)]
mod terminal;
mod tools;
