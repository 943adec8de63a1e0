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
    /// Whether code is also taken from `linkonce_odr` functions.
    pub linkonce_odr: bool,
    /// What is forced or excluded.
    pub choices: Choices,
    /// Which groups are wanted.
    pub explained: Explained,
}
