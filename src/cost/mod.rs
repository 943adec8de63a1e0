//! How many bytes of machine code some IR becomes, on each target.
//!
//! [`lowering`] guesses which *items* an instruction turns into, such as a load with a far offset, with the help of
//! [`liveness`]. The size of each item is data in [`target`].

mod bytes;
mod liveness;
mod lowering;
mod target;

pub use self::bytes::Bytes;
pub use self::liveness::{Pressure, Uses};
pub use self::lowering::Lowering;
pub use self::target::{Category, Item, TargetCosts};
