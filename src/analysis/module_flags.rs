//! The entries of `!llvm.module.flags`.

use std::borrow::Cow;

use crate::ir::Field;
use crate::syntax::Document;

/// One module flag.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct ModuleFlag<'a> {
    pub name: Cow<'a, str>,
    pub value: Field<'a>,
}

/// The flags of a module, as far as they are well formed.
pub fn module_flags(document: &Document) -> impl Iterator<Item = ModuleFlag<'_>> {
    let lists = document.named_nodes().filter(|(name, _)| *name == "llvm.module.flags");
    lists.flat_map(|(_, list)| list.fields).filter_map(|(_, flag)| {
        let mut fields = document.node(flag.md()?)?.fields.into_iter().skip(1).map(|(_, field)| field);
        let Field::String(name) = fields.next()? else { return None };
        Some(ModuleFlag { name, value: fields.next()? })
    })
}
