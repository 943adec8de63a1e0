//! The explorer. Each part uses only those before it:
//!
//! - [`look`], [`input`] and [`widgets`] draw, and turn keys into actions.
//! - [`context`] is what all screens share: the [`module`], the [`jobs`], the settings and the bottom line.
//! - [`layers`] lie above a screen; [`files`] loads, revises and saves the module; [`tools`] run LLVM and export.
//! - [`screens`] each have their own state, and their own updates.
//! - [`app`] routes each event to whoever it is for, and [`runtime`] owns the terminal, the threads and the watchers.

mod app;
mod config;
mod context;
mod derived;
mod event;
mod files;
mod input;
mod jobs;
mod layers;
mod look;
mod module;
mod options;
mod runtime;
mod screen;
mod screens;
mod subject;
mod tools;
mod widgets;

pub use config::Config;
pub use event::{Effect, Event};
pub use input::Keymap;
pub use options::Options;
pub use runtime::{Session, run};
