//! How things look. Drawing code names a [`Role`], and only the theme names colours.

mod canvas;
mod colouring;
mod glyphs;
mod remark;
mod rich;
mod severity;
mod theme;

pub use canvas::{Canvas, centred, row};
pub use colouring::{Colouring, Grammar};
pub use glyphs::{Glyphs, finish_frame};
pub use remark::{remark_sign, remark_text};
pub use rich::{Paragraph, Rich};
pub use severity::{llvm_error, severity_sign};
pub use theme::{BUILT_IN, Depth, Role, Theme};
