//! One side of a diff: a function as a list of lines, with the functions that code may have moved through laid in.
//!
//! The lines of such a callee follow its call, as if it were inlined.
//! Operands are seen through such calls: a parameter is the call's argument, and a result is the value that the callee
//! hands back. So code that was only moved has the same lines with the same operands on both sides.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};

use crate::ir::{Block, Const, Function, Indices, Inst, InstData, Md, Op, Param, Value};
use crate::pair::sides::Sides;
use crate::syntax::Global;

/// How many calls deep code is followed.
const DEEPEST: usize = 3;

/// The most steps taken along a chain of values, which in broken IR may be a circle.
const LONGEST_CHAIN: usize = 64;

/// A line of one side. Ids rise from the first line to the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineId(u32);
entity_impl!(LineId, "line");

/// A line before, and the same line after.
pub type Match = Sides<LineId>;

/// A [`Part`] of one side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(u32);
entity_impl!(PartId, "part");

impl LineId {
    /// The `define` line.
    pub const HEADER: Self = Self(0);
}

impl PartId {
    /// The function that is compared.
    pub const ROOT: Self = Self(0);
}

/// The lines of a function. That of a function which the module lacks is empty.
#[derive(Default)]
pub struct Body {
    pub parts: PrimaryMap<PartId, Part>,
    pub lines: PrimaryMap<LineId, Line>,
    operands: Vec<Operand>,
}

/// The function itself, or a callee at one of its calls.
pub struct Part {
    pub global: Global,
    pub function: Arc<Function>,
    /// The call that it follows.
    pub call: Option<LineId>,
    /// How many calls lead to it.
    pub depth: usize,
    labels: SecondaryMap<Block, PackedOption<LineId>>,
    insts: SecondaryMap<Inst, PackedOption<LineId>>,
}

pub struct Line {
    pub part: PartId,
    pub item: Item,
    /// The label of its block. The header has itself.
    pub label: LineId,
    /// For a call, the part that follows it.
    pub callee: Option<PartId>,
    operands: Range<usize>,
}

/// What a line shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Item {
    Header,
    Label(Block),
    Inst(Inst),
}

impl Item {
    /// The block or the instruction.
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Header => None,
            Self::Label(block) => Some(block.into()),
            Self::Inst(inst) => Some(inst.into()),
        }
    }
}

/// A value, seen through the calls that are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    /// An instruction's result, or a block.
    Line(LineId),
    /// A parameter of the function that is compared.
    Param(Param),
    Const(Const),
    Md(Md),
    /// Something that a transformation has removed, and not yet replaced.
    Dangling,
}

/// A function with its id.
pub type Callee = (Global, Arc<Function>);

/// What goes into a [`Body`].
pub struct Contents<'a> {
    pub debug_records: bool,
    /// No more calls are followed once there are this many lines.
    pub most_lines: usize,
    /// The function to lay in after a call, given the caller and the call.
    pub follow: &'a dyn Fn(&Part, Inst) -> Option<Callee>,
}

impl Body {
    pub fn new(function: Callee, contents: &Contents) -> Self {
        let size = function.1.inst_capacity() + function.1.block_capacity() + 1;
        let (lines, operands) = (PrimaryMap::with_capacity(size), Vec::with_capacity(2 * size));
        let mut body = Self { parts: PrimaryMap::new(), lines, operands };
        body.add_part(function, None, contents);
        for line in body.lines.keys() {
            let (start, part) = (body.operands.len(), body.lines[line].part);
            if let Item::Inst(inst) = body.lines[line].item {
                for index in 0..body.parts[part].function[inst].operands.len() {
                    body.operands.push(body.resolve(part, body.parts[part].function[inst].operands[index]));
                }
            }
            body.lines[line].operands = start..body.operands.len();
        }
        body
    }

    fn add_part(&mut self, (global, function): Callee, call: Option<LineId>, contents: &Contents) -> PartId {
        let depth = call.map_or(0, |call| self.part_of(call).depth + 1);
        let (mut labels, mut insts) = (SecondaryMap::new(), SecondaryMap::new());
        labels.resize(function.block_capacity());
        insts.resize(function.inst_capacity());
        let part = self.parts.push(Part { global, function: function.clone(), call, depth, labels, insts });
        let add_line =
            |body: &mut Self, item, label| body.lines.push(Line { part, item, label, callee: None, operands: 0..0 });
        if call.is_none() {
            add_line(self, Item::Header, LineId::HEADER);
        }
        for block in function.blocks() {
            let label = self.lines.next_key();
            self.parts[part].labels[block] = add_line(self, Item::Label(block), label).into();
            let is_wanted = |&inst: &Inst| contents.debug_records || !function[inst].op.is_debug();
            for inst in function.insts_and_records(block).filter(is_wanted) {
                let line = add_line(self, Item::Inst(inst), label);
                self.parts[part].insts[inst] = line.into();
                if function[inst].op.call().is_some()
                    && depth < DEEPEST
                    && self.lines.len() < contents.most_lines
                    && let Some(callee) = (contents.follow)(&self.parts[part], inst).filter(|it| it.0 != global)
                {
                    self.lines[line].callee = Some(self.add_part(callee, Some(line), contents));
                }
            }
        }
        part
    }

    pub fn part_of(&self, line: LineId) -> &Part {
        &self.parts[self.lines[line].part]
    }

    /// The instruction that a line shows.
    pub fn inst(&self, line: LineId) -> Option<&InstData> {
        if let Item::Inst(inst) = self.lines[line].item { Some(&self.part_of(line).function[inst]) } else { None }
    }

    pub fn is_label(&self, line: LineId) -> bool {
        matches!(self.lines[line].item, Item::Label(_))
    }

    pub fn operands(&self, line: LineId) -> &[Operand] {
        &self.operands[self.lines[line].operands.clone()]
    }

    /// The line this many below `line`, or above it.
    pub fn offset(&self, line: LineId, by: isize) -> Option<LineId> {
        line.index().checked_add_signed(by).filter(|&index| index < self.lines.len()).map(LineId::new)
    }

    /// The terminator of the block that a label starts.
    pub fn terminator(&self, label: LineId) -> Option<LineId> {
        let (Item::Label(block), part) = (self.lines[label].item, self.part_of(label)) else { return None };
        part.line_of(part.function.terminator(block)?.into())
    }

    /// What a value of a part stands for.
    pub fn resolve(&self, part: PartId, value: Value) -> Operand {
        let steps = std::iter::successors(Some((part, value)), |&(part, value)| self.passed_on(part, value));
        let (part, value) = steps.take(LONGEST_CHAIN).last().unwrap_or((part, value));
        match value {
            Value::Param(param) if part == PartId::ROOT => Operand::Param(param),
            Value::Const(constant) => Operand::Const(constant),
            Value::Md(md) => Operand::Md(md),
            _ => self.parts[part].line_of(value).map_or(Operand::Dangling, Operand::Line),
        }
    }

    /// The value of a caller or a callee that `value` only carries.
    fn passed_on(&self, part: PartId, value: Value) -> Option<(PartId, Value)> {
        if self.parts.len() == 1 {
            return None;
        }
        let this = &self.parts[part];
        let (function, pool) = (&this.function, this.function.pool());
        let callee_of = |call: Value| self.lines[this.line_of(call)?].callee;
        let inst = match value {
            Value::Param(param) => {
                let argument = self.inst(this.call?)?.arguments(pool).get(param.index())?;
                return Some((self.lines[this.call?].part, *argument));
            }
            value => value.inst().filter(|&inst| function.contains(inst))?,
        };
        match (function[inst].op, &function[inst].operands[..]) {
            (Op::ExtractValue(field), &[call]) => {
                let callee = callee_of(call)?;
                Some((callee, self.parts[callee].returned_field(field)?))
            }
            (Op::Load(_), &[slot @ Value::Inst(alloca)]) if function[alloca].is_fixed_alloca() => {
                let above = std::iter::successors(function.previous(inst), |&above| function.previous(above));
                let (call, callee) =
                    above.take(LONGEST_CHAIN).find_map(|call| Some((call, callee_of(call.into())?)))?;
                let param = function[call].arguments(pool).iter().position(|&argument| argument == slot)?;
                Some((callee, self.parts[callee].stored_through(Param::new(param))?))
            }
            _ => callee_of(value).and_then(|callee| Some((callee, self.parts[callee].returned()?))),
        }
    }
}

impl Part {
    /// The line of an instruction or a block.
    pub fn line_of(&self, value: Value) -> Option<LineId> {
        match value {
            Value::Inst(inst) => self.insts[inst].expand(),
            Value::Block(block) => self.labels[block].expand(),
            _ => None,
        }
    }

    /// The operands of each `ret`.
    fn returns(&self) -> impl Iterator<Item = Value> {
        let ends = self.function.blocks().filter_map(|block| Some(&self.function[self.function.terminator(block)?]));
        ends.filter(|end| end.op == Op::Ret).filter_map(|ret| ret.operands.first().copied())
    }

    fn returned(&self) -> Option<Value> {
        sole(self.returns())
    }

    fn returned_field(&self, field: Indices) -> Option<Value> {
        let insertion = |value: Value| value.inst().map(|inst| &self.function[inst]);
        sole(self.returns().filter_map(|value| {
            let chain = std::iter::successors(insertion(value), |later| insertion(*later.operands.first()?));
            let mut chain = chain.take(LONGEST_CHAIN).take_while(|data| matches!(data.op, Op::InsertValue(_)));
            chain.find(|data| data.op == Op::InsertValue(field))?.operands.get(1).copied()
        }))
    }

    fn stored_through(&self, param: Param) -> Option<Value> {
        let uses = self.function.users(param).map(|inst| &self.function[inst]);
        sole(uses.filter_map(|data| match (data.op, &data.operands[..]) {
            (Op::Store(_), &[value, address]) if address == param.into() => Some(value),
            _ => None,
        }))
    }
}

/// The one value that all of these are.
fn sole(mut values: impl Iterator<Item = Value>) -> Option<Value> {
    values.next().filter(|&first| values.all(|other| other == first))
}
