//! What a user may ask of the outliner.

use crate::similar::{LlvmTokens, Matching, Tokens};
use crate::syntax::Document;

/// Who decides what matches, what it costs and what goes first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, clap::ValueEnum, strum::Display, serde::Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    /// Save as many bytes as possible
    #[default]
    Size,
    /// Make the choices of LLVM 22, wherever they are sound
    Llvm,
}

/// The settings of one run.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Options {
    /// Who decides.
    pub policy: Policy,
    /// What may be matched.
    pub matching: Matching,
}

impl Options {
    /// How the policy sees the instructions of `document`.
    pub fn tokens<'a>(&self, document: &'a Document) -> Box<dyn Tokens + 'a> {
        Box::new(LlvmTokens::new(document, self.matching))
    }
}
