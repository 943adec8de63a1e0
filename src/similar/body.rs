//! One function as flat tables, and windows on them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::token::Tokens;
use crate::ir::{Block, Function, Inst, InstData, Op, Param, Value};
use crate::legality::Code;
use crate::syntax::Global;

/// A function's real instructions in layout order, with the values that each one mentions.
#[derive(Debug)]
pub struct Body {
    /// The function's place in the document.
    pub global: Global,
    /// The function.
    pub function: Arc<Function>,
    /// The position of its first instruction in the sequence.
    pub start: u32,
    insts: Vec<Inst>,
    /// By instruction id: the index in `insts`.
    indices: Vec<u32>,
    shares_constants: bool,
    /// Made at the first comparison, which a policy may never need.
    tables: OnceLock<Tables>,
}

#[derive(Debug)]
struct Tables {
    /// One for each instruction, and one more that ends the last one's mentions.
    summaries: Vec<Summary>,
    mentions: Vec<Mention>,
    /// The values whose ids follow those of the instructions, the blocks and the parameters.
    constants: Vec<Value>,
}

/// What comparing needs of an instruction, so that it seldom has to look at the function.
#[derive(Clone, Copy, Debug)]
struct Summary {
    first_mention: u32,
    /// The id of its block.
    block: u32,
    commutes: bool,
}

/// An instruction mentions its operands, then itself, and its block if it ends that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    /// The value's id, which is dense in one body.
    pub value: u32,
    /// How many mentions later its next one comes.
    gap: u32,
    /// A hash of how many instructions away that is, and of the roles that the value has here and there.
    link: u32,
}

const NOWHERE: u32 = u32::MAX;

/// Whether `data` is a compare in "greater" form, whose operands are taken in reverse.
pub(super) fn is_mirrored(data: &InstData) -> bool {
    matches!(data.op, Op::ICmp(predicate) | Op::FCmp(predicate) if predicate.mirrored().is_some())
}

impl Body {
    pub(crate) fn new(global: Global, function: Arc<Function>, tokens: &dyn Tokens) -> Self {
        let mut insts = Vec::with_capacity(function.inst_capacity());
        insts.extend(function.all_insts());
        Self::of_insts(global, function, insts, tokens)
    }

    /// Tables for some of a function's instructions, as if the others were not there.
    pub(super) fn of_insts(global: Global, function: Arc<Function>, insts: Vec<Inst>, tokens: &dyn Tokens) -> Self {
        let mut indices = vec![NOWHERE; function.inst_capacity()];
        (0..).zip(&insts).for_each(|(index, inst)| indices[inst.index()] = index);
        let (shares_constants, tables) = (tokens.shares_constants(), OnceLock::new());
        Self { global, function, start: 0, insts, indices, shares_constants, tables }
    }

    /// Makes the tables for comparing it now, so that threads can share that work.
    pub(super) fn prepare(&self) {
        self.tables();
    }

    #[inline]
    fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| self.make_tables())
    }

    fn make_tables(&self) -> Tables {
        let (function, insts, capacity) = (&self.function, &self.insts, self.indices.len());
        let first_param = capacity + function.block_capacity();
        let first_constant = first_param + function.header.params.len();
        let (mut constants, mut shared) = (Vec::new(), FxHashMap::default());
        shared.reserve(if self.shares_constants { insts.len() / 4 } else { 0 });
        let mut mention = |value| {
            let mut add = || {
                constants.push(value);
                first_constant + constants.len() - 1
            };
            let id = match value {
                Value::Inst(inst) => inst.index(),
                Value::Block(block) => capacity + block.index(),
                Value::Param(param) => first_param + param.index(),
                _ if self.shares_constants => *shared.entry(value).or_insert_with(add),
                _ => add(),
            };
            Mention { value: id as u32, gap: NOWHERE, link: 0 }
        };

        let mut summaries = Vec::with_capacity(insts.len() + 1);
        let mut mentions = Vec::with_capacity(insts.len() * 4);
        for &inst in insts {
            let (data, first) = (&function[inst], mentions.len());
            let block = (capacity + function.block_of(inst).index()) as u32;
            summaries.push(Summary {
                first_mention: first as u32,
                block,
                commutes: matches!(data.op, Op::Binary(op) if op.commutes()),
            });
            mentions.extend(data.operands.iter().map(|&operand| mention(operand)));
            if is_mirrored(data) {
                mentions.swap(first, first + 1);
            }
            mentions.push(mention(inst.into()));
            if data.op.is_terminator() {
                mentions.push(mention(function.block_of(inst).into()));
            }
        }
        summaries.push(Summary { first_mention: mentions.len() as u32, block: NOWHERE, commutes: false });
        let values = first_constant + constants.len();
        let mut tables = Tables { summaries, mentions, constants };
        tables.link(values);
        tables
    }

    /// The real instructions, in layout order.
    pub fn insts(&self) -> &[Inst] {
        &self.insts
    }

    /// The index of `inst` in [`insts`](Self::insts), unless it is a debug record.
    #[inline]
    pub fn index_of(&self, inst: Inst) -> Option<usize> {
        self.indices.get(inst.index()).filter(|&&index| index != NOWHERE).map(|&index| index as usize)
    }

    /// The window on these indices of [`insts`](Self::insts), which must not be empty.
    pub fn window(&self, indices: Range<usize>) -> Window<'_> {
        Window { body: self, start: indices.start, end: indices.end }
    }

    pub(super) fn value_count(&self) -> usize {
        self.indices.len()
            + self.function.block_capacity()
            + self.function.header.params.len()
            + self.tables().constants.len()
    }

    pub(super) fn value(&self, id: u32) -> Value {
        let (id, first_block) = (id as usize, self.indices.len());
        let first_param = first_block + self.function.block_capacity();
        let first_constant = first_param + self.function.header.params.len();
        match id {
            _ if id < first_block => Inst::new(id).into(),
            _ if id < first_param => Block::new(id - first_block).into(),
            _ if id < first_constant => Param::new(id - first_param).into(),
            _ => self.tables().constants[id - first_constant],
        }
    }
}

impl Tables {
    fn link(&mut self, values: usize) {
        // By value: the mention, the instruction and the role that come next.
        let mut next = vec![(NOWHERE, 0, 0); values];
        for (index, summaries) in self.summaries.windows(2).enumerate().rev() {
            for at in (summaries[0].first_mention..summaries[1].first_mention).rev() {
                let (mention, slot) = (&mut self.mentions[at as usize], at - summaries[0].first_mention);
                let role = if slot == 1 && summaries[0].commutes { 0 } else { slot };
                let (later, there, role_there) =
                    std::mem::replace(&mut next[mention.value as usize], (at, index, role));
                let link = (there.wrapping_sub(index) as u64) << 32 | u64::from(role << 16 ^ role_there);
                (mention.gap, mention.link) = (later - at, (scramble(scramble(link ^ 1 << 31)) >> 32) as u32);
            }
        }
    }
}

fn scramble(word: u64) -> u64 {
    let product = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

/// A hash of a window's data flow. Windows that match have equal ones, and few others do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Flow(u64);

/// Consecutive instructions of one function. Offsets count from its first.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    /// The function's tables.
    pub body: &'a Body,
    /// The index of its first instruction in the body.
    pub start: usize,
    /// The index after its last.
    pub end: usize,
}

impl<'a> Window<'a> {
    /// The function that it lies in.
    pub fn function(self) -> &'a Function {
        &self.body.function
    }

    /// Its instructions.
    pub fn insts(self) -> &'a [Inst] {
        &self.body.insts[self.start..self.end]
    }

    /// Its instructions less the hints, unless there is nothing else.
    pub fn compared(self, tokens: &dyn Tokens) -> Vec<Inst> {
        let is_compared = |inst: &Inst| !tokens.is_hint(self.function(), &self.function()[*inst]);
        let insts: Vec<_> = self.insts().iter().copied().filter(is_compared).collect();
        if insts.is_empty() { self.insts().to_vec() } else { insts }
    }

    /// Its first instruction.
    pub fn first(self) -> Inst {
        self.body.insts[self.start]
    }

    /// Its last instruction.
    pub fn last(self) -> Inst {
        self.body.insts[self.end - 1]
    }

    /// The instruction at `offset`.
    #[inline]
    pub fn data(self, offset: usize) -> &'a InstData {
        &self.body.function[self.body.insts[self.start + offset]]
    }

    /// The offset of `value`, if it is one of the window's instructions.
    #[inline]
    pub fn offset_of(self, value: impl Into<Value>) -> Option<usize> {
        let index = self.body.index_of(value.into().inst()?)?;
        (self.start..self.end).contains(&index).then(|| index - self.start)
    }

    /// The blocks that it has instructions of, in layout order.
    pub fn blocks(self) -> impl Iterator<Item = Block> + Clone + 'a {
        let function = self.function();
        let last = function.block_of(self.last());
        let next = move |&block: &Block| if block == last { None } else { function.next_block(block) };
        std::iter::successors(Some(function.block_of(self.first())), next)
    }

    /// Whether it has an instruction of `block`.
    pub fn touches(self, block: Block) -> bool {
        let function = self.function();
        block == function.block_of(self.last())
            || function.terminator(block).is_some_and(|terminator| self.offset_of(terminator).is_some())
    }

    /// The hash of its data flow.
    pub fn flow(self) -> Flow {
        (self.start..self.end).rev().fold(Flow::default(), |rest, start| Self { start, ..self }.flow_from(rest))
    }

    /// The same in constant time, from the hash of all but its first instruction.
    #[inline]
    pub fn flow_from(self, rest: Flow) -> Flow {
        let remaining = (1..=self.all_mentions().len() as u32).rev();
        let inside =
            self.mentions(0).iter().zip(remaining).filter(|(it, remaining)| it.gap < *remaining).map(|it| it.0);
        Flow(scramble(rest.0.wrapping_add(inside.map(|mention| u64::from(mention.link)).sum::<u64>() + 1)))
    }

    /// Whether its data flow is that of `other`, which has the same tokens, with no operands changing places.
    pub(super) fn flows_like(self, other: Self) -> bool {
        let last = self.end - self.start - 1;
        let (our_last, their_last) = (self.block_id(last), other.block_id(last));
        let pairs = self.all_mentions().iter().zip(other.all_mentions()).rev();
        (1..).zip(pairs).all(|(remaining, (ours, theirs))| {
            ours.gap.min(remaining) == theirs.gap.min(remaining)
                && (ours.value == our_last) == (theirs.value == their_last)
        })
    }

    #[inline]
    fn all_mentions(self) -> &'a [Mention] {
        let Tables { summaries, mentions, .. } = self.body.tables();
        &mentions[summaries[self.start].first_mention as usize..summaries[self.end].first_mention as usize]
    }

    #[inline]
    pub(super) fn mentions(self, offset: usize) -> &'a [Mention] {
        self.body.window(self.start + offset..self.start + offset + 1).all_mentions()
    }

    #[inline]
    pub(super) fn commutes(self, offset: usize) -> bool {
        self.body.tables().summaries[self.start + offset].commutes
    }

    /// The id of the block of the instruction at `offset`.
    #[inline]
    pub(super) fn block_id(self, offset: usize) -> u32 {
        self.body.tables().summaries[self.start + offset].block
    }
}

impl Code for Window<'_> {
    fn insts(&self) -> impl Iterator<Item = Inst> {
        Window::insts(*self).iter().copied()
    }

    fn holds(&self, inst: Inst) -> bool {
        self.offset_of(inst).is_some()
    }
}
