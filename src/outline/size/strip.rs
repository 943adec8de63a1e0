//! The module as one string of cells: a cell for each instruction, for each operand that may differ, and for each label.
//!
//! A cell tells how far back its value was mentioned last, not what that value is. So two stretches of the strip have
//! the same data flow exactly if their cells agree, where distances that reach before the stretch count as equal.

use rayon::prelude::*;

use super::heat;
use super::layer::{Layer, Piece};
use super::liveness::Pressure;
use super::prices::{Item, Prices};
use crate::legality::{Barrier, Reason, TailRole};
use crate::outline::findings::Fate;
use crate::outline::input::Context;
use crate::parallel::largest_first;
use crate::similar::{Body, Candidate};

/// A distance that no stretch spans.
pub(super) const FAR: u32 = u32::MAX / 2;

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
    pub(super) struct Marks: u16 {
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
        /// Of an operand: it cannot be an argument. Of a head: it cannot be returned.
        const INNER = 1 << 8;
        /// Of an operand or a head: the value takes something else than one general register.
        const WIDE = 1 << 9;
        /// Of a head: it is a tail call that must remain one.
        const TAIL_CALL = 1 << 10;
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
    pub const WALL: Self = Self {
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
    pub fn new(search: Context, prices: &Prices) -> Self {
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
        largest_first(bodies.iter().zip(pieces), |(body, _)| body.insts().len()).for_each(lay);
        strip
    }

    /// The instructions that a stretch spans, with the hints among them.
    pub fn candidate(&self, stretch: Stretch) -> Candidate {
        let start = self.positions[stretch.start as usize];
        Candidate { start, len: self.positions[stretch.range().end - 1] + 1 - start }
    }

    /// Why a stretch with a barred cell stays where it is.
    pub fn barrier(&self, search: Context, stretch: Stretch) -> Fate {
        let window = search.sequence.window(self.candidate(stretch));
        let host = search.rules.host(window.function());
        let pinned = || {
            let inst = window.insts().iter().find(|&&inst| host.tail_role(inst) == Some(TailRole::Pinned))?;
            Some(Fate::Illegal(*inst, Reason::TailCall))
        };
        host_barrier(search, window.body).or_else(pinned).unwrap_or_else(|| {
            let hot = heat::hot_blocks(search.document, window.function(), self.hot_threshold);
            window.blocks().find(|block| hot.contains(block)).map_or(Fate::BrokenHost, Fate::Hot)
        })
    }
}

/// Why a function gives up nothing.
pub(super) fn host_barrier(search: Context, body: &Body) -> Option<Fate> {
    let Context { document, options, .. } = search;
    // The linker keeps the first copy that it sees. With `main`, this is the whole program or its first file.
    let has_main =
        || document.lookup(document.pool.name("main")).is_some_and(|main| search.sequence.body_of(main).is_some());
    let saves_all = search.rules.host(&body.function).saves_all_registers();
    let barrier = search.barrier(&body.function, options.linkonce_odr || has_main());
    barrier.or(saves_all.then_some(Barrier::SavesAll)).map(Fate::Host)
}
