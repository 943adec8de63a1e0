//! Writes the [`Encoding`] of a module, all functions in parallel.

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::encoding::{Element, Encoding, FAR, Kind, Tags};
use super::hotness::{HotBlocks, hot_blocks};
use super::red_zone::relies_on_red_zone;
use crate::analysis::is_hint;
use crate::analysis::{Cfg, Funclet, Funclets, is_valid};
use crate::cost::Lowering;
use crate::cost::{Pressure, Uses};
use crate::ir::{Block, Inst, InstData, Op, Type, Value};
use crate::legality::{Barrier, HostRules, Reason, TailRole};
use crate::outline::findings::Fate;
use crate::outline::input::Context;
use crate::parallel::largest_first;
use crate::similar::{Body, Candidate, Window};
use crate::targets::{Item, Registers, TargetCosts};

/// Operands that commute are ordered by age, if one was defined at most this many instructions ago.
const RECENT: usize = 8;

pub fn encode(context: Context, costs: &TargetCosts) -> Encoding {
    let bodies = context.sequence.bodies();
    // Every encoder would wait for the search for block addresses.
    let (hot_blocks, _) = rayon::join(|| hot_blocks(context), || context.document.has_block_addresses());
    let most_elements = |body: &Body| {
        let operands = |data: &InstData| data.operands.len() + 2 * usize::from(data.address_index().is_some());
        let operands: usize = body.insts().iter().map(|&inst| operands(&body.function[inst])).sum();
        body.insts().len() + operands + body.function.block_capacity() + 1
    };
    let lens: Vec<_> = bodies.par_iter().map(most_elements).collect();
    let len = lens.iter().sum();
    let mut encoding = Encoding {
        elements: rayon::iter::repeat_n(Element::BARRIER, len).collect(),
        instructions: vec![0; len],
        pressures: vec![Pressure::default(); context.sequence.tokens().len()],
    };
    let mut rest = Slices {
        elements: &mut encoding.elements,
        instructions: &mut encoding.instructions,
        pressures: &mut encoding.pressures,
    };
    let split_off = |(body, len): (&Body, usize)| {
        Some(Slices {
            elements: rest.elements.split_off_mut(..len)?,
            instructions: rest.instructions.split_off_mut(..len)?,
            pressures: rest.pressures.split_off_mut(..=body.insts().len())?,
        })
    };
    let slices: Vec<_> = bodies.iter().zip(lens).filter_map(split_off).collect();
    largest_first(bodies.iter().zip(slices.into_iter().zip(hot_blocks)), |(body, _)| body.insts().len())
        // Nothing here could trust a function that is broken.
        .filter(|(body, _)| is_valid(context.document, body.global))
        .for_each(|(body, (out, hot))| Encoder::new(context, costs, body, out).function(&hot));
    encoding
}

/// Why a region with a [`Tags::PINNED`] instruction stays where it is.
pub fn why_pinned(context: Context, window: Window) -> Fate {
    if context.excluded.within(window.into()).is_some() {
        return Fate::Excluded;
    }
    let host = context.rules.host(window.function());
    let tail_call = || window.insts().iter().find(|&&inst| host.tail_role(inst) == Some(TailRole::Pinned));
    let barrier = host_barrier(context, window.body).map(Fate::Host);
    barrier.or_else(|| Some(Fate::Illegal(*tail_call()?, Reason::TailCall))).unwrap_or(Fate::Host(Barrier::RedZone))
}

/// Why a function gives up no code.
pub fn host_barrier(context: Context, body: &Body) -> Option<Barrier> {
    let Context { document, options, sequence, rules, .. } = context;
    // The linker keeps the first copy that it sees. With `main`, this is the whole program or its first file.
    let has_main = || document.lookup(document.pool.name("main")).is_some_and(|main| sequence.body_of(main).is_some());
    let saves_all = rules.host(&body.function).saves_all_registers();
    context
        .barrier(&body.function, options.linkonce_odr || has_main())
        .or(saves_all.then_some(Barrier::SavesAll))
        .or(context.excluded.is_folded(body.global).then_some(Barrier::Folded))
}

/// One function's part of each table. The elements that it leaves over stay barriers.
struct Slices<'a> {
    elements: &'a mut [Element],
    instructions: &'a mut [u32],
    pressures: &'a mut [Pressure],
}

/// The elements that mention a value first and last.
#[derive(Clone, Copy)]
struct Mentions {
    first: u32,
    last: u32,
}

impl Mentions {
    const NONE: Self = Self { first: NONE, last: NONE };
}

/// Stands for no value and for no element.
const NONE: u32 = u32::MAX;

/// Encodes one function.
struct Encoder<'a> {
    context: Context<'a>,
    costs: &'a TargetCosts,
    body: &'a Body,
    host: HostRules<'a>,
    lowering: Lowering<'a>,
    out: Slices<'a>,
    /// For each element so far: the value that it mentions, as an index of `mentions`.
    values: Vec<u32>,
    /// For each instruction, then each block, then each parameter, then each address that is computed again.
    mentions: Vec<Mentions>,
    /// The index in the `Sequence` of the instruction that is being encoded.
    instruction: u32,
    /// A `ret` stays in its function, so what it returns is mentioned at the very end, outside every region.
    returned: Vec<Value>,
}

impl<'a> Encoder<'a> {
    fn new(context: Context<'a>, costs: &'a TargetCosts, body: &'a Body, out: Slices<'a>) -> Self {
        let function = &*body.function;
        let values = function.inst_capacity() + function.block_capacity() + function.header.params.len();
        Self {
            context,
            costs,
            body,
            host: context.rules.host(function),
            lowering: Lowering::new(context.document, costs, body),
            values: Vec::with_capacity(out.elements.len()),
            out,
            mentions: vec![Mentions::NONE; values],
            instruction: body.start,
            returned: Vec::new(),
        }
    }

    fn function(mut self, hot: &HotBlocks) {
        let (document, function) = (self.context.document, &*self.body.function);
        self.out.pressures.copy_from_slice(&self.lowering.liveness.pressures());

        // For each block that can be reached and in which a call may stand: the tags of all its instructions.
        let mut tags = vec![None; function.block_capacity()];
        let is_pinned = host_barrier(self.context, self.body).is_some()
            || relies_on_red_zone(document, self.costs, self.body, self.out.pressures);
        let usual = if is_pinned { Tags::PINNED } else { Tags::empty() };
        let (cfg, funclets) = (Cfg::of(function), Funclets::of(function));
        cfg.walk(|block, _| tags[block.index()] = (funclets.at(block) != Funclet::Several).then_some(usual), |_| {});
        for (blocks, tag) in [(&hot.profiled, Tags::HOT), (&hot.estimated, Tags::LIKELY_HOT)] {
            blocks.iter().for_each(|block| tags[block.index()] = tags[block.index()].map(|tags| tags | tag));
        }

        let address_taken: FxHashSet<_> = document.address_taken(self.body.global).iter().collect();
        for block in function.blocks() {
            let is_pad = function.pad(block).is_some();
            self.label(block, &cfg, &tags, is_pad || address_taken.contains(&function[block].name));
            for inst in function.insts(block) {
                // No call can stand between a pad and the phis above it.
                self.instruction(inst, tags[block.index()].filter(|_| !(is_pad && function[inst].op.is_phi())));
            }
        }
        self.push(Element::BARRIER, NONE);
        std::mem::take(&mut self.returned).into_iter().for_each(|value| self.push(Element::BARRIER, self.id(value)));

        for (here, (element, &value)) in (0..).zip(self.out.elements.iter_mut().zip(&self.values)) {
            element.last = self.mentions.get(value as usize).map_or(0, |mentions| mentions.last - here);
        }
    }

    /// The index of `value` in `mentions`, or [`NONE`] for a constant.
    #[inline]
    fn id(&self, value: impl Into<Value>) -> u32 {
        let function = &self.body.function;
        (match value.into() {
            Value::Inst(inst) => inst.index(),
            Value::Block(block) => function.inst_capacity() + block.index(),
            Value::Param(param) => function.inst_capacity() + function.block_capacity() + param.index(),
            Value::Const(_) | Value::Md(_) => return NONE,
        }) as u32
    }

    /// Appends an element that mentions the value with this [`id`](Self::id), and links it to the earlier mentions.
    #[inline]
    fn push(&mut self, mut element: Element, value: u32) {
        let here = self.values.len() as u32;
        if let Some(Mentions { first, last }) = self.mentions.get_mut(value as usize) {
            if *first == NONE {
                *first = here;
            } else {
                element.previous = here - *last;
            }
            element.first = element.first.max(here - *first);
            *last = here;
        }
        self.values.push(value);
        self.out.elements[here as usize] = element;
        self.out.instructions[here as usize] = self.instruction;
    }

    /// A region starts at a label only to take its phis along, and then one edge may come from above. A label that
    /// `is_fixed` in its function counts as mentioned from afar, so that no region takes it in.
    fn label(&mut self, block: Block, cfg: &Cfg, block_tags: &[Option<Tags>], is_fixed: bool) {
        let is_above = |from: &&Block| {
            let index = self.body.function.terminator(**from).and_then(|terminator| self.body.index_of(terminator));
            index.is_some_and(|index| self.body.start + (index as u32) < self.instruction)
        };
        let has_phis = self.body.function.phis(block).next().is_some();
        let mut above = cfg.predecessors(block).iter().filter(is_above);
        let tags = match (!is_fixed && has_phis).then(|| (above.next(), above.next())) {
            Some((Some(from), None)) => {
                Tags::MAY_START | block_tags[from.index()].unwrap_or(Tags::empty()) & Tags::LIKELY_HOT
            }
            _ => Tags::empty(),
        };
        let first = if is_fixed { FAR } else { 0 };
        self.push(Element { kind: Kind::Label, tags, first, ..Element::BARRIER }, self.id(block));
    }

    fn instruction(&mut self, inst: Inst, block_tags: Option<Tags>) {
        let (Context { document, sequence, .. }, function) = (self.context, &*self.body.function);
        let data = &function[inst];
        match block_tags {
            Some(_) if self.is_only_accessed(inst) => {}
            Some(tags) if sequence.is_legal(self.instruction) => self.matchable(inst, data, tags),
            Some(_) if is_hint(&document.pool, function, data) => {}
            _ => {
                self.push(Element::BARRIER, self.id(inst));
                let base = function.accessed_field(data).map(|address| function[address].operands[0]);
                for &operand in data.operands.iter().chain(&base) {
                    self.push(Element::BARRIER, self.id(self.mentioned(data, operand)));
                }
            }
        }
        self.instruction += 1;
    }

    /// The index of `inst` in the `Sequence`, if it has a token that can match.
    fn legal_index(&self, inst: Inst) -> Option<u32> {
        Some(self.body.start + self.body.index_of(inst)? as u32).filter(|&index| self.context.sequence.is_legal(index))
    }

    /// Whether `inst` is a field address that has no elements where it stands, since each of its accesses has them.
    #[inline]
    fn is_only_accessed(&self, inst: Inst) -> bool {
        let is_accessed = |usage: Uses| usage.count > 0 && !usage.has_other_use;
        self.body.function.is_field_address(inst)
            && is_accessed(self.lowering.liveness.usage(inst.into()))
            && self.legal_index(inst).is_some()
    }

    /// Encodes the field address of an access as if it stood just above that, and gives the id of this copy.
    fn recomputed_address(&mut self, access: &InstData, block_tags: Tags) -> Option<u32> {
        let (function, here) = (&*self.body.function, self.instruction);
        let address = function.accessed_field(access)?;
        let (index, id) = (self.legal_index(address)?, self.mentions.len() as u32);
        self.mentions.push(Mentions::NONE);
        // Where it does stand there, a region that starts with it shows it.
        self.instruction -= u32::from(index + 1 == here && self.is_only_accessed(address));
        let (key, tags) = (self.context.sequence.tokens()[index as usize], Tags::MAY_START | Tags::RECOMPUTED);
        let transfer = Item::ReturnFolded;
        self.push(Element { kind: Kind::Instruction, tags: block_tags | tags, key, transfer, ..Element::BARRIER }, id);
        self.operand(&function[address], function[address].operands[0], None);
        self.out.elements[self.values.len() - 1].tags.insert(Tags::ENDS_INSTRUCTION);
        self.instruction = here;
        Some(id)
    }

    /// A phi names the terminators of its blocks, since a region may hold one without the start of its block.
    fn mentioned(&self, data: &InstData, operand: Value) -> Value {
        let from = operand.block().filter(|_| data.op.is_phi());
        from.and_then(|from| self.body.function.terminator(from)).map_or(operand, Value::from)
    }

    fn matchable(&mut self, inst: Inst, data: &InstData, block_tags: Tags) {
        let (function, tail_role) = (&*self.body.function, self.host.tail_role(inst));
        let address = self.recomputed_address(data, block_tags);
        let size = self.lowering.size_of(inst);
        let mut tags = block_tags | self.register_tags(inst.into());
        tags.set(Tags::MAY_START, !data.op.is_phi() && (!data.op.is_terminator() || data.operands.len() > 1));

        tags.set(Tags::WIDE, data.ty != Type::VOID && self.host.registers(data.ty) != Some(Registers::ONE));
        tags.set(Tags::INTERNAL, tags.contains(Tags::WIDE) && !self.host.returns(data.ty));
        tags.set(Tags::CALL, self.lowering.liveness.usage(inst.into()).is_call);
        tags.set(Tags::TAIL_CALL, tail_role == Some(TailRole::Call));
        tags.set(Tags::TERMINATOR, data.op.is_terminator());
        tags.set(Tags::RETURN, matches!(data.op, Op::Ret));
        tags.set(Tags::SWAPPED, self.is_swapped(inst, data));
        let is_excluded = self.context.excluded.within(Candidate { start: self.instruction, len: 1 }).is_some();
        tags.set(Tags::PINNED, block_tags.contains(Tags::PINNED) || tail_role == Some(TailRole::Pinned) || is_excluded);
        let (key, transfer) =
            (self.context.sequence.tokens()[self.instruction as usize], self.lowering.returning(inst));
        let element = Element { kind: Kind::Instruction, tags, key, size, transfer, ..Element::BARRIER };
        self.push(element, self.id(inst));

        for_each_encoded_operand(self.host, data, tags, |index| match data.op {
            Op::Ret => self.returned.push(data.operands[index]),
            _ => self.operand(data, data.operands[index], address.filter(|_| index + 1 == data.operands.len())),
        });
        let is_before_phi = function.next_real(inst).is_some_and(|next| function[next].op.is_phi());
        let last = &mut self.out.elements[self.values.len() - 1].tags;
        last.insert(Tags::ENDS_INSTRUCTION);
        last.set(Tags::MAY_END, !is_before_phi && !tags.contains(Tags::RETURN));
    }

    /// With the id of a `copy`, that is mentioned in the place of `operand`.
    fn operand(&mut self, data: &InstData, operand: Value, copy: Option<u32>) {
        let kind = match operand {
            Value::Block(_) if data.op.is_phi() => Kind::Predecessor,
            Value::Block(_) => Kind::Successor,
            _ => Kind::Operand,
        };
        let (ty, mut tags) = (self.body.function.type_of(operand), self.register_tags(operand));
        let id = copy.unwrap_or_else(|| self.id(self.mentioned(data, operand)));
        tags.set(Tags::WIDE, kind == Kind::Operand && self.host.registers(ty) != Some(Registers::ONE));
        tags.set(Tags::INTERNAL, tags.contains(Tags::WIDE) && !self.host.passes(ty));
        let (key, transfer) = (operand.constant().map_or(0, |it| it.number()), self.lowering.passing(operand));
        self.push(Element { kind, tags, key, transfer, ..Element::BARRIER }, id);
    }

    fn register_tags(&self, value: Value) -> Tags {
        let usage = self.lowering.liveness.usage(value);
        match usage.takes_register {
            true if usage.crosses_call => Tags::REGISTER,
            true => Tags::REGISTER | Tags::CALLER_SAVED,
            false => Tags::empty(),
        }
    }

    /// A compare is encoded in its "less" form, and of two operands that commute, the younger comes first.
    fn is_swapped(&self, inst: Inst, data: &InstData) -> bool {
        let youth = |value: Value| {
            let distance = self.body.index_of(inst)?.checked_sub(self.body.index_of(value.inst()?)?)?;
            (distance <= RECENT).then_some(std::cmp::Reverse(distance))
        };
        match data.op {
            Op::ICmp(predicate) | Op::FCmp(predicate) => predicate.mirrored().is_some(),
            Op::Binary(op) if op.commutes() => {
                let rank = |value: Value| (value.is_register(), youth(value));
                rank(data.operands[1]) > rank(data.operands[0])
            }
            _ => false,
        }
    }
}

/// Visits the index of each operand that gets an element, in the order that these `tags` give. The others cannot
/// become parameters, and are part of the instruction's token.
#[inline]
pub fn for_each_encoded_operand(host: HostRules, data: &InstData, tags: Tags, mut visit: impl FnMut(usize)) {
    let (is_address, mut fixed) = (matches!(data.op, Op::GetElementPtr { .. }), SmallVec::<[usize; 8]>::new());
    if !is_address {
        host.fixed_operands(data, |index| fixed.push(index));
    }
    // The callee comes first, since it tells most calls apart.
    let callee = data.op.call().map(|_| data.operands.len() - 1);
    for index in callee.into_iter().chain(0..callee.unwrap_or(data.operands.len())) {
        let actual = if tags.contains(Tags::SWAPPED) && index < 2 { 1 - index } else { index };
        let is_offset = is_address && index > 0 && !data.operands[actual].is_register();
        if !is_offset && fixed.binary_search(&index).is_err() {
            visit(actual);
        }
    }
}
