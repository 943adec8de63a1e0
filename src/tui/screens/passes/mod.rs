//! The Passes screen: one function of a log, pass by pass.
//!
//! [`following`] takes the [`contents`] of the log as it is read, and [`state`] holds the chosen function and step.
//! [`printing`] makes the [`pages`] of that step and of its neighbours. [`questions`] are those about one instruction,
//! and about two functions.

mod contents;
mod draw;
mod following;
mod input;
mod pages;
mod printing;
mod questions;
mod state;

pub use state::Passes;
