//! Keys, and the actions that they stand for.

mod action;
mod event;
mod key;
mod keymap;

pub use action::{Action, Scope, Topic};
pub use event::Input;
pub use key::Key;
pub use keymap::{Keymap, Lookup};
