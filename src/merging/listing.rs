//! A function as one list of labels and instructions, which is what is aligned.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::analysis::{Marker, is_hint, marker};
use crate::cost::Lowering;
use crate::ir::{Block, Function, Inst, InstData, Op, Value};
use crate::legality::TailRole;
use crate::outline::input::Context;
use crate::similar::Body;
use crate::targets::{Bytes, Item, TargetCosts};

/// The indices of the first function of a pair and of the second, in all that there is one of for each.
pub const SIDES: [usize; 2] = [0, 1];

/// What two entries must agree on to become one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token {
    Label,
    /// A label with its `landingpad`, by the token of that.
    Pad(u32),
    /// Phis of one type match, with any number of edges.
    Phi,
    Instruction(u32),
    /// A call that must remain a tail call. It gets a `ret` of its own, and so ends its block.
    TailCall(u32),
}

/// A label or an instruction.
pub struct Entry {
    pub token: Token,
    pub block: Block,
    /// Only a label without a `landingpad` has none.
    pub inst: Option<Inst>,
    pub size: Bytes,
    /// The lifetime markers just above it, each of which names an `alloca` directly.
    pub markers: SmallVec<[Inst; 2]>,
}

/// The code that can be reached, in layout order. Allocas and hints have no entries, and nor have the addresses of
/// fields in allocas and parameters: those are computed again at each use.
pub struct Listing<'a> {
    pub body: &'a Body,
    pub entries: Vec<Entry>,
    pub allocas: Vec<Inst>,
    /// The allocas whose lifetime a marker starts, and all of whose markers are among those of the entries.
    pub marked: EntitySet<Inst>,
    /// The estimate of the whole function.
    pub size: Bytes,
    of_inst: SecondaryMap<Inst, Option<u32>>,
    of_block: SecondaryMap<Block, Option<u32>>,
}

impl<'a> Listing<'a> {
    pub fn new(context: Context, costs: &TargetCosts, body: &'a Body) -> Self {
        let (function, lowering) = (&*body.function, Lowering::new(context.document, costs, body));
        let host = context.rules.host(function);
        let is_tail_call = |inst| host.tail_role(inst) == Some(TailRole::Call);
        let token = |inst| context.sequence.tokens()[body.start as usize + body.index_of(inst).unwrap_or_default()];
        let (reached, marked) = (reached_blocks(function, is_tail_call), marked_allocas(function));
        let (mut entries, mut allocas, mut markers) = (Vec::new(), Vec::new(), SmallVec::new());
        for block in function.blocks().filter(|&block| reached.contains(block)) {
            let pad = function.pad(block);
            let (token_of_label, size) = (pad.map_or(Token::Label, |pad| Token::Pad(token(pad))), Bytes::ZERO);
            entries.push(Entry { token: token_of_label, block, inst: pad, size, markers: SmallVec::new() });
            for inst in function.insts(block).filter(|&inst| Some(inst) != pad) {
                let token = match function[inst].op {
                    Op::Alloca { .. } => {
                        allocas.push(inst);
                        continue;
                    }
                    _ if is_hint(function.pool(), function, &function[inst]) => {
                        markers.extend(marked_local(function, inst).filter(|&it| marked.contains(it)).map(|_| inst));
                        continue;
                    }
                    _ if function.is_invariant_address(inst) => continue,
                    Op::Phi => Token::Phi,
                    _ if is_tail_call(inst) => Token::TailCall(token(inst)),
                    _ => Token::Instruction(token(inst)),
                };
                let (size, markers) = (lowering.size_of(inst), std::mem::take(&mut markers));
                entries.push(Entry { token, block, inst: Some(inst), size, markers });
                if is_tail_call(inst) {
                    break;
                }
            }
        }
        let (mut of_inst, mut of_block) = (SecondaryMap::new(), SecondaryMap::<_, Option<u32>>::new());
        for (index, entry) in (0..).zip(&entries) {
            entry.inst.into_iter().for_each(|inst| of_inst[inst] = Some(index));
            of_block[entry.block] = of_block[entry.block].or(Some(index));
        }
        Self { body, entries, allocas, marked, size: size_of_function(context, costs, body), of_inst, of_block }
    }

    #[inline]
    pub fn function(&self) -> &'a Function {
        &self.body.function
    }

    #[inline]
    pub fn data(&self, entry: usize) -> Option<&'a InstData> {
        Some(&self.function()[self.entries[entry].inst?])
    }

    /// The instruction of `value`, if that is an address which is computed again at each use.
    #[inline]
    pub fn recomputed(&self, value: Value) -> Option<&'a InstData> {
        let inst = value.inst().filter(|&it| self.of_inst[it].is_none() && !self.function()[it].is_fixed_alloca())?;
        Some(&self.function()[inst])
    }

    /// The index of the entry that defines an instruction's result or a block.
    #[inline]
    pub fn entry_of(&self, value: impl Into<Value>) -> Option<usize> {
        let index = match value.into() {
            Value::Inst(inst) => self.of_inst[inst],
            Value::Block(block) => self.of_block[block],
            _ => None,
        };
        index.map(|index| index as usize)
    }
}

/// The estimate of a function's code and its unwind entry.
pub fn size_of_function(context: Context, costs: &TargetCosts, body: &Body) -> Bytes {
    let (function, lowering) = (&*body.function, Lowering::new(context.document, costs, body));
    let size = |&inst: &Inst| match &function[inst] {
        data if is_hint(function.pool(), function, data) => Bytes::ZERO,
        // An edge that brings nothing needs no move.
        data if data.op.is_phi() => {
            let is_poison = |value: Value| {
                value.constant().is_some_and(|it| function.pool()[it].kind == crate::ir::ConstKind::Poison)
            };
            lowering.size_of(inst)
                - costs[Item::PhiConstant] * data.incoming().filter(|edge| is_poison(edge.0)).count() as i32
        }
        _ => lowering.size_of(inst),
    };
    body.insts().iter().map(size).sum::<Bytes>() + costs.total(lowering.function_items())
}

/// The `alloca` that a lifetime marker names without a cast.
pub fn marked_local(function: &Function, inst: Inst) -> Option<Inst> {
    marker(function.pool(), &function[inst])?.1.inst().filter(|&local| matches!(function[local].op, Op::Alloca { .. }))
}

fn marked_allocas(function: &Function) -> EntitySet<Inst> {
    let (mut marked, mut cast) = (EntitySet::new(), Vec::new());
    for inst in function.all_insts() {
        match (marked_local(function, inst), marker(function.pool(), &function[inst])) {
            (Some(local), Some((Marker::Start, _))) => _ = marked.insert(local),
            (None, Some((_, pointer))) => cast.extend(crate::analysis::strip_casts(function, pointer).inst()),
            _ => {}
        }
    }
    cast.into_iter().for_each(|local| _ = marked.remove(local));
    marked
}

fn reached_blocks(function: &Function, ends_block: impl Fn(Inst) -> bool) -> EntitySet<Block> {
    let (mut reached, mut open) = (EntitySet::new(), Vec::from_iter(function.entry()));
    while let Some(block) = open.pop() {
        if reached.insert(block) && !function.insts(block).any(&ends_block) {
            open.extend(function.successors(block));
        }
    }
    reached
}

/// The pointers of two field addresses, if both add the same offset.
#[inline]
pub fn bases_of([first, second]: [&InstData; 2]) -> Option<[Value; 2]> {
    (first.op == second.op && first.operands[1..] == second.operands[1..])
        .then(|| [first.operands[0], second.operands[0]])
}
