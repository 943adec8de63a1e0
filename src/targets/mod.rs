//! All that is known of each target, as data: what it can do, which decides what may move, and what its code costs.
//!
//! Each file in [`families`] describes some processors in full. The other files define the terms. `docs/architecture.md`
//! tells how to add a target.

mod bytes;
mod costs;
mod families;
mod features;
mod items;
mod registers;
mod system;
mod target;

pub use self::bytes::Bytes;
pub use self::costs::TargetCosts;
pub use self::features::DEFAULT_PROCESSORS;
pub use self::items::{Category, Item};
pub use self::registers::{FRAME_REGISTERS, Registers};
pub use self::system::System;
pub use self::target::{Arch, Calls, Target, Vectors};
