//! What an instruction is, apart from where it sits.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Attachments, Block, Flags, Md, Name, Op, Pool, Type, Value};

/// An instruction's operands. [`Op`] gives their order.
pub type Operands = SmallVec<[Value; 3]>;

/// An instruction or a debug record.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct InstData {
    pub op: Op,
    /// The type of the result, which is `void` if there is none.
    pub ty: Type,
    pub flags: Flags,
    pub operands: Operands,
    pub name: Name,
    /// The `!dbg` location.
    pub location: Option<Md>,
    pub attachments: Attachments,
    pub origin: Origin,
}

impl Clone for InstData {
    /// Copies the operands at once, where a `SmallVec` would clone them one by one.
    #[inline]
    fn clone(&self) -> Self {
        Self { operands: Operands::from_slice(&self.operands), ..*self }
    }
}

/// A range of bytes in the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[allow(missing_docs)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of these bytes.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The span as a range for slicing.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where a block or an instruction came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Origin {
    /// It stands here in the file.
    Source(Span),
    /// A transformation made it for what stands here.
    Derived(Span),
    /// A transformation made it.
    #[default]
    New,
}

impl Origin {
    /// The nearest place in the file.
    pub fn span(self) -> Option<Span> {
        match self {
            Self::Source(span) | Self::Derived(span) => Some(span),
            Self::New => None,
        }
    }

    /// The origin of something that is made for this.
    pub fn derived(self) -> Self {
        self.span().map_or(Self::New, Self::Derived)
    }
}

impl InstData {
    /// A new, unnamed instruction with no flags or metadata.
    pub fn new(op: Op, ty: Type, operands: impl IntoIterator<Item = Value>) -> Self {
        Self {
            op,
            ty,
            flags: Flags::empty(),
            operands: operands.into_iter().collect(),
            name: Name::None,
            location: None,
            attachments: Attachments::NONE,
            origin: Origin::New,
        }
    }

    /// `br label %target`.
    pub fn jump(target: Block) -> Self {
        Self::new(Op::Br, Type::VOID, [target.into()])
    }

    /// A phi with these edges.
    pub fn phi(ty: Type, edges: impl IntoIterator<Item = (Value, Block)>) -> Self {
        Self::new(Op::Phi, ty, edges.into_iter().flat_map(|(value, block)| [value, block.into()]))
    }

    /// The same instruction under `name`.
    pub fn named(self, name: Name) -> Self {
        Self { name, ..self }
    }

    /// The same instruction with the debug location `location`.
    pub fn located(self, location: Option<Md>) -> Self {
        Self { location, ..self }
    }

    /// The same instruction, made for something of this origin.
    pub fn derived_from(self, origin: Origin) -> Self {
        Self { origin: origin.derived(), ..self }
    }

    /// The blocks among the operands: a terminator's successors, once for each edge and in LLVM's order.
    pub fn targets(&self) -> impl DoubleEndedIterator<Item = Block> + Clone + '_ {
        self.operands.iter().filter_map(|operand| operand.block())
    }

    /// The block that a terminator unwinds to.
    pub fn unwind_target(&self) -> Option<Block> {
        let unwinds = matches!(self.op, Op::Invoke(_) | Op::CleanupRet | Op::CatchSwitch { unwinds: true });
        if unwinds { self.targets().next_back() } else { None }
    }

    /// Whether it is an `alloca` of a constant size.
    pub fn is_fixed_alloca(&self) -> bool {
        matches!(self.op, Op::Alloca { .. }) && !self.operands.iter().any(|count| count.is_register())
    }

    /// For a load or a store, the index of its address among the operands.
    #[inline]
    pub fn address_index(&self) -> Option<usize> {
        matches!(self.op, Op::Load(_) | Op::Store(_)).then(|| self.operands.len() - 1)
    }

    /// The edges of a phi.
    pub fn incoming(&self) -> impl DoubleEndedIterator<Item = (Value, Block)> + Clone + '_ {
        self.operands.chunks_exact(2).filter_map(|edge| Some((edge[0], edge[1].block()?)))
    }

    /// The one value that a phi takes on all edges from `chosen` blocks, if there is one.
    pub(crate) fn uniform_incoming(&self, chosen: impl Fn(Block) -> bool) -> Option<Value> {
        let mut values = self.incoming().filter(|&(_, from)| chosen(from)).map(|(value, _)| value);
        values.next().filter(|&first| values.all(|value| value == first))
    }

    /// What a `call`, `invoke` or `callbr` calls.
    pub fn callee(&self) -> Option<Value> {
        self.op.call().and(self.operands.last().copied())
    }

    /// The global that is called, seen through pointer bitcasts.
    pub fn callee_name(&self, pool: &Pool) -> Option<Name> {
        pool.global_name(self.callee()?.constant()?)
    }

    /// For a call of `llvm.lifetime.start.p0`, `lifetime.start.p0`.
    pub fn intrinsic<'a>(&self, pool: &'a Pool) -> Option<&'a str> {
        pool.stem(self.callee_name(pool)?).strip_prefix("llvm.")
    }

    /// The arguments of a call; nothing for another instruction.
    pub fn arguments(&self, pool: &Pool) -> &[Value] {
        self.op.call().map_or(&[], |call| &self.operands[..pool[call].arg_attrs.len()])
    }

    /// The values that a debug record describes; nothing for another instruction.
    pub fn debug_locations(&self) -> &[Value] {
        match self.op {
            Op::Debug(record) => &self.operands[..self.operands.len() - record.kind.fixed_operands()],
            _ => &[],
        }
    }
}
