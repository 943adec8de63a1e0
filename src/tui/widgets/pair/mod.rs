//! A function before and after something, as a diff of its IR or as two graphs.

mod draw;
mod graphs;
mod lines;
mod page;
mod view;

pub use draw::Fault;
pub use graphs::Graphs;
pub use lines::{counts, sign, tint_of};
pub use page::Page;
pub use view::PairView;
