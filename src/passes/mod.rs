//! Logs of passes, as `-print-after-all` and its relatives write them.
//!
//! The [`Reader`] cuts the bytes into dumps as they arrive, and the [`Log`] keeps what each dump shows of each function.
//! A function's [`History`] has a [`Step`] for each pass, with its [`Version`]s before and after. From that come the diff of a
//! step, the life of an instruction, and the pass at which two functions part.
//!
//! ```
//! use irx_tui::passes::{Effect, Reader};
//!
//! let mut reader = Reader::default();
//! reader.feed(b"; *** IR Dump After SROAPass on f ***\ndefine i8 @f() {\n  %a = add i8 1, 1\n  ret i8 %a\n}\n")?;
//! reader.feed(b"; *** IR Dump After InstCombinePass on f ***\ndefine i8 @f() {\n  ret i8 2\n}\n")?;
//! reader.finish()?;
//! let history = reader.log().history(reader.log().functions_named("f")?[0]);
//! assert_eq!((history.steps[1].title(), history.steps[1].effect), ("InstCombinePass", Effect::Changed));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod banner;
mod diff;
mod excerpt;
mod history;
mod life;
mod log;
mod loops;
mod messages;
mod parting;
mod reader;
mod recording;
mod step;
mod text;
mod types;
mod verify;
mod version;

pub use self::diff::StepDiff;
pub use self::history::History;
pub use self::life::{Event, EventKind, Line};
pub use self::log::{FunctionId, Listed, Log};
pub use self::messages::{Crash, Message, Messages};
pub use self::parting::{Incomparable, Likeness, Parting};
pub use self::reader::{ReadError, Reader};
pub use self::step::{Effect, Step};
pub use self::verify::Verified;
pub use self::version::{Extent, Version};
