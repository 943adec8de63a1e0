//! Runs one side symbolically from one operation to the next.
//!
//! An *operation* is an instruction that the other side must have too. All else is run here, and leaves its
//! [effects](super::term::Effects):
//!
//! - plain jumps, phis, and branches and selects on a value that is known to be a constant, such as an exit code;
//! - pointer casts, allocas of a fixed size, lifetime markers, assumptions, scope declarations and debug records;
//! - [field addresses](super::addresses) that may have been computed again;
//! - the calls that are followed, and their returns;
//! - [glue](super::glue): the loads and stores of slots, and the packing and unpacking of a returned struct.

mod calls;
mod run;
mod slots;
mod state;
mod values;

pub(super) use self::state::{Inlining, Machine};
