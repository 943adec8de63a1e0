//! How the extraction of cold code differs from any other.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Attrs, Block, Inst, Symbol, Value};

/// What hot/cold splitting asks of the extractor. Besides this, the call is `noinline` and has no weights.
#[derive(Clone, Debug)]
pub(crate) struct Cold {
    /// What follows the parent's name in the child's, as `cold.1` does.
    pub suffix: String,
    /// The attributes that the child gains.
    pub attrs: Attrs,
    /// The child's section, in place of the parent's.
    pub section: Option<Symbol>,
    pub entry_count: Option<u64>,
    pub siblings: Arc<Siblings>,
}

/// What the cold regions of one function have in common. All were planned before any was extracted.
#[derive(Debug)]
pub(crate) struct Siblings {
    pub(super) headers: FxHashSet<Block>,
    /// LLVM finds these once, so the call of an earlier child keeps no alloca from moving.
    pub(super) clobbers: OnceLock<Clobbers>,
    pub(super) lasting_records: OnceLock<LastingRecords>,
}

/// For each alloca, the blocks that may change it by LLVM's rule. `None` stands for any.
pub(super) type Clobbers = FxHashMap<Option<Inst>, Vec<Block>>;

/// The debug records that are current wherever their values are, by the first register among those.
pub(super) type LastingRecords = FxHashMap<Value, Vec<Inst>>;

impl Siblings {
    pub fn new(headers: impl IntoIterator<Item = Block>) -> Self {
        Self { headers: headers.into_iter().collect(), clobbers: OnceLock::new(), lasting_records: OnceLock::new() }
    }
}
