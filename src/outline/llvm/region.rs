//! Whether LLVM can cut a candidate out, and what then leaves it. Nothing is changed to find out.

use smallvec::SmallVec;

use super::tables::Tables;
use crate::ir::{Block, Inst, Op, Type, Value};
use crate::outline::findings::Fate;
use crate::similar::{Numbers, Window};

/// What leaves a candidate that can be extracted.
pub struct Boundary {
    /// The blocks outside that its branches lead to, as they are first met.
    pub exits: SmallVec<[Exit; 2]>,
    /// What it must hand back, in the order of the output pointers.
    pub outputs: SmallVec<[Output; 2]>,
}

pub struct Exit {
    pub target: Block,
    pub edge_count: u32,
}

/// A value that is needed after a region.
#[derive(Clone, Copy)]
pub enum Output {
    /// The result of the instruction at this offset.
    Result(usize),
    /// What this phi of an exit takes from the region's two or more edges.
    Merged(Inst),
}

impl Output {
    pub fn ty(self, window: Window) -> Type {
        match self {
            Self::Result(offset) => window.data(offset).ty,
            Self::Merged(phi) => window.function()[phi].ty,
        }
    }
}

impl Boundary {
    pub fn plan(window: Window, tables: &Tables, numbers: &Numbers) -> Result<Self, Fate> {
        require_split(window)?;
        require_one_entry(window, tables)?;
        tables.unextractable(window).map_or(Ok(()), Err)?;
        let exits = exits(window);
        if let Some(alloca) = owned_alloca(window, tables, numbers).filter(|_| exit_count(window, &exits) == 1) {
            return Err(Fate::OwnsAlloca(alloca));
        }
        let function = window.function();
        let merging = exits.iter().filter(|exit| exit.edge_count > 1).map(|exit| exit.target);
        let phis = merging.clone().flat_map(|exit| function.phis(exit));
        let is_merged = |inst: Inst, index: u32| {
            let from = function[inst].operands.get(index as usize + 1).and_then(|from| from.block());
            function[inst].op.is_phi()
                && from.is_some_and(|from| ends_inside(window, from))
                && merging.clone().any(|exit| exit == function.block_of(inst))
        };
        let has_phis = phis.clone().next().is_some();
        let is_needed = |&offset: &usize| {
            let inst = window.insts()[offset];
            let stays_outside = |place: &crate::ir::Use| {
                let is_real = !function[place.inst].op.is_debug();
                is_real && window.offset_of(place.inst).is_none() && !is_merged(place.inst, place.index)
            };
            !tables.uses[inst].is_within(window) && (!has_phis || function.uses(inst).iter().any(stays_outside))
        };
        let results = (0..window.insts().len()).filter(is_needed).map(Output::Result);
        let outputs = results.chain(phis.map(Output::Merged)).collect();
        Ok(Self { exits, outputs })
    }

    /// The index of the first output that takes a value which the region never mentions, and the fate for that.
    pub fn stray_output(&self, window: Window, numbers: &Numbers) -> Option<(usize, Fate)> {
        self.outputs.iter().enumerate().find_map(|(index, &output)| {
            let Output::Merged(phi) = output else { return None };
            let (value, _) = inner_edges(window, phi).find(|edge| numbers.of(edge.0).is_none())?;
            Some((index, Fate::ExitPhi { phi, value }))
        })
    }

    /// How many ways lead out, the end of a region that stops inside a block included.
    pub fn exit_count(&self, window: Window) -> usize {
        exit_count(window, &self.exits)
    }
}

fn exit_count(window: Window, exits: &[Exit]) -> usize {
    exits.len() + usize::from(window.function()[window.last()].op != Op::Br)
}

/// Whether the terminator of `block` is in `window`.
pub fn ends_inside(window: Window, block: Block) -> bool {
    window.function().terminator(block).is_some_and(|terminator| window.offset_of(terminator).is_some())
}

/// The edges of `phi` that come from `window`.
pub fn inner_edges(window: Window, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
    window.function()[phi].incoming().filter(move |edge| ends_inside(window, edge.1))
}

/// Whether blocks can be split above and below `window`.
pub fn require_split(window: Window) -> Result<(), Fate> {
    let function = window.function();
    let is_phi = |inst: &Inst| function[*inst].op.is_phi();
    for &phi in window.body.insts()[window.start..].iter().take_while(|inst| is_phi(inst)) {
        let mut outer = function[phi].incoming().map(|edge| edge.1).filter(|&from| !ends_inside(window, from));
        if let (Some(first), Some(second)) = (outer.next(), outer.next()) {
            return Err(Fate::PhiEdges { phi, from: if window.touches(first) { first } else { second } });
        }
    }
    if is_phi(&window.last()) && function.pad(function.block_of(window.last())).is_some() {
        return Err(Fate::Instruction(window.last(), "which must stay above its block's pad"));
    }
    let before = window.start.checked_sub(1).map(|index| &window.body.insts()[index]);
    let parted = [(window.first(), before), (window.last(), window.body.insts().get(window.end))];
    let parted = parted.into_iter().find(|(edge, beside)| is_phi(edge) && beside.is_some_and(is_phi));
    parted.map_or(Ok(()), |(phi, _)| Err(Fate::AmongPhis(phi)))
}

fn require_one_entry(window: Window, tables: &Tables) -> Result<(), Fate> {
    let Some(to) = window.blocks().skip(1).find(|&block| !tables.entries[block].is_within(window)) else {
        return Ok(());
    };
    let from = tables.entries[to].outside(window).map(|inst| window.function().block_of(inst));
    Err(Fate::SideEntry { from: from.unwrap_or(to), to })
}

fn exits(window: Window) -> SmallVec<[Exit; 2]> {
    let function = window.function();
    // Without phis, the first block's label stays with the caller, so a branch to it leaves the region.
    let left_behind = (window.data(0).op != Op::Phi).then(|| function.block_of(window.first()));
    let branches = window.insts().iter().map(|&inst| &function[inst]).filter(|data| data.op == Op::Br);
    let mut exits = SmallVec::<[Exit; 2]>::new();
    for target in branches.flat_map(|data| data.targets()).filter(|&to| !window.touches(to) || Some(to) == left_behind)
    {
        match exits.iter_mut().find(|exit| exit.target == target) {
            Some(exit) => exit.edge_count += 1,
            None => exits.push(Exit { target, edge_count: 1 }),
        }
    }
    exits
}

/// An input that LLVM's extractor would sink into the new function.
fn owned_alloca(window: Window, tables: &Tables, numbers: &Numbers) -> Option<Inst> {
    let is_owned = |&inst: &Inst| {
        matches!(window.function()[inst].op, Op::Alloca { .. })
            && tables.markers[inst] == [1, 1]
            && tables.uses[inst].is_within(window)
    };
    tables.clobbers.is_within(window).then(|| numbers.values.iter().filter_map(|value| value.inst()).find(is_owned))?
}
