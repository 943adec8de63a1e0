//! Optimization remarks, in the YAML that LLVM's tools read and write.
//!
//! ```
//! use irx_tui::remarks::{Kind, read};
//!
//! let yaml = "--- !Missed\nPass: inline\nName: NoDefinition\nFunction: f\nArgs:\n  - Callee: _Z1gv\n  - String: ' is unknown'\n...\n";
//! let remark = &read(yaml.as_bytes()).unwrap().remarks[0];
//! assert_eq!((remark.kind, remark.message().as_str()), (Kind::Missed, "g is unknown"));
//! ```

mod code_index;
mod parser;
pub(crate) mod placing;
mod read;
mod remark;
mod symbols;
mod write;

pub use parser::Mistake;
pub(crate) use placing::{Fit, Placement, Placer};
pub use read::{ReadError, RemarkFile, read};
pub use remark::{Arg, DebugLoc, Kind, Remark};
pub(crate) use symbols::short_name;
