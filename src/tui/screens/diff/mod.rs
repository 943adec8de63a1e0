//! The Diff screen: a module before and after something.
//!
//! A [`comparison`] is a pair with its ranked differences, and the [`view`] shows one without knowing where it came
//! from. [`files`] makes one of the two files on the command line, [`opt`] of our result and LLVM's, and [`pipeline`]
//! of the module and what the user's passes make of it.

mod comparison;
mod draw;
mod files;
mod input;
mod lines;
mod opt;
mod pipeline;
mod pipeline_state;
mod screen;
mod view;

pub use opt::compare_with_opt;
pub use view::Diff;
