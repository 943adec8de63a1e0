//! What lies above the panes.

mod field;
mod menu;
mod picker;
mod prompt;
mod report;

pub use menu::Menu;
pub use picker::{Item, Picker};
pub use prompt::Prompt;
pub use report::Report;
