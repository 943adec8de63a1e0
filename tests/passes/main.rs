//! Logs of passes: the library, and `irx-tui passes`.

#![cfg(feature = "cli")]

mod command;
#[path = "../common/mod.rs"]
mod common;
mod compilers;
mod logs;
mod reading;
