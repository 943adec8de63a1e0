//! The comdat of the new function.

use rustc_hash::FxHashSet;

use super::Extraction;
use crate::ir::{Const, ConstKind, Linkage, Name};
use crate::syntax::Document;

/// The parent's comdat, if the region names what is local to that: then the child must go when the linker drops it.
/// Otherwise it must not, since the parent may have been inlined elsewhere.
pub(super) fn needed(Extraction { parent, region, .. }: &Extraction, document: &Document) -> Option<Name> {
    let comdat = parent.header.comdat?;
    let is_local_member = |name| {
        let global = document.lookup(name)?;
        let of_variable = document.variable(global).map(|variable| (variable.linkage, variable.comdat));
        let (linkage, home) = of_variable.or_else(|| document.header(global).map(|it| (it.linkage, it.comdat)))?;
        Some(home == Some(comdat) && matches!(linkage, Linkage::Private | Linkage::Internal))
    };
    let operands = region.insts(parent).flat_map(|inst| &parent[inst].operands);
    let (mut open, mut seen): (Vec<Const>, _) =
        (operands.filter_map(|it| it.constant()).collect(), FxHashSet::default());
    while let Some(constant) = open.pop() {
        match &document.pool[constant].kind {
            _ if !seen.insert(constant) => {}
            &ConstKind::Global(name) if is_local_member(name) == Some(true) => return Some(comdat),
            kind => open.extend(kind.parts()),
        }
    }
    None
}
