//! The module as one string of cells: a cell for each instruction, for each operand that may differ, and for each label.
//!
//! A cell tells how far back its value was mentioned last, not what that value is. So two stretches of the strip have
//! the same data flow exactly if their cells agree, where distances that reach before the stretch count as equal.

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::heat;
use super::items::Itemiser;
use super::liveness::{Liveness, Pressure, is_call};
use super::prices::{Item, Prices};
use super::tokens::is_hint;
use crate::analysis::{Cfg, verify};
use crate::ir::{Block, Inst, InstData, Op, Value};
use crate::outline::soundness::fixed_operands;
use crate::outline::survey::Search;
use crate::outline::{Barrier, Fate};
use crate::similar::{Body, Candidate};

/// A distance that no stretch spans.
pub(super) const FAR: u32 = u32::MAX / 2;

/// Operands that commute are ordered by age, if one was defined this recently.
const RECENT: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    /// Nothing matches across it.
    Wall,
    /// The start of a block.
    Label,
    /// An instruction, whose operands follow.
    Head,
    /// The same, for one that becomes a call.
    CallHead,
    /// A register or a constant.
    Operand,
    /// A block that is branched to.
    Target,
    /// The terminator that a phi's edge comes from.
    Edge,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Marks: u8 {
        /// A region may start with this cell.
        const OPENS = 1;
        /// A region may end with it.
        const CLOSES = 1 << 1;
        /// Of a head: its first two operands follow in reverse.
        const SWAPPED = 1 << 2;
        /// Of an operand: it is in a register that no call has threatened so far.
        const EXPOSED = 1 << 3;
        /// Of an operand or a head: the value takes a register.
        const REGISTER = 1 << 4;
        /// Of a head: it may not leave its function, for a reason that does not keep it from matching.
        const BARRED = 1 << 5;
        /// Of a head: it has a result.
        const VALUE = 1 << 6;
        /// It is the last cell of an instruction. Unlike `CLOSES`, this is the same in all that match.
        const ENDS = 1 << 7;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// A head's token, a constant's number from 1, or 0.
    pub key: u32,
    /// How many cells back its value was last mentioned.
    pub back: u32,
    /// How far back the value is first mentioned in the function, and how far ahead last.
    pub first: u32,
    pub last: u32,
    /// What a head's instruction takes.
    pub price: u16,
    /// What it takes to pass an operand in, or to return a head's result.
    pub toll: Item,
    pub kind: Kind,
    pub marks: Marks,
    /// The index of an operand in its instruction, as far as it fits.
    pub operand: u16,
}

impl Cell {
    const WALL: Self = Self {
        key: 0,
        back: FAR,
        first: 0,
        last: 0,
        price: 0,
        toll: Item::PassRegister,
        kind: Kind::Wall,
        marks: Marks::empty(),
        operand: 0,
    };

    pub fn is_head(&self) -> bool {
        matches!(self.kind, Kind::Head | Kind::CallHead)
    }
}

/// Cells from `start` on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Stretch {
    pub start: u32,
    pub len: u32,
}

impl Stretch {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

pub(super) struct Strip {
    pub cells: Vec<Cell>,
    /// By cell: its instruction's position in the sequence. A label has that of the instruction after it.
    pub positions: Vec<u32>,
    /// By position.
    pub pressures: Vec<Pressure>,
    hot_threshold: Option<u64>,
}

impl Strip {
    pub fn new(search: Search, prices: &Prices) -> Self {
        let hot_threshold = heat::threshold(search.document);
        let bodies = search.sequence.bodies();
        let most_cells = |body: &Body| {
            let function = &body.function;
            body.insts().iter().map(|&inst| 1 + function[inst].operands.len()).sum::<usize>()
                + function.block_capacity()
                + 1
        };
        let lens: Vec<_> = bodies.par_iter().map(most_cells).collect();
        let len = lens.iter().sum();
        let mut strip = Self {
            cells: rayon::iter::repeat_n(Cell::WALL, len).collect(),
            positions: vec![0; len],
            pressures: vec![Pressure::default(); search.sequence.tokens().len()],
            hot_threshold,
        };
        let (mut cells, mut positions, mut pressures) =
            (&mut strip.cells[..], &mut strip.positions[..], &mut strip.pressures[..]);
        let piece = |(body, len): (&Body, usize)| {
            let (cells, positions) = (cells.split_off_mut(..len)?, positions.split_off_mut(..len)?);
            Some(Piece { cells, positions, pressures: pressures.split_off_mut(..=body.insts().len())? })
        };
        let pieces: Vec<_> = bodies.iter().zip(lens).filter_map(piece).collect();
        let lay = |(body, piece)| Layer::lay(search, prices, body, piece, hot_threshold);
        bodies.par_iter().zip(pieces).with_max_len(4).for_each(lay);
        strip
    }

    /// The instructions that a stretch spans, with the hints among them.
    pub fn candidate(&self, stretch: Stretch) -> Candidate {
        let start = self.positions[stretch.start as usize];
        Candidate { start, len: self.positions[stretch.range().end - 1] + 1 - start }
    }

    /// Why a stretch with a barred cell stays where it is.
    pub fn barrier(&self, search: Search, stretch: Stretch) -> Fate {
        let window = search.sequence.window(self.candidate(stretch));
        host_barrier(search, window.body).unwrap_or_else(|| {
            let hot = heat::hot_blocks(search.document, window.function(), self.hot_threshold);
            window.blocks().find(|block| hot.contains(block)).map_or(Fate::BrokenHost, Fate::Hot)
        })
    }
}

const SAVING_CONVENTIONS: [&str; 4] = ["preserve_mostcc", "preserve_allcc", "x86_intrcc", "cxx_fast_tlscc"];

/// Why a function gives up nothing.
fn host_barrier(search: Search, body: &Body) -> Option<Fate> {
    let Search { document, options, .. } = search;
    // The linker keeps the first copy that it sees. With `main`, this is the whole program or its first file.
    let has_main =
        || document.lookup(document.pool.name("main")).is_some_and(|main| search.sequence.body_of(main).is_some());
    let barrier = |allows_copies| Barrier::of(&document.pool, &body.function.header, allows_copies);
    let is_elsewhere = body.function.header.linkage == crate::ir::Linkage::AvailableExternally;
    let barrier = barrier(options.linkonce_odr).and_then(|_| barrier(options.linkonce_odr || has_main()));
    let header = &body.function.header;
    let saves_all = header.convention.is_some_and(|name| SAVING_CONVENTIONS.contains(&&document.pool[name]))
        || ["interrupt", "no_caller_saved_registers"]
            .iter()
            .any(|key| document.pool.string_attr(header.attrs, key).is_some());
    barrier
        .or(is_elsewhere.then_some(Barrier::AvailableExternally))
        .or(saves_all.then_some(Barrier::SavesAll))
        .map(Fate::Host)
}

/// One function's part of a strip. The cells that it leaves over stay walls.
struct Piece<'a> {
    cells: &'a mut [Cell],
    positions: &'a mut [u32],
    pressures: &'a mut [Pressure],
}

/// Lays out one function.
struct Layer<'a> {
    search: Search<'a>,
    prices: &'a Prices,
    body: &'a Body,
    itemiser: Itemiser<'a>,
    piece: Piece<'a>,
    /// By cell: the value that it mentions, as an index of `mentions`.
    values: Vec<u32>,
    /// For each instruction, block and parameter: the cells that mention it first and last.
    mentions: Vec<(u32, u32)>,
    position: u32,
    returned: Vec<Value>,
}

const NO_VALUE: u32 = u32::MAX;

impl Layer<'_> {
    fn lay(search: Search, prices: &Prices, body: &Body, piece: Piece, hot_threshold: Option<u64>) {
        let (document, function, capacity) = (search.document, &*body.function, piece.cells.len());
        // Nothing below could trust a function that is broken.
        if !verify(document, function).is_empty() {
            return;
        }
        let liveness = Liveness::new(body);
        piece.pressures.copy_from_slice(&liveness.pressures());
        let itemiser = Itemiser::new(document, function, &liveness);
        let values = function.inst_capacity() + function.block_capacity() + function.header.params.len();
        let (values, mentions) = (Vec::with_capacity(capacity), vec![(NO_VALUE, NO_VALUE); values]);
        let mut layer = Layer {
            search,
            prices,
            body,
            itemiser,
            piece,
            values,
            mentions,
            position: body.start,
            returned: Vec::new(),
        };

        let mut states = vec![None; function.block_capacity()];
        let barred = if host_barrier(search, body).is_some() { Marks::BARRED } else { Marks::empty() };
        let cfg = Cfg::of(function);
        cfg.walk(|block, _| states[block.index()] = Some(barred), |_| {});
        for block in heat::hot_blocks(document, function, hot_threshold) {
            states[block.index()] = states[block.index()].and(Some(Marks::BARRED));
        }
        let taken: rustc_hash::FxHashSet<_> = document.address_taken(body.global).iter().collect();
        for block in function.blocks() {
            layer.label(block, &cfg, taken.contains(&function[block].name));
            function.insts(block).for_each(|inst| layer.instruction(inst, states[block.index()]));
        }
        layer.push(Cell::WALL, None);
        std::mem::take(&mut layer.returned).into_iter().for_each(|value| layer.push(Cell::WALL, Some(value)));
        layer.finish();
    }

    fn push(&mut self, mut cell: Cell, value: Option<Value>) {
        let function = &self.body.function;
        let value = value.and_then(|value| match value {
            Value::Inst(inst) => Some(inst.index()),
            Value::Block(block) => Some(function.inst_capacity() + block.index()),
            Value::Param(param) => Some(function.inst_capacity() + function.block_capacity() + param.index()),
            Value::Const(_) | Value::Md(_) => None,
        });
        let here = self.values.len() as u32;
        if let Some((first, last)) = value.map(|value| &mut self.mentions[value]) {
            if *first == NO_VALUE {
                *first = here;
            } else {
                cell.back = here - *last;
            }
            (cell.first, *last) = (cell.first.max(here - *first), here);
        }
        self.values.push(value.map_or(NO_VALUE, |value| value as u32));
        (self.piece.cells[here as usize], self.piece.positions[here as usize]) = (cell, self.position);
    }

    fn finish(self) {
        for (here, (cell, &value)) in self.piece.cells.iter_mut().zip(&self.values).enumerate() {
            cell.last = self.mentions.get(value as usize).map_or(0, |mention| mention.1 - here as u32);
        }
    }

    /// A region starts at a label only to take its phis along, and then one edge may come from above.
    fn label(&mut self, block: Block, cfg: &Cfg, is_address_taken: bool) {
        let function = &self.body.function;
        let is_above = |from: &&Block| self.is_laid(**from);
        let opens =
            function.phis(block).next().is_some() && cfg.predecessors(block).iter().filter(is_above).count() == 1;
        let marks = if opens && !is_address_taken { Marks::OPENS } else { Marks::empty() };
        let first = if is_address_taken { FAR } else { 0 };
        self.push(Cell { kind: Kind::Label, marks, first, ..Cell::WALL }, Some(block.into()));
    }

    fn is_laid(&self, block: Block) -> bool {
        let index = self.body.function.terminator(block).and_then(|terminator| self.body.index_of(terminator));
        index.is_some_and(|index| self.body.start + (index as u32) < self.position)
    }

    /// `state` has the marks of the block, if that can be reached.
    fn instruction(&mut self, inst: Inst, state: Option<Marks>) {
        let (Search { document, sequence, .. }, function) = (self.search, &*self.body.function);
        let data = &function[inst];
        match state.filter(|_| sequence.is_legal(self.position)) {
            Some(state) => self.legal(inst, data, state),
            None if state.is_some() && is_hint(&document.pool, function, data) => {}
            None => {
                self.push(Cell::WALL, Some(inst.into()));
                data.operands.iter().for_each(|&operand| self.push(Cell::WALL, Some(self.mentioned(data, operand))));
            }
        }
        self.position += 1;
    }

    /// A phi names the terminators of its blocks, since a region may hold one without the start of its block.
    fn mentioned(&self, data: &InstData, operand: Value) -> Value {
        let from = operand.block().filter(|_| data.op == Op::Phi);
        from.and_then(|from| self.body.function.terminator(from)).map_or(operand, Value::from)
    }

    fn legal(&mut self, inst: Inst, data: &InstData, state: Marks) {
        let (Search { document, sequence, .. }, function) = (self.search, &*self.body.function);
        let mut price = self.prices.instruction();
        self.itemiser.itemise(inst, &mut |item| price += self.prices[item]);
        let is_swapped = self.is_swapped(inst, data);
        let mut marks = state | self.register_marks(inst.into());
        marks.set(Marks::SWAPPED, is_swapped);
        marks.set(Marks::VALUE, data.ty != crate::ir::Type::VOID);
        marks.set(Marks::OPENS, data.op != Op::Phi && (!data.op.is_terminator() || data.operands.len() > 1));
        let kind = if is_call(&document.pool, function, data) { Kind::CallHead } else { Kind::Head };
        let (key, price) = (sequence.tokens()[self.position as usize], price.clamp(0, u16::MAX.into()) as u16);
        self.push(Cell { key, price, toll: self.itemiser.output(inst), kind, marks, ..Cell::WALL }, Some(inst.into()));

        let mut fixed = SmallVec::<[usize; 8]>::new();
        fixed_operands(document, function, data, |index| fixed.push(index));
        fixed.sort_unstable();
        let count = data.operands.len();
        // The callee comes first, since it tells most calls apart.
        let callee = data.op.call().map(|_| count - 1);
        for index in callee.into_iter().chain(0..callee.unwrap_or(count)) {
            let operand = data.operands[if is_swapped && index < 2 { 1 - index } else { index }];
            let is_offset = index > 0 && matches!(data.op, Op::GetElementPtr { .. }) && !operand.is_register();
            if is_offset || fixed.binary_search(&index).is_ok() {
                continue;
            }
            if data.op == Op::Ret {
                // It stays behind, so its value counts as used after any region.
                self.returned.push(operand);
                continue;
            }
            let kind = match operand {
                Value::Block(_) if data.op == Op::Phi => Kind::Edge,
                Value::Block(_) => Kind::Target,
                _ if index > u16::MAX.into() => Kind::Wall,
                _ => Kind::Operand,
            };
            let (key, toll) = (operand.constant().map_or(0, |it| it.number()), self.itemiser.source(operand).items().1);
            let cell =
                Cell { key, toll, kind, marks: self.register_marks(operand), operand: index as u16, ..Cell::WALL };
            self.push(cell, Some(self.mentioned(data, operand)));
        }
        let next = function.next_real(inst).map(|next| function[next].op);
        let closes = next != Some(Op::Phi) && data.op != Op::Ret;
        self.piece.cells[self.values.len() - 1].marks |= if closes { Marks::ENDS | Marks::CLOSES } else { Marks::ENDS };
    }

    fn register_marks(&self, value: Value) -> Marks {
        let liveness = self.itemiser.liveness;
        match liveness.takes_register(value) {
            true if liveness.is_exposed(value) => Marks::REGISTER | Marks::EXPOSED,
            true => Marks::REGISTER,
            false => Marks::empty(),
        }
    }

    /// A compare is laid out in its "less" form, and of two operands that commute, the younger comes first.
    fn is_swapped(&self, inst: Inst, data: &InstData) -> bool {
        let age = |value: Value| {
            let distance = self.body.index_of(inst)?.checked_sub(self.body.index_of(value.inst()?)?)?;
            (distance <= RECENT).then_some(std::cmp::Reverse(distance))
        };
        match data.op {
            Op::ICmp(predicate) | Op::FCmp(predicate) => predicate.mirrored().is_some(),
            Op::Binary(op) if op.commutes() => {
                let rank = |value: Value| (value.is_register(), age(value));
                rank(data.operands[1]) > rank(data.operands[0])
            }
            _ => false,
        }
    }
}
