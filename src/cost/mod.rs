//! How many bytes of machine code some IR becomes, on each target.
//!
//! [`lowering`] guesses which *items* an instruction turns into, such as a load with a far offset, with the help of
//! [`liveness`]. The size of each item is data in [`targets`](crate::targets).

mod liveness;
mod lowering;

pub use self::liveness::{Pressure, Uses};
pub use self::lowering::Lowering;
