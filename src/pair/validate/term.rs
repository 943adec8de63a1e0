//! Symbolic values, and what happens to them between two operations.

use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::Value;
use crate::ir::{Attachment, Flags};
use crate::ir::{Attr, Call, Const, Inst, Md, Param};

/// One call of a function. Each call that is followed has a frame of its own, as if it had been inlined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FrameId(u32);
entity_impl!(FrameId);

impl FrameId {
    /// That of the function which is being validated.
    pub const OUTERMOST: Self = Self(0);
}

/// An instruction in one frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Point {
    pub frame: FrameId,
    pub inst: Inst,
}

/// A point on each side.
#[derive(Clone, Copy)]
pub(super) struct Points {
    pub old: Point,
    pub new: Point,
}

/// A slot as a whole, or one of its fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SlotPart {
    pub alloca: Point,
    pub field: Option<u32>,
}

/// A symbolic value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Const(Const),
    Md(Md),
    /// A parameter of the outermost frame.
    Param(Param),
    /// What an instruction gave when it last ran.
    Result(Point),
    /// One of the values that a followed call last returned in a struct.
    Returned {
        call: Point,
        field: u32,
    },
    Address(SlotPart),
    /// What a slot holds.
    Content(SlotPart),
    /// Whether a slot is within its lifetime. It is assigned `Alive`, `Allocated` or `Undefined`.
    Liveness(Point),
    Alive,
    /// Alive, unless a `lifetime.start` for this slot is yet to come.
    Allocated(Point),
    Undefined,
}

impl Term {
    /// The value that the text has for it, with the frame of that.
    pub fn definition(self) -> Option<(FrameId, Value)> {
        match self {
            Self::Const(constant) => Some((FrameId::OUTERMOST, constant.into())),
            Self::Md(md) => Some((FrameId::OUTERMOST, md.into())),
            Self::Param(param) => Some((FrameId::OUTERMOST, param.into())),
            Self::Result(point) | Self::Address(SlotPart { alloca: point, field: None }) => {
                Some((point.frame, point.inst.into()))
            }
            _ => None,
        }
    }
}

/// A step in the life of a local that is no slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LifeEvent {
    Allocated,
    Started,
    Ended,
}

/// Something that a side takes to be true of some values. If it is not, the program is undefined.
pub(super) struct Assumption {
    pub point: Point,
    pub fact: Fact,
    pub operands: SmallVec<[Term; 2]>,
}

#[derive(Clone, Copy)]
pub(super) enum Fact {
    /// What this call of `llvm.assume` says.
    Assume(Call),
    /// An attribute of an argument, such as `nonnull`, at a call that is followed.
    Attribute(Attr),
    /// The flags of a phi, such as `nnan`.
    Flags(Flags),
    /// Metadata on a load of a slot, such as `!nonnull`.
    Metadata(Attachment),
    /// The `!llvm.loop` of a branch, which may say that the loop ends or has no dependences.
    Loop(Md),
    /// That some alias scopes begin anew here.
    ScopeDeclaration,
}

/// A load or a store of a slot, with the liveness of the slot at that time.
pub(super) struct SlotAccess {
    pub point: Point,
    pub part: SlotPart,
    pub liveness: Term,
}

/// What one side does between two operations. Terms stand for their values at the start.
#[derive(Default)]
pub(super) struct Effects {
    pub assigned: FxHashMap<Term, Term>,
    /// Each with the `alloca` of its local, in order.
    pub life_events: Vec<(Point, LifeEvent)>,
    pub assumptions: Vec<Assumption>,
    pub slot_accesses: Vec<SlotAccess>,
}

impl Effects {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.assigned.is_empty() && self.life_events.is_empty() && self.assumptions.is_empty()
    }

    /// The value that `term` has by now.
    #[inline]
    pub fn value(&self, term: Term) -> Term {
        self.assigned.get(&term).copied().unwrap_or(term)
    }
}
