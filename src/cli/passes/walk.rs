//! The steps of one function that are to be printed.

use crate::cli::pair_input::demangled_suffix;
use crate::passes::{Effect, History, Listed, Verified};

/// A function of the log.
pub struct Walk {
    pub function: Listed,
    pub history: History,
    /// What the verifier says after each step.
    pub verified: Vec<Verified>,
    /// The indices of the steps that were asked for.
    pub chosen: Vec<usize>,
}

impl Walk {
    /// `@_Z1fv (f)`, with the module if the log has several.
    pub fn heading(&self) -> String {
        let Listed { symbol, module, .. } = &self.function;
        let module = module.as_ref().map(|module| format!(" in {module}")).unwrap_or_default();
        format!("@{symbol}{}{module}", demangled_suffix(symbol))
    }

    /// How many passes ran on it, and how many of those changed it.
    pub fn runs(&self) -> Runs {
        let runs = || self.history.steps.iter().filter(|step| step.pass.is_some());
        Runs {
            all: runs().count(),
            changing: runs().filter(|it| !matches!(it.effect, Effect::Idle | Effect::First)).count(),
        }
    }

    /// The index of the first step whose result is invalid.
    pub fn first_broken(&self) -> Option<usize> {
        self.verified.iter().position(Verified::is_broken)
    }
}

#[derive(serde::Serialize)]
pub struct Runs {
    pub all: usize,
    pub changing: usize,
}
