//! The ways in which LLVM 22's outliner changes what a program does.

/// One such way. For some there is a sound form to write; for the others the region stays where it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Hazard {
    SwappedArguments,
    UnliftedConstant,
    LiftedExitCode,
    PhiConstant,
    SelectorNumbers,
    MergedSchemes,
    Promises,
    HostPromises,
    HostClass,
    FixedOperand,
    MetadataOperand,
    Frame,
    Token,
    CallShape,
    PinnedCall,
}

impl Hazard {
    /// The name of the phase in which LLVM goes wrong.
    pub fn phase(self) -> &'static str {
        match self {
            Self::MetadataOperand | Self::CallShape => "number",
            Self::Frame | Self::Token | Self::PinnedCall => "prune",
            Self::UnliftedConstant | Self::FixedOperand => "constants",
            Self::Promises | Self::HostPromises | Self::HostClass => "build",
            Self::LiftedExitCode => "arguments",
            Self::PhiConstant => "exit-phis",
            Self::SelectorNumbers | Self::MergedSchemes => "outputs",
            Self::SwappedArguments => "calls",
        }
    }

    /// What it does there: "LLVM 22 would …".
    pub fn consequence(self) -> &'static str {
        match self {
            Self::SwappedArguments => "pass the operands of a mirrored compare in the wrong order",
            Self::UnliftedConstant => "leave a constant in the shared body although the regions differ in it",
            Self::LiftedExitCode => "replace an exit code by the parameter for a constant of the same value",
            Self::PhiConstant => "give a later region's exit phi the first region's constant",
            Self::SelectorNumbers => "number the sets of outputs differently at each exit, and store the wrong set",
            Self::MergedSchemes => "take two sets of outputs for one, and lose stores",
            Self::Promises => "apply the first region's flags and metadata to all",
            Self::HostPromises => "apply the first function's attributes, such as `nounwind`, to all",
            Self::HostClass => "compile all regions for the first function's target, section and instrumentation",
            Self::FixedOperand => "turn an operand that must be constant into a parameter",
            Self::MetadataOperand => "use the first region's metadata operand for all",
            Self::Frame => "move code that depends on its function's frame",
            Self::Token => "try to pass a token between functions",
            Self::CallShape => "give all calls the first one's signature and tail marker",
            Self::PinnedCall => "merge calls that are `convergent`, `noduplicate` or `nomerge`",
        }
    }

    /// The whole warning.
    pub fn warning(self) -> String {
        format!("LLVM 22 would {} (phase `{}`)", self.consequence(), self.phase())
    }
}
