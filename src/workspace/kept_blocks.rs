//! Blocks that are found again in another version of their function.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::sheet::Sheet;
use super::skeleton::Skeleton;
use crate::ir::Block;

/// Some blocks, as they outlast a reload.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct KeptBlocks {
    skeleton: Arc<Skeleton>,
    blocks: BTreeSet<Block>,
}

impl KeptBlocks {
    /// These blocks of a function.
    pub fn of(sheet: &Sheet, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { skeleton: sheet.skeleton.clone(), blocks: blocks.into_iter().collect() }
    }

    /// How many there were.
    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    /// What has become of them in this version, less those that are gone.
    pub fn find(&self, sheet: &Sheet) -> BTreeSet<Block> {
        if self.blocks.is_empty() || self.skeleton == sheet.skeleton {
            return self.blocks.clone();
        }
        let partners = self.skeleton.partners(&sheet.skeleton);
        partners.filter(|(old, _)| self.blocks.contains(old)).map(|(_, new)| new).collect()
    }
}
