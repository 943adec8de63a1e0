//! The Diff screen: a module before and after something.
//!
//! A [`comparison`] is a pair with its ranked differences, and the [`view`] shows one without knowing where it came
//! from. [`files`] makes one of the two files on the command line, and [`opt`] of our result and LLVM's.

mod comparison;
mod draw;
mod files;
mod input;
mod lines;
mod opt;
mod screen;
mod view;

pub use opt::compare_with_opt;
pub use view::Diff;
