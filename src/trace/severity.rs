//! How bad a fault of LLVM's is.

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
}
