//! What `llc` made of a module, read from its output. Nothing here models the back end.

mod assembly;
mod comparison;
mod groups;
mod links;
mod locating;
mod location;
mod mir;
mod mir_repairs;
mod sizes;
mod symbols;

pub use assembly::{AsmFunction, AsmLine, LineKind, named_globals, parse_assembly};
pub use comparison::{AsmRow, compare};
pub use groups::{Decision, MachineGroup, Occurrence, Untold, machine_groups};
pub use links::{Links, Origin};
pub use locating::locate;
pub use location::Position;
pub use mir::Mir;
pub use sizes::{Architecture, ObjectCode};
pub use symbols::{is_outlined, symbol_name};
