//! The equivalence checker. It shares no logic with the rewriters.
//!
//! Each changed function is printed, read again, and run symbolically beside the function in the file, following
//! calls into the functions that were added. [`pairing`] demands the same real operations in the same order on every
//! path, [`refinement`] that none promises more than before, and [`proof`] that each meets the same values.
//! [`machine`] holds the closed list of glue that only one side may have.
//!
//! It cannot see frames, lifetimes or the ABI. The rules of legality guard those.

mod machine;
mod pairing;
mod proof;
mod reaching;
mod refinement;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::machine::Code;
use super::verify;
use crate::ir::{Function, Inst, Name, Origin};
use crate::syntax::{Diagnostic, Document, Global, GlobalKind};

/// A difference between a function in the file and its rewritten form.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Mismatch(pub Diagnostic);

/// What went wrong, and at which instruction of the original.
struct Fault(Option<Inst>, String);

impl Fault {
    fn new(message: impl Into<String>) -> Self {
        Self(None, message.into())
    }

    fn at(self, inst: Inst) -> Self {
        Self(self.0.or(Some(inst)), self.1)
    }
}

/// Confirms that the edits of `document` leave valid IR that does what the file does.
pub fn check(document: &Document) -> Result<(), Mismatch> {
    let defined = document.edited().filter(|&global| document.kind(global) == GlobalKind::Definition);
    let (added, changed): (Vec<_>, Vec<_>) = defined.partition(|&global| document.is_added(global));
    let read = |global| reread(document, global).map_err(|fault| mismatch(document, global, fault));
    let added: Vec<_> = added.into_par_iter().map(|global| Ok((document.name(global), read(global)?))).collect();
    let added: FxHashMap<Name, Code> = added.into_iter().collect::<Result<_, _>>()?;
    let judge = |global| {
        let new = read(global)?;
        let old = document.original(global).map_err(|_| Fault::new("it does not parse"));
        let compare = |old: &Arc<Function>| pairing::compare(document, &Code::without_glue(old.clone()), &new, &added);
        old.and_then(compare).map_err(|fault| mismatch(document, global, fault))
    };
    let faults = document.by_size(changed).filter_map(|global| judge(global).err());
    faults.min_by_key(|mismatch| mismatch.0.span).map_or(Ok(()), Err)
}

fn reread(document: &Document, global: Global) -> Result<Code, Fault> {
    let unread = |errors: &[Diagnostic]| Fault::new(errors.first().map_or("it does not parse", |error| &error.message));
    let function = document.reread(global).map_err(|errors| unread(&errors))?;
    let edited = document.function(global).map_err(unread)?;
    if let Some(problem) = verify(document, &function).into_iter().next() {
        return Err(Fault::new(problem.message));
    }
    // Only a hint: what is called glue must be on the list, and is then run for what it really does.
    let mut sources = cranelift_entity::SecondaryMap::with_capacity(function.inst_capacity());
    for (inst, twin) in function.all_insts().zip(edited.all_insts()) {
        if let Origin::Source(span) = edited[twin].origin {
            sources[inst] = Some(span);
        }
    }
    Ok(Code { function: Arc::new(function), sources: Some(sources) })
}

fn mismatch(document: &Document, global: Global, Fault(inst, message): Fault) -> Mismatch {
    let at_inst = inst.and_then(|inst| document.original(global).ok()?[inst].origin.span());
    let span = at_inst.or_else(|| document.header(global)?.origin.span()).unwrap_or_default();
    let name = document.name_text("@", document.name(global));
    Mismatch(Diagnostic::new(span, format!("the rewrite of {name} fails its check: {message}")))
}
