//! The Assembly screen: what `llc` makes of a function, or of a transformation, beside the IR and the source.

mod compiling;
mod draw;
mod following;
mod input;
mod lines;
mod page;
mod state;

pub use compiling::show_assembly;
pub use lines::styled;
pub use state::AssemblyScreen;
