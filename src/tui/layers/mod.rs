//! What lies above the panes.

mod field;
mod menu;
mod picker;
mod prompt;
mod remarks;
mod report;

pub use menu::Menu;
pub use picker::{Item, Picker};
pub use prompt::Prompt;
pub use remarks::{PickedRemark, RemarkPicker};
pub use report::{CodeRow, Report};
