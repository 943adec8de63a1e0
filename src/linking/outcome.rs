//! What became of one binary.

use std::path::PathBuf;
use std::process::ExitStatus;

use crate::outline::Survey;
use crate::toolchain::RunError;

/// A binary that has been installed.
pub struct Outcome {
    pub binary: PathBuf,
    /// The bytes of the plain link.
    pub before: u64,
    pub result: Result<Outlined, WhyPlain>,
    /// The whole program, if it came that far.
    pub survey: Option<Survey>,
}

/// The binary is the outlined one.
#[derive(Default)]
pub struct Outlined {
    pub bytes: u64,
    pub stack: StackGrowth,
    /// How many functions were left whole, since their frame grew too much or they lie in another section.
    pub spared: usize,
    /// How many pairs of functions were merged.
    pub merged: usize,
    /// How many loops were rolled.
    pub rolled: usize,
}

/// Why the binary is that of the plain link.
#[derive(Debug, thiserror::Error)]
pub enum WhyPlain {
    #[error("no input is LLVM bitcode; add -flto to the flags for compiling and for linking")]
    NoLto,
    #[error("the linker is not lld; build with clang, and add -flto -fuse-ld=lld")]
    NotLld,
    #[error("lld {0} is too old; use release {1} or later")]
    OldLld(u32, u32),
    #[error("the profile does not optimise; add --release")]
    Unoptimised,
    #[error("{0} does not go with outlining")]
    Unsupported(String),
    #[error("no code that may move repeats enough to be worth sharing")]
    NothingToShare,
    #[error("the outlined binary was no smaller, at {0} bytes")]
    NotSmaller(u64),
    #[error("linking again changed {0}")]
    Changed(String),
    #[error("a linker script is in use, and only lld's map tells where it puts the shared code; link with lld")]
    UnknownPlacement,
    #[error("stack frames kept growing too much, or shared code kept landing in another section than its callers")]
    Unsettled,
    #[error("{0:#}")]
    Failed(#[from] anyhow::Error),
}

impl From<RunError> for WhyPlain {
    fn from(error: RunError) -> Self {
        Self::Failed(error.into())
    }
}

impl From<std::io::Error> for WhyPlain {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl Outcome {
    /// The bytes of the binary as it is now.
    pub fn after(&self) -> u64 {
        self.result.as_ref().map_or(self.before, |outlined| outlined.bytes)
    }
}

/// The user's own command failed, and has said why.
#[derive(Debug, thiserror::Error)]
#[error("the build failed ({0})")]
pub struct BuildFailed(pub ExitStatus);

impl BuildFailed {
    pub fn unless_success(status: ExitStatus) -> Result<(), Self> {
        if status.success() { Ok(()) } else { Err(Self(status)) }
    }
}

/// What outlining has done to the stack.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct StackGrowth {
    /// The function whose frame grew most, if any grew.
    pub function: Option<String>,
    pub before: u64,
    pub after: u64,
    /// The largest frame of a shared function, which comes on top of its caller's.
    pub shared: u64,
}
