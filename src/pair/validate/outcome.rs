//! What validation finds.

use crate::ir::{Inst, Span};
use crate::syntax::{Document, Global};

/// What validation says of one function or variable that changed. With neither side, it is about the settings of the modules.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Validated {
    /// What it was, unless it is new.
    pub before: Option<Global>,
    /// What it is, unless it is gone.
    pub after: Option<Global>,
    /// Whether it still does the same.
    pub outcome: Outcome,
}

/// Whether a function still does what it did.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Outcome {
    /// It does, if each function that it calls does. This is a proof.
    Equivalent,
    /// Its operations line up with the earlier ones, but one meets another value, flag or destination, or breaks a rule.
    Different(Discrepancy),
    /// Its operations do not line up with the earlier ones, as after other optimisations.
    Unknown(Discrepancy),
}

/// The first place at which two functions part, and how.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Discrepancy {
    /// What kind of difference it is.
    pub cause: Cause,
    /// A phrase for the user, such as "this `add` gains `nsw`".
    pub message: String,
    /// The place in the earlier module.
    pub before: Option<Location>,
    /// The place in the later module. That may be in a function that the code has moved to.
    pub after: Option<Location>,
}

/// The kinds of [`Discrepancy`], the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The later function is not valid IR.
    Invalid,
    /// An operation meets another value or goes to another place, or memory has another lifetime.
    Behaviour,
    /// The later function has a flag, an attribute or an alignment that the earlier gives no ground for, or lacks one
    /// that it needs.
    Attribute,
    /// Code has moved that is not known to mean the same in another function.
    Legality,
    /// The operations do not line up.
    Unmatched,
}

/// An instruction of a function, or a global as a whole.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Location {
    pub global: Global,
    pub inst: Option<Inst>,
}

impl Outcome {
    /// `equivalent`, `different` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Equivalent => "equivalent",
            Self::Different(_) => "different",
            Self::Unknown(_) => "unknown",
        }
    }

    /// Where and how the two part, unless they are equivalent.
    pub fn discrepancy(&self) -> Option<&Discrepancy> {
        match self {
            Self::Equivalent => None,
            Self::Different(discrepancy) | Self::Unknown(discrepancy) => Some(discrepancy),
        }
    }
}

impl From<Result<(), Discrepancy>> for Outcome {
    fn from(proof: Result<(), Discrepancy>) -> Self {
        match proof {
            Ok(()) => Self::Equivalent,
            Err(discrepancy) if discrepancy.cause == Cause::Unmatched => Self::Unknown(discrepancy),
            Err(discrepancy) => Self::Different(discrepancy),
        }
    }
}

impl Discrepancy {
    pub(super) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), before: None, after: None }
    }

    /// Gives it the places that it does not have yet.
    pub(super) fn at(self, before: impl Into<Option<Location>>, after: impl Into<Option<Location>>) -> Self {
        Self { before: self.before.or(before.into()), after: self.after.or(after.into()), ..self }
    }
}

impl Location {
    pub(super) fn of(global: Global) -> Self {
        Self { global, inst: None }
    }

    /// The nearest place in the text of `document`, which is the module that this is a location of.
    pub fn span(self, document: &Document) -> Span {
        let of_inst = self.inst.and_then(|inst| document.function(self.global).ok()?[inst].origin.span());
        let of_header = || document.header(self.global)?.origin.span();
        of_inst.or_else(of_header).unwrap_or_else(|| document.span(self.global))
    }
}
