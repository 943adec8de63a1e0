//! The comdat of the new function.

use crate::extract::extraction::Extraction;
use crate::ir::Name;
use crate::legality::names_local_symbol;
use crate::syntax::Document;

/// The parent's comdat, if the region names what is local to that: then the child must go when the linker drops it.
/// Otherwise it must not, since the parent may have been inlined elsewhere.
pub(super) fn needed(Extraction { parent, region, .. }: &Extraction, document: &Document) -> Option<Name> {
    let constants = region.insts(parent).flat_map(|inst| &parent[inst].operands).filter_map(|it| it.constant());
    parent.header.comdat.filter(|&comdat| names_local_symbol(document, comdat, constants))
}
