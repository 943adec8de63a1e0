//! What a user may ask of the outliner.

use super::choices::Choices;
use crate::similar::Matching;
use crate::wording::counted;

/// Who decides what matches, what it costs and what goes first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, strum::Display, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    /// Save as many bytes as possible
    #[default]
    Size,
    /// Make the choices of LLVM 22, wherever they are sound
    Llvm,
}

impl Policy {
    /// What its costs count.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Size => "byte",
            Self::Llvm => "instruction",
        }
    }

    /// A cost in words: "3 bytes".
    pub fn amount(self, amount: i64) -> String {
        let sign = if amount < 0 { "-" } else { "" };
        format!("{sign}{}", counted(amount.unsigned_abs() as usize, self.unit()))
    }
}

/// Whether a group has to pay to be outlined.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[allow(missing_docs)]
pub enum Costs {
    #[default]
    Counted,
    Ignored,
}

/// How much slower any one loop may become, in percent, in functions that did not ask to be small.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Slowdown(pub u8);

impl Slowdown {
    /// Hot code is outlined like any other.
    pub const ANY: Self = Self(100);

    /// As a fraction, unless it is no limit.
    pub(crate) fn share(self) -> Option<f32> {
        (self.0 < Self::ANY.0).then(|| f32::from(self.0) / 100.0)
    }
}

impl Default for Slowdown {
    fn default() -> Self {
        Self(2)
    }
}

/// Which groups a survey must hold. The decisions are the same either way.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Explained {
    /// Also those that lose, each with its fate.
    #[default]
    All,
    /// Those that are outlined, which is quicker.
    Winners,
}

/// The settings of one run.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Options {
    /// Who decides.
    pub policy: Policy,
    /// What may be matched.
    pub matching: Matching,
    /// Whether a group has to pay.
    pub costs: Costs,
    /// How much speed the `size` policy may give for bytes.
    pub slowdown: Slowdown,
    /// Whether code is also taken from `linkonce_odr` functions.
    pub linkonce_odr: bool,
    /// Whether the linker folds identical functions, which makes all but one of them free.
    pub icf: bool,
    /// The release of LLVM that will compile the result, if it is known. Otherwise the module's spelling must tell.
    pub llvm_release: Option<u32>,
    /// What is forced or excluded.
    pub choices: Choices,
    /// Which groups are wanted.
    pub explained: Explained,
}
