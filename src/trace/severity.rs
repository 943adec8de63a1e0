//! What LLVM would get wrong in a phase, and how bad that is.

/// A fault of LLVM 22's that applies to the input at hand.
#[derive(Clone, PartialEq, Eq, Debug, serde::Serialize)]
#[serde(transparent)]
pub struct LlvmError {
    /// How bad it is.
    #[serde(skip)]
    pub severity: Severity,
    /// What LLVM does, in a sentence or two.
    pub text: String,
}

/// What a fault does to the module, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, strum::Display)]
pub enum Severity {
    /// The result is not valid IR.
    #[strum(to_string = "invalid IR")]
    InvalidIr,
    /// The result computes something else.
    #[strum(to_string = "wrong result")]
    WrongResult,
    /// The result goes wrong only on some inputs, or with some later passes, targets or linkers.
    #[strum(to_string = "might go wrong")]
    Risk,
    /// The result is right, but runs slower.
    #[strum(to_string = "slower")]
    Slower,
}
