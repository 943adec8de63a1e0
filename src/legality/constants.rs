//! Which constants may move, and which of those may become parameters.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::summaries::{CallFacts, Callee};
use super::{HostRules, is_swift_error};
use crate::facts::intrinsics::Intrinsic;
use crate::facts::library::KnownName;
use crate::ir::{BinaryOp, Const, ConstKind, InstData, Name, Op, Pool, Type, TypeKind, Value};
use crate::syntax::{Document, GlobalKind};
use crate::targets::Calls;

impl HostRules<'_> {
    /// Calls `found`, in ascending order, with the index of each constant or metadata operand that must stay as it is.
    #[inline]
    pub fn fixed_operands(self, data: &InstData, mut found: impl FnMut(usize)) {
        let is_constant = |operand: &Value| matches!(operand, Value::Const(_) | Value::Md(_));
        if !data.operands.iter().any(is_constant) {
            return;
        }
        let call = self.rules.call(data);
        let variable = call.map_or_else(|| self.variable_operands(data), |call| self.variable_arguments(call, data));
        let callee = call.filter(|&call| self.may_call_indirectly(call)).map(|_| data.operands.len() - 1);
        let mut indexed = None;
        for (index, &operand) in data.operands.iter().enumerate() {
            let is_field = self.picks_field(data, index, &mut indexed);
            let may_vary = |constant| {
                (variable.contains(&index) && !is_field || callee == Some(index)) && self.may_be_argument(constant)
            };
            if is_constant(&operand) && !operand.constant().is_some_and(may_vary) {
                found(index);
            }
        }
    }

    /// The operands of an instruction other than a call that the back end takes in registers as well.
    fn variable_operands(self, data: &InstData) -> Range<usize> {
        0..match data.op {
            _ if !self.needs_no_helper(data) => 0,
            Op::Switch | Op::ExtractElement => 1,
            Op::Load(access) | Op::Store(access) if access.volatile && self.rules.target.has_ports => 0,
            // An index is multiplied by its stride.
            Op::GetElementPtr { .. } if !self.facts.features.multiplies => 1,
            // A lane that a register picks goes through the stack.
            Op::ShuffleVector | Op::InsertElement => 2,
            Op::Binary(_)
            | Op::FNeg
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Phi
            | Op::Freeze
            | Op::Load(_)
            | Op::Store(_)
            | Op::CmpXchg { .. }
            | Op::AtomicRmw { .. }
            | Op::GetElementPtr { .. }
            | Op::ExtractValue(_)
            | Op::InsertValue(_)
            | Op::Br
            | Op::Ret => data.operands.len(),
            _ => 0,
        }
    }

    /// The arguments that no later stage needs as constants.
    fn variable_arguments(self, call: CallFacts, data: &InstData) -> Range<usize> {
        let count = data.arguments(&self.rules.document.pool).len();
        0..count.min(match call.callee {
            _ if !self.call_needs_no_helper(call, data) || call.inspects_arguments() => 0,
            // The program may count on the optimiser to fold `log(2)`, or to drop a branch of an inlined callee.
            _ if self.facts.is_unoptimised && (call.name == Some(KnownName::Math) || self.rules.may_inline(call)) => 0,
            Callee::Intrinsic(Intrinsic::Arithmetic { variable }) => variable,
            // The last says whether it is volatile. If so, the length decides which accesses are made.
            Callee::Intrinsic(Intrinsic::Memory) => {
                if data.operands.get(3).and_then(|&it| self.function.int_of(it)) == Some(0) { 3 } else { 2 }
            }
            Callee::Intrinsic(_) | Callee::Assembly(_) => 0,
            Callee::Pointer | Callee::Defined(_) => count,
            Callee::Declared(_) | Callee::Other => {
                if !matches!(self.rules.target.calls, Calls::Device | Calls::Restricted) { count } else { 0 }
            }
        })
    }

    /// Whether the operand at `index` of a `getelementptr` picks a field of a struct. `indexed` follows the type.
    #[inline]
    fn picks_field(self, data: &InstData, index: usize, indexed: &mut Option<Type>) -> bool {
        let (Op::GetElementPtr { source }, 1..) = (data.op, index) else { return false };
        let document = self.rules.document;
        if index == 1 {
            *indexed = Some(source);
            return false;
        }
        let Some(outer) = *indexed else { return true };
        let field = data.operands[index].constant().and_then(|constant| document.pool.uniform_int(constant));
        *indexed = document.member(outer, field.and_then(|field| field.try_into().ok()));
        matches!(document.structure(outer), TypeKind::Struct { .. })
    }

    /// Whether a caller can compute `constant` ahead of its use, and pass it.
    #[inline]
    pub(super) fn may_be_argument(self, constant: Const) -> bool {
        self.passes(self.rules.document.pool[constant].ty) && self.is_plain(constant)
    }

    /// Whether `constant` is made of numbers and ordinary addresses, by operations that cannot trap.
    fn is_plain(self, constant: Const) -> bool {
        let (pool, layout) = (&self.rules.document.pool, &self.rules.document.data_layout);
        let kind = &pool[constant].kind;
        let is_plain_itself = match *kind {
            ConstKind::Int(_) | ConstKind::WideInt(_) | ConstKind::Float(_) | ConstKind::Bytes(_) => true,
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => true,
            ConstKind::Aggregate(_) | ConstKind::Packed(_) | ConstKind::Splat(_) | ConstKind::InRange(_) => true,
            ConstKind::Expression { op, .. } => {
                matches!(
                    op,
                    Op::Cast(_) | Op::GetElementPtr { .. } | Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor)
                )
            }
            // In other address spaces lie WebAssembly's globals and tables, a GPU's shared memory, and the like.
            ConstKind::Global(name) => {
                let space = pool.address_space(pool[constant].ty);
                [0, layout.global_space, layout.program_space].map(Some).contains(&space)
                    && !pool.stem(name).starts_with("llvm.")
            }
            _ => false,
        };
        is_plain_itself && kind.parts().iter().all(|&part| self.is_plain(part))
    }

    /// Whether a constant that a phi after the region takes may be computed for the other members of a group as well.
    pub fn may_be_shared(self, constant: Const) -> bool {
        let is_local = |comdat| names_local_symbol(self.rules.document, comdat, [constant]);
        self.is_plain(constant) && !self.function.header.comdat.is_some_and(is_local)
    }

    #[inline]
    pub(super) fn mentions_block_address(self, data: &InstData) -> bool {
        let document = self.rules.document;
        let mut constants = data.operands.iter().filter_map(|operand| operand.constant());
        document.has_block_addresses() && constants.any(|constant| is_made_of_block_address(document, constant))
    }

    /// Whether `data` reads or writes the slot of a Swift error.
    pub fn accesses_swift_error(self, data: &InstData) -> bool {
        let address = data.operands.last().filter(|_| matches!(data.op, Op::Load(_) | Op::Store(_)));
        address.is_some_and(|&address| is_swift_error(self.function, address))
    }
}

pub(super) fn is_made_of_block_address(document: &Document, constant: Const) -> bool {
    let kind = &document.pool[constant].kind;
    matches!(kind, ConstKind::BlockAddress { .. })
        || kind.parts().iter().any(|&part| is_made_of_block_address(document, part))
}

/// Whether `constant` names a global. A shared function that did so would keep it, and all that it needs, in the link.
pub(crate) fn names_symbol(pool: &Pool, constant: Const) -> bool {
    let kind = &pool[constant].kind;
    matches!(kind, ConstKind::Global(_)) || kind.parts().iter().any(|&part| names_symbol(pool, part))
}

/// LLVM's wider test, which also looks through the initializers of the variables that a constant names.
/// `seen` holds the constants that are known to hold none.
pub(crate) fn holds_block_address(document: &Document, constant: Const, seen: &mut FxHashSet<Const>) -> bool {
    let mut open = vec![constant];
    while let Some(constant) = open.pop() {
        match &document.pool[constant].kind {
            _ if !seen.insert(constant) => {}
            ConstKind::BlockAddress { .. } => {
                seen.clear();
                return true;
            }
            ConstKind::Global(name) => {
                let global = document.lookup(*name).filter(|&global| document.kind(global) == GlobalKind::Variable);
                open.extend(global.and_then(|global| document.variable(global)?.value));
            }
            kind => open.extend(kind.parts()),
        }
    }
    false
}

/// Whether one of `constants` names a local symbol of `comdat`, which is gone when the linker drops that.
pub(crate) fn names_local_symbol(
    document: &Document,
    comdat: Name,
    constants: impl IntoIterator<Item = Const>,
) -> bool {
    let is_local_member = |name| {
        let global = document.lookup(name)?;
        let of_variable = document.variable(global).map(|variable| (variable.linkage, variable.comdat));
        let (linkage, home) = of_variable.or_else(|| document.header(global).map(|it| (it.linkage, it.comdat)))?;
        Some(home == Some(comdat) && linkage.is_local())
    };
    let (mut open, mut seen) = (Vec::from_iter(constants), FxHashSet::default());
    while let Some(constant) = open.pop() {
        match &document.pool[constant].kind {
            _ if !seen.insert(constant) => {}
            &ConstKind::Global(name) if is_local_member(name) == Some(true) => return true,
            kind => open.extend(kind.parts()),
        }
    }
    false
}
