//! `irx-tui passes`.

mod args;
mod json;
mod run;
mod text;
mod walk;

pub use args::Args;
pub use run::run;
