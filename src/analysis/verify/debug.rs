//! The rules that tie the instructions of a function to its debug info.

use rustc_hash::FxHashMap;

use super::problem::{Outcome, require};
use crate::analysis::sources::LONGEST_CHAIN;
use crate::ir::{ConstKind, DebugKind, Field, Function, Header, InstData, Linkage, Md, Op};
use crate::syntax::{Document, GlobalKind, ScopingKind};

/// The scopes of one function.
pub(super) struct Scopes<'a> {
    document: &'a Document,
    function: &'a Function,
    /// For a scope or a location, the subprogram that it is in after inlining, if that can be told.
    subprograms: FxHashMap<Md, Option<Md>>,
    /// Neighbours often have one location.
    last_location: Option<Md>,
}

impl<'a> Scopes<'a> {
    pub fn new(document: &'a Document, function: &'a Function) -> Self {
        Self { document, function, subprograms: FxHashMap::default(), last_location: None }
    }

    #[inline]
    pub fn verify(&mut self, data: &InstData) -> Outcome {
        let own = self.function.header.subprogram;
        let Some(location) = data.location else {
            require(!data.op.is_debug(), "a debug intrinsic needs a !dbg location")?;
            let needs_location = own.is_some() && self.may_be_inlined(data);
            return require(!needs_location, "this call needs a !dbg location, since both functions have debug info");
        };
        if self.last_location.replace(location) != data.location
            && let Some((found, own)) = self.home(location, LONGEST_CHAIN)?.zip(own)
        {
            require(found == own, "this !dbg location is in the subprogram of another function")?;
        }
        if let Op::Debug(record) = data.op { self.record(data, record.kind, location) } else { Ok(()) }
    }

    fn may_be_inlined(&self, data: &InstData) -> bool {
        let (document, pool) = (self.document, &self.document.pool);
        let callee = || {
            let ConstKind::Global(name) = pool[data.callee()?.constant()?].kind else { return None };
            let global = document.lookup(name).filter(|&global| document.kind(global) == GlobalKind::Definition)?;
            document.header(global).zip(data.op.call())
        };
        callee().is_some_and(|(header, call)| {
            header.subprogram.is_some()
                && !matches!(header.linkage, Linkage::Weak | Linkage::Linkonce)
                && header.function_type(pool) == pool[call].function_type
        })
    }

    fn record(&mut self, data: &InstData, kind: DebugKind, location: Md) -> Outcome {
        let document = self.document;
        let described = data.operands[data.debug_locations().len()].md().ok_or("this must describe metadata")?;
        let Some(described) = document.scoping(described) else { return Ok(()) };
        match kind {
            DebugKind::Label => require(described.kind == ScopingKind::Label, "this must name a DILabel")?,
            _ => require(described.kind == ScopingKind::Variable, "this must name a DILocalVariable")?,
        }
        let Some(scopes) = described.scope.zip(document.scoping(location).and_then(|it| it.scope)) else {
            return Ok(());
        };
        if scopes.0 == scopes.1 {
            return Ok(());
        }
        let found = self.subprogram(scopes.0, LONGEST_CHAIN)?.zip(self.subprogram(scopes.1, LONGEST_CHAIN)?);
        require(
            found.is_none_or(|(one, other)| one == other),
            "what this describes is in another subprogram than its location",
        )
    }

    /// The subprogram that `location` is in, or was inlined into.
    fn home(&mut self, location: Md, steps: usize) -> Result<Option<Md>, String> {
        let Some(node) = self.document.scoping(location).filter(|_| steps > 0) else { return Ok(None) };
        require(node.kind == ScopingKind::Location, "a location must be a DILocation")?;
        let Some(call) = node.inlined_at else {
            return self.subprogram(node.scope.ok_or("a location needs a scope")?, steps);
        };
        self.remembered(call, |scopes| scopes.home(call, steps - 1))
    }

    fn subprogram(&mut self, scope: Md, steps: usize) -> Result<Option<Md>, String> {
        self.remembered(scope, |scopes| match scopes.document.scoping(scope).filter(|_| steps > 0) {
            Some(node) if node.kind == ScopingKind::Subprogram => Ok(Some(scope)),
            Some(node) if node.kind == ScopingKind::LexicalBlock => {
                node.scope.map_or(Ok(None), |outer| scopes.subprogram(outer, steps - 1))
            }
            Some(_) => Err("a scope in a function must be a DISubprogram or a DILexicalBlock".into()),
            None => Ok(None),
        })
    }

    fn remembered(
        &mut self,
        md: Md,
        find: impl FnOnce(&mut Self) -> Result<Option<Md>, String>,
    ) -> Result<Option<Md>, String> {
        if let Some(&known) = self.subprograms.get(&md) {
            return Ok(known);
        }
        find(self).inspect(|&found| _ = self.subprograms.insert(md, found))
    }
}

/// The rule of a definition's own `!dbg`.
pub(super) fn verify_header(document: &Document, header: &Header) -> Outcome {
    let node = header.subprogram.and_then(|subprogram| document.node(subprogram));
    let is_right = node.is_none_or(|node| node.kind == "DISubprogram" && node.distinct);
    require(is_right, "the !dbg of a function with a body must be a distinct DISubprogram")
}

/// Whether LLVM reads the module's debug info. Without the flag for its version, it drops all of it unseen.
pub(super) fn is_read(document: &Document) -> bool {
    let flags =
        document.named_nodes().filter(|(name, _)| *name == "llvm.module.flags").flat_map(|(_, list)| list.fields);
    flags.filter_map(|(_, flag)| document.node(flag.md()?)).any(|flag| match &flag.fields[..] {
        [_, (_, Field::String(key)), (_, Field::Const(version))] => {
            key == "Debug Info Version" && document.pool.uniform_int(*version) == Some(3)
        }
        _ => false,
    })
}
