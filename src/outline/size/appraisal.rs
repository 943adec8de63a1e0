//! The exact estimate for a set of members: what each call saves, and what the shared function takes.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::prices::{BYTE, Item, Prices};
use super::strip::{Cell, Kind, Marks, Stretch, Strip};
use crate::facts::targets::Registers;
use crate::ir::{Inst, Op, Value};
use crate::legality::names_symbol;
use crate::outline::findings::Cost;
use crate::outline::input::Context;
use crate::outline::plan::Saves;
use crate::similar::Window;

/// A call destroys about this many registers, so more live values make it no dearer.
const CROWDED: u8 = 9;

pub(super) struct Appraiser<'a> {
    pub search: Context<'a>,
    pub strip: &'a Strip,
    pub prices: &'a Prices,
}

/// What all members of a group share.
pub(super) struct Outline {
    len: u32,
    /// The cells that become parameters.
    inputs: SmallVec<[u32; 8]>,
    /// For each exit, the cells that branch to it.
    exits: SmallVec<[SmallVec<[u32; 2]>; 2]>,
    /// How many exits there are beyond those: one for each `ret`, and one if it ends inside a block.
    other_exits: usize,
    /// The heads of its calls.
    calls: SmallVec<[u32; 4]>,
    /// Whether anything follows a call.
    goes_on: bool,
    /// Whether it ends in a branch.
    branches_out: bool,
    pub saves: Saves,
}

/// One thing that a caller needs back.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Output {
    value: Returned,
    pub registers: Registers,
    /// Whether it is a phi that names a symbol. Then every member must need it, or the linker could not drop that.
    pub names_symbol: bool,
}

/// The value of a head, or an exit phi by the hash of its edges.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Returned {
    Head(u32),
    Phi(u64),
}

/// One member, costed.
pub(super) struct Site {
    pub start: u32,
    /// What its instructions take now.
    pub removed: i32,
    /// What takes their place, as counts of items.
    pub items: SmallVec<[(Item, i32); 12]>,
    pub outputs: SmallVec<[Output; 3]>,
    pub gain: i32,
    /// The first of its tail calls that must remain such.
    pub tail_call: Option<Inst>,
}

impl Appraiser<'_> {
    fn cells(&self, start: u32, len: u32) -> &[Cell] {
        &self.strip.cells[Stretch { start, len }.range()]
    }

    fn window(&self, start: u32, len: u32) -> Window<'_> {
        self.search.sequence.window(self.strip.candidate(Stretch { start, len }))
    }

    /// The instruction that a cell belongs to.
    pub fn inst(&self, window: Window, cell: u32) -> Inst {
        window.body.insts()[(self.strip.positions[cell as usize] - window.body.start) as usize]
    }

    /// The registers that returning the result of `inst` takes. A type that cannot be returned is refused later.
    fn registers(&self, window: Window, inst: Inst) -> Registers {
        self.search.rules.host(window.function()).registers(window.function()[inst].ty).unwrap_or(Registers::ONE)
    }

    pub fn outline(&self, starts: &[u32], len: u32, saves: Saves) -> Outline {
        let (cells, window) = (self.cells(starts[0], len), self.window(starts[0], len));
        let op = |depth: u32| window.function()[self.inst(window, starts[0] + depth)].op;
        let (inputs, exits, calls) = Default::default();
        let branches_out = op(len - 1).is_terminator();
        let mut outline = Outline {
            len,
            inputs,
            exits,
            other_exits: usize::from(!branches_out),
            calls,
            goes_on: false,
            branches_out,
            saves,
        };
        let column = |depth: u32| starts.iter().map(move |start| self.strip.cells[(start + depth) as usize].key);
        for (depth, cell) in (0..len).zip(cells) {
            let earlier = depth.checked_sub(cell.back);
            match cell.kind {
                Kind::Operand if earlier.is_none() => {
                    let is_kept = cell.key != 0 && column(depth).all(|key| key == cell.key);
                    let repeats = |&input: &u32| {
                        column(depth).zip(column(input)).all(|(ours, theirs)| ours != 0 && ours == theirs)
                    };
                    if !is_kept && !outline.inputs.iter().any(repeats) {
                        outline.inputs.push(depth);
                    }
                }
                Kind::Target if earlier.is_none() => outline.exits.push(smallvec::smallvec![depth]),
                Kind::Target => outline
                    .exits
                    .iter_mut()
                    .filter(|edges| edges.last().copied() == earlier)
                    .for_each(|edges| edges.push(depth)),
                Kind::Label => outline.exits.retain(|edges| edges.last().copied() != earlier),
                Kind::Head | Kind::CallHead => {
                    // What a phi took for an input is defined here after all.
                    outline
                        .inputs
                        .retain(|input| cells[*input as usize].key != 0 || !self.is_mention_of(cells, *input, depth));
                    outline.goes_on |= outline.calls.last().is_some() && cell.price > BYTE as u16 / 2;
                    outline.calls.extend((cell.kind == Kind::CallHead).then_some(depth));
                    outline.other_exits += usize::from(
                        cells.get(depth as usize + 1).is_some_and(|next| next.kind == Kind::Label)
                            && op(depth) == Op::Ret,
                    );
                }
                _ => {}
            }
        }
        outline
    }

    /// Whether the cell at `early` mentions the value of the head at `head`.
    fn is_mention_of(&self, cells: &[Cell], early: u32, head: u32) -> bool {
        let ends = |depth: u32| depth + cells[depth as usize].last;
        cells[head as usize].back <= head && ends(early) == ends(head)
    }

    pub fn site(&self, outline: &Outline, start: u32) -> Site {
        let (len, prices) = (outline.len, self.prices);
        let (cells, window) = (self.cells(start, len), self.window(start, len));
        let mut site = Site {
            start,
            removed: 0,
            items: smallvec::smallvec![(Item::NewCall, 1)],
            outputs: SmallVec::new(),
            gain: 0,
            tail_call: None,
        };
        for (depth, cell) in (0..len).zip(cells).filter(|(_, cell)| cell.is_head()) {
            site.removed += i32::from(cell.price);
            if cell.marks.contains(Marks::TAIL_CALL) {
                site.tail_call = site.tail_call.or(Some(self.inst(window, start + depth)));
            }
            if cell.marks.contains(Marks::VALUE) && (cell.first > depth || depth + cell.last >= len) {
                let is_wide = cell.marks.contains(Marks::WIDE);
                let registers =
                    if is_wide { self.registers(window, self.inst(window, start + depth)) } else { Registers::ONE };
                site.outputs.push(Output { value: Returned::Head(depth), registers, names_symbol: false });
            }
        }
        let mut inputs = outline.inputs.len();
        if outline.exits.iter().any(|edges| edges.len() > 1) {
            inputs += self.sever_exits(outline, &mut site);
        }
        let passed = outline.inputs.iter().map(|&depth| &cells[depth as usize]);
        site.items.extend(passed.clone().map(|cell| (cell.toll, 1)));
        let toll = |output: &Output| {
            if let Returned::Head(depth) = output.value { cells[depth as usize].toll } else { Item::ReturnValue }
        };
        site.items.extend(site.outputs.iter().map(|output| (toll(output), 1)));
        site.items.push((Item::PassOnStack, inputs.saturating_sub(prices.arguments) as i32));
        site.items.push((Item::Dispatch, outline.exit_count().saturating_sub(1) as i32));
        site.items.push((Item::Onward, i32::from(outline.branches_out && outline.exit_count() == 1)));

        let candidate = self.strip.candidate(Stretch { start, len });
        let [before, after] =
            [candidate.start, candidate.end()].map(|position| self.strip.pressures[position as usize]);
        let dying = |marks| {
            let is_dying = |&&depth: &&u32| {
                cells[depth as usize].marks.contains(marks) && depth + cells[depth as usize].last < len
            };
            outline.inputs.iter().filter(is_dying).count().min(255) as u8
        };
        let returns_at_once =
            window.body.insts().get(window.end).is_some_and(|&next| window.function()[next].op == Op::Ret);
        let across = Some(before.live.saturating_sub(dying(Marks::REGISTER)))
            .filter(|_| outline.exit_count() > 0 && !returns_at_once);
        let (old, new) = (before.above.max(before.below), before.above.max(after.below).max(across));
        let saved = |most: Option<u8>| i32::from(most.unwrap_or(0).min(prices.preserved));
        let lost_leaf = i32::from(new.is_some()) - i32::from(old.is_some());
        let crowded = i32::from(across.unwrap_or(0).saturating_sub(prices.preserved).min(CROWDED));
        if across.is_some() {
            // Those that are live on both sides are taken to be the same.
            site.items.push((Item::ExposedWide, before.wide.min(after.wide).min(16).into()));
        }
        if outline.saves == Saves::Callee {
            site.items.extend([
                (Item::SparedIntrusion, 1),
                (Item::SparedCrowded, crowded),
                (Item::SparedLostLeaf, lost_leaf),
            ]);
        } else {
            site.items.extend([(Item::Saved, saved(new) - saved(old)), (Item::LostLeaf, lost_leaf)]);
            if outline.calls.is_empty() && across.is_some() {
                let exposed = before.exposed.saturating_sub(dying(Marks::EXPOSED)).min(CROWDED);
                site.items.extend([(Item::Intrusion, 1), (Item::Exposed, exposed.into()), (Item::Crowded, crowded)]);
            }
        }
        site.gain = site.removed - site.items.iter().map(|&(item, count)| prices[item] * count).sum::<i32>();
        site
    }

    /// Whether the call in place of the member at `start` can be a tail call.
    pub fn may_tail_call(&self, outline: &Outline, start: u32) -> bool {
        let cells = self.cells(start, outline.len);
        let is_one_register = outline.inputs.iter().map(|&depth| !cells[depth as usize].marks.contains(Marks::WIDE));
        outline.exit_count() == 1 && self.search.rules.fit_tail_call(is_one_register)
    }

    /// Where several edges go to one exit, its phis move inside and are outputs in place of the values that they take.
    /// Gives how many more inputs they need.
    fn sever_exits(&self, outline: &Outline, site: &mut Site) -> usize {
        let (start, window) = (site.start, self.window(site.start, outline.len));
        let function = window.function();
        let (mut severed, mut inputs) = (SmallVec::<[Inst; 4]>::new(), 0);
        let heads = (0..outline.len).filter(|&depth| self.strip.cells[(start + depth) as usize].is_head());
        let heads: Vec<_> = heads.map(|depth| (self.inst(window, start + depth), depth)).collect();
        let depth_of = |inst: Inst| {
            heads
                .binary_search_by_key(&window.offset_of(inst), |head| window.offset_of(head.0))
                .ok()
                .map(|index| heads[index].1)
        };
        for edges in outline.exits.iter().filter(|edges| edges.len() > 1) {
            let branch = self.inst(window, start + edges[0]);
            let exit =
                function[branch].operands.get(usize::from(self.strip.cells[(start + edges[0]) as usize].operand));
            for phi in exit.and_then(|exit| exit.block()).into_iter().flat_map(|exit| function.phis(exit)) {
                // Far more than the registers could return, and not worth telling apart.
                if severed.len() > self.prices.results {
                    return inputs;
                }
                let edge = |(value, from): (Value, _)| {
                    let from = depth_of(function.terminator(from)?)?;
                    let inner = value.inst().and_then(depth_of);
                    inputs += usize::from(inner.is_none() && value.is_register());
                    Some((from, inner, value.constant()))
                };
                // A sum of the edges' hashes would collide for some ids of constants, which race between threads.
                let mut incoming: SmallVec<[_; 8]> = function[phi].incoming().filter_map(edge).collect();
                incoming.sort_unstable_by_key(|edge| edge.0);
                let names_symbol =
                    incoming.iter().any(|edge| edge.2.is_some_and(|it| names_symbol(function.pool(), it)));
                let value = Returned::Phi(FxBuildHasher.hash_one((edges[0], function[phi].ty, incoming)));
                site.outputs.push(Output { value, registers: self.registers(window, phi), names_symbol });
                severed.push(phi);
            }
        }
        let is_needed =
            |inst: Inst| function.users(inst).any(|user| window.offset_of(user).is_none() && !severed.contains(&user));
        if !severed.is_empty() {
            site.outputs.retain(
                |output| !matches!(output.value, Returned::Head(depth) if !is_needed(self.inst(window, start + depth))),
            );
        }
        site.items.push((Item::PassRegister, inputs as i32));
        inputs
    }

    /// The items of the shared function, beyond its instructions.
    pub fn function(&self, outline: &Outline, start: u32, outputs: &[Output]) -> [(Item, i32); 6] {
        let (len, cells) = (outline.len, self.cells(start, outline.len));
        // Each value's life as the calls before its start and before its end.
        let calls_before = |depth: u32| outline.calls.partition_point(|&call| call < depth);
        let mut changes = SmallVec::<[i32; 8]>::from_elem(0, outline.calls.len() + 1);
        let mut head = 0;
        for (depth, cell) in (0..len).zip(cells).filter(|_| !outline.calls.is_empty()) {
            let (from, to) = match cell.kind {
                Kind::Head | Kind::CallHead => {
                    head = depth;
                    let last =
                        outputs.iter().any(|it| it.value == Returned::Head(depth)).then(|| last_mention(cells, depth));
                    let Some(last) = last else { continue };
                    (last + 1, len)
                }
                Kind::Operand if outline.inputs.contains(&depth) => (0, head),
                Kind::Operand if cell.back <= depth && cell.marks.contains(Marks::REGISTER) => {
                    let earlier = depth - cell.back;
                    let earlier_head = (0..=earlier).rfind(|&depth| cells[depth as usize].is_head()).unwrap_or(0);
                    (earlier_head + u32::from(earlier == earlier_head), head)
                }
                _ => continue,
            };
            if from < to {
                changes[calls_before(from)] += 1;
                changes[calls_before(to)] -= 1;
            }
        }
        let live = changes.iter().scan(0, |live, change| Some(*live + change).inspect(|&now| *live = now));
        let saved = live.max().unwrap_or(0).min(self.prices.preserved.into());
        let exits = outline.exit_count() as i32;
        let has_frame = outline.goes_on || saved > 0 || !outline.calls.is_empty() && (exits != 1 || outputs.len() > 1);
        let results = outputs
            .iter()
            .filter(|output| !matches!(output.value, Returned::Head(depth) if outline.calls.contains(&depth)));
        [
            (Item::Function, 1),
            (Item::Frame, has_frame.into()),
            (Item::SharedSaved, saved),
            (Item::SharedResult, results.count() as i32),
            (Item::SharedExit, (exits - 1).max(0)),
            (Item::Spared, if outline.saves == Saves::Callee { scratch_registers(cells) } else { 0 }),
        ]
    }

    /// What the shared function takes in all.
    pub fn function_price(&self, outline: &Outline, sites: &[Site]) -> i32 {
        let body = sites.iter().map(|site| i64::from(site.removed)).sum::<i64>() / sites.len() as i64;
        let items = self.function(outline, sites[0].start, &union(sites));
        body as i32 + items.iter().map(|&(item, count)| self.prices[item] * count).sum::<i32>()
    }

    /// The estimate in whole bytes, item by item.
    pub fn cost(&self, outline: &Outline, sites: &[Site]) -> Cost {
        let paid = |wanted: &dyn Fn(Item) -> bool| {
            let items = sites.iter().flat_map(|site| &site.items).filter(|(item, _)| wanted(*item));
            -items.map(|&(item, count)| i64::from(self.prices[item] * count)).sum::<i64>()
        };
        let among = |first: Item, last: Item| paid(&|item| (first as u8..=last as u8).contains(&(item as u8)));
        let removed: i64 = sites.iter().map(|site| i64::from(site.removed)).sum();
        let body = removed / sites.len() as i64;
        let items = [
            ("the regions' instructions", removed),
            ("the calls", among(Item::NewCall, Item::NewCall)),
            ("passing arguments", among(Item::PassFresh, Item::PassOnStack)),
            ("taking results", among(Item::ReturnValue, Item::ReturnCondition)),
            ("branching to the exits", among(Item::Dispatch, Item::Onward)),
            ("registers that the callers save", among(Item::Exposed, Item::SparedLostLeaf)),
            ("the shared instructions", -body),
            ("the new frame, return and unwind entry", body - i64::from(self.function_price(outline, sites))),
            ("a margin for error", -i64::from(self.prices.margins.0 * sites.len() as i32 + self.prices.margins.1)),
        ];
        Cost::new(items.map(|(what, parts)| (what, (parts + i64::from(BYTE / 2)).div_euclid(BYTE.into()))))
    }
}

/// How many registers the instructions in `cells` write: about as many as their own values that live at once.
fn scratch_registers(cells: &[Cell]) -> i32 {
    let (mut live, mut most) = (0, 0);
    for (depth, cell) in (0..).zip(cells).filter(|(_, cell)| cell.marks.contains(Marks::REGISTER)) {
        most = most.max(live * i32::from(cell.is_head()));
        live += i32::from(cell.is_head() && cell.last > 0)
            - i32::from(cell.kind == Kind::Operand && cell.last == 0 && cell.first <= depth);
    }
    most.min(CROWDED.into())
}

/// The head of the last instruction in `cells` that mentions the value of the head at `depth`.
fn last_mention(cells: &[Cell], depth: u32) -> u32 {
    let (mut last, mut head, mut last_head) = (depth, depth, depth);
    for (here, cell) in (depth + 1..).zip(&cells[depth as usize + 1..]) {
        head = if cell.is_head() { here } else { head };
        if cell.back == here - last {
            (last, last_head) = (here, head - 1);
        }
    }
    last_head
}

/// All that any of the callers needs back.
pub(super) fn union(sites: &[Site]) -> SmallVec<[Output; 4]> {
    let mut union = SmallVec::new();
    for &output in sites.iter().flat_map(|site| &site.outputs) {
        if !union.contains(&output) {
            union.push(output);
        }
    }
    union
}

impl Outline {
    pub fn exit_count(&self) -> usize {
        self.exits.len() + self.other_exits
    }
}
