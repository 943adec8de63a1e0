//! The Passes screen: one function of a log, pass by pass.
//!
//! [`contents`] follows the log as it is read, [`state`] holds the chosen function and step, and [`printing`] makes the [`pages`] of that step
//! and its neighbours ahead. [`questions`] are those about one instruction, and about two functions.

mod contents;
mod draw;
mod input;
mod pages;
mod printing;
mod questions;
mod state;

pub use state::Passes;
