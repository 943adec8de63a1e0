//! The cost model: what outlining a group saves. There is no other estimate than this one.
//!
//! ```text
//! a member's saving = its instructions − the call that replaces them − a margin
//! a group's gain    = its members' savings − the shared function − a margin
//! ```
//!
//! Growth asks for the gain at every length of every repeat. So the model never walks a region: it reads the gain off
//! the running [counts](super::counts). Selection only adds up the savings that growth has noted.

use strum::EnumCount;

use super::counts::{GroupShape, Prefix};
use super::encoding::{Position, Tags};
use super::model::Model;
use crate::outline::findings::Cost;
use crate::outline::plan::Saves;
use crate::targets::{Bytes, Category, Item};

/// More live floats than this make a call no dearer.
const MOST_FLOATS: u8 = 16;

/// Beyond 2 to the power of this, more places do not help the machine outliner.
const MOST_DOUBLINGS: u32 = 4;

/// A repeat at one length, with its estimate.
#[derive(Clone)]
pub struct CandidateGroup {
    pub shape: GroupShape,
    /// In module order. They may overlap.
    pub members: Vec<CostedMember>,
    pub function: FunctionNeeds,
    /// What it saves if it gets all the members that it wants.
    pub gain: Bytes,
}

/// One region of a [`CandidateGroup`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CostedMember {
    pub start: Position,
    /// What a call in its place saves, less the margin.
    pub saving: Bytes,
    pub obstacle: Option<Obstacle>,
    pub has_outputs: bool,
    pub has_tail_call: bool,
}

/// Why a member cannot be outlined, whatever it saves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// It has a [`Tags::PINNED`] instruction.
    Pinned,
    /// It has a tail call, and the call in its place could not be one.
    TailCall,
    TooManyOutputs,
    /// The user ruled it out.
    Excluded,
    /// It would slow hot code down, and has no other obstacle. Forcing its group overrides this.
    Hot,
}

/// What the size of a shared function depends on. Where members differ, it has the mean size and the greatest needs.
#[derive(Clone, Copy)]
pub struct FunctionNeeds {
    pub saves: Saves,
    /// The binary logarithm of the number of places that its code stands in.
    doublings: u8,
    instructions: Bytes,
    outputs: u16,
    most_live: u8,
    most_live_across_call: u8,
}

impl Model<'_> {
    /// Whether [`estimate`](Self::estimate) might give more than `gain`. Most repeats are far from paying, and this
    /// finds that out quickly by leaving out costs that cannot be negative.
    #[inline]
    pub fn may_beat(&self, shape: &GroupShape, prefixes: &[Prefix], gain: Bytes) -> bool {
        let costs = self.costs;
        let per_call = costs.total(self.call_items(shape)) + costs.call_margin;
        let most_freed = costs.total([(Item::LostLeaf, 1), (Item::CalleeSaved, costs.callee_saved_registers.into())]);
        let (mut savings, mut smallest) = (Bytes::ZERO, prefixes[0].size);
        for prefix in prefixes {
            let saving = prefix.size - prefix.transfers - per_call + most_freed * prefix.frees_registers.into();
            (savings, smallest) = (savings.saturating_add(saving.max(Bytes::ZERO)), smallest.min(prefix.size));
        }
        savings - smallest - costs[Item::Function] - costs.group_margin > gain
    }

    /// Estimates the group of those `prefixes` that may end at this length, which it puts into `members`. Gives their
    /// shared function and their gain, if there are two at least.
    pub fn estimate(
        &self,
        shape: &GroupShape,
        prefixes: &[Prefix],
        saves: Saves,
        members: &mut Vec<CostedMember>,
    ) -> Option<(FunctionNeeds, Bytes)> {
        let (costs, last) = (self.costs, shape.len - 1);
        let per_call = costs.total(self.call_items(shape)) + costs.call_margin;
        let most_outputs = costs.most_results - usize::from(shape.exits() > 1);
        let may_end = |it: &&Prefix| it.least_len <= shape.len && self.encoding[it.start + last].is(Tags::MAY_END);
        let doublings = prefixes.len().ilog2().min(MOST_DOUBLINGS) as u8;
        let empty = FunctionNeeds {
            saves,
            doublings,
            instructions: Bytes::ZERO,
            outputs: 0,
            most_live: 0,
            most_live_across_call: 0,
        };
        let (mut function, mut savings, mut count, mut free_from) = (empty, Bytes::ZERO, 0, Position(0));
        members.clear();
        for prefix in prefixes.iter().filter(may_end) {
            let saving = prefix.size
                - prefix.transfers
                - per_call
                - costs.total(self.register_items(shape, prefix, saves))
                - costs.total([machine_outlined(prefix, doublings)]);
            let obstacle = match prefix {
                Prefix { is_pinned: true, .. } => Some(Obstacle::Pinned),
                Prefix { has_tail_call: true, start, .. } if !self.may_tail_call(shape, *start) => {
                    Some(Obstacle::TailCall)
                }
                // Exit phis may stand for several outputs each, which only selection finds out.
                _ if usize::from(prefix.outputs) > most_outputs && !shape.has_joining_edges => {
                    Some(Obstacle::TooManyOutputs)
                }
                Prefix { is_hot: true, .. } => Some(Obstacle::Hot),
                _ => None,
            };
            let Prefix { start, has_tail_call, .. } = *prefix;
            members.push(CostedMember { start, saving, obstacle, has_outputs: prefix.outputs > 0, has_tail_call });
            if obstacle.is_none() && saving > Bytes::ZERO && start >= free_from {
                function.serve(prefix);
                (savings, count, free_from) = (savings + saving, count + 1, start + shape.len);
            }
        }
        members.get(1)?;
        if count < 2 {
            // The group cannot pay, but its cost is still shown, and it may be forced.
            (function, savings, count) = (empty, Bytes::ZERO, 2);
            prefixes.iter().filter(may_end).take(count).for_each(|prefix| function.serve(prefix));
        }
        function.instructions = function.instructions.divided_by(count);
        Some((function, savings - self.fixed_cost(shape, &function)))
    }

    /// What a group costs once, however many members it has.
    pub fn fixed_cost(&self, shape: &GroupShape, function: &FunctionNeeds) -> Bytes {
        function.instructions + self.costs.total(self.function_items(shape, function)) + self.costs.group_margin
    }

    /// Whether the call in place of the member at `start` can be a tail call.
    fn may_tail_call(&self, shape: &GroupShape, start: Position) -> bool {
        let is_one_register = shape.parameters.iter().map(|&offset| !self.encoding[start + offset].is(Tags::WIDE));
        shape.exits() == 1 && self.context.rules.fit_tail_call(is_one_register)
    }

    /// The items that every call of a group has.
    #[inline]
    fn call_items(&self, shape: &GroupShape) -> [(Item, i32); 4] {
        [
            (Item::NewCall, 1),
            (Item::PassOnStack, shape.parameters.len().saturating_sub(self.costs.argument_registers) as i32),
            (Item::Dispatch, shape.exits().saturating_sub(1) as i32),
            (Item::ExitJump, (shape.ends_block && shape.exits() == 1).into()),
        ]
    }

    /// How a call in place of `member` changes the registers that its function must save. A count is negative where the
    /// region takes along the call that needed most of them, or the function's only calls.
    #[inline(always)]
    fn register_items(&self, shape: &GroupShape, member: &Prefix, saves: Saves) -> [(Item, i32); 7] {
        let (costs, (before, after)) = (self.costs, self.encoding.pressures_around(member.start, shape.len));
        // How many values live across the new call, unless the function does not go on after it.
        let across = (shape.exits() > 0 && !after.is_return).then(|| before.live.saturating_sub(member.dying));
        let old = before.across_calls_above.max(before.across_calls_below);
        let new = before.across_calls_above.max(after.across_calls_below).max(across);

        let lost_leaf = i32::from(new.is_some()) - i32::from(old.is_some());
        let spills = across.unwrap_or(0).saturating_sub(costs.callee_saved_registers).min(costs.caller_saved_registers);
        // The floats that are live on both sides are taken to be the same ones.
        let floats = across.map_or(0, |_| before.floats.min(after.floats).min(MOST_FLOATS));
        let registers = costs.callee_saved_registers + costs.caller_saved_registers;
        let shuffled = across.map_or(0, |_| before.most_phis.saturating_sub(2 * registers));
        if saves == Saves::Callee {
            return [
                (Item::FloatLiveAcross, floats.into()),
                (Item::PreserveMostLostLeaf, lost_leaf),
                (Item::PreserveMostCall, 1),
                (Item::Shuffle, shuffled.into()),
                (Item::PreserveMostSpill, spills.into()),
                (Item::LiveAcross, 0),
                (Item::CalleeSaved, 0),
            ];
        }
        let saved = |live: Option<u8>| i32::from(live.unwrap_or(0).min(costs.callee_saved_registers));
        // Where the region had a call of its own, the function has paid for that already.
        let clobbers = i32::from(across.is_some() && !shape.has_call());
        let displaced = before.caller_saved.saturating_sub(member.dying_caller_saved).min(costs.caller_saved_registers);
        [
            (Item::FloatLiveAcross, floats.into()),
            (Item::LostLeaf, lost_leaf),
            (Item::Clobber, clobbers),
            (Item::Shuffle, shuffled.into()),
            (Item::Spill, clobbers * i32::from(spills)),
            (Item::LiveAcross, clobbers * i32::from(displaced)),
            (Item::CalleeSaved, saved(new) - saved(old)),
        ]
    }

    /// The items of a shared function, beyond its instructions.
    #[inline]
    pub fn function_items(&self, shape: &GroupShape, function: &FunctionNeeds) -> [(Item, i32); 6] {
        let (costs, exits) = (self.costs, shape.exits() as i32);
        let across_call = shape.parameters_across_call.saturating_add(function.most_live_across_call);
        let ends_in_call = shape.has_call() && !shape.goes_on_after_call;
        let ends_in_tail_call = ends_in_call && across_call == 0 && exits == 1 && function.outputs <= 1;
        let scratch = if function.saves == Saves::Callee { function.most_live } else { 0 };
        [
            (Item::Function, 1),
            (Item::Frame, (shape.has_call() && !ends_in_tail_call).into()),
            (Item::SharedCalleeSaved, across_call.min(costs.callee_saved_registers).into()),
            // The result of a last call is in the right register already.
            (Item::SharedResult, function.outputs.saturating_sub(ends_in_call.into()).into()),
            (Item::SharedExit, (exits - 1).max(0)),
            (Item::PreserveMostSaved, scratch.min(costs.caller_saved_registers).into()),
        ]
    }

    /// Goes over the member at `start` again, to tell `add` the items of its call. Gives the size of its instructions.
    pub fn itemise(&self, group: &CandidateGroup, start: Position, mut add: impl FnMut(Item, i32)) -> Bytes {
        let (mut shape, mut member) = (GroupShape::default(), [Prefix::at(start)]);
        for offset in 0..group.shape.len {
            self.extend(&mut shape, &mut member, group.shape.parameters.contains(&offset), &mut add);
        }
        let registers = self.register_items(&group.shape, &member[0], group.function.saves);
        let outlined = [machine_outlined(&member[0], group.function.doublings)];
        self.call_items(&group.shape)
            .into_iter()
            .chain(registers)
            .chain(outlined)
            .for_each(|(item, count)| add(item, count));
        member[0].size
    }

    /// The gain of `group` with just these members, line by line and in whole bytes.
    pub fn cost(&self, group: &CandidateGroup, members: &[CostedMember]) -> Cost {
        let (costs, mut paid) = (self.costs, [Bytes::ZERO; Category::COUNT]);
        let mut pay = |item: Item, count| paid[item.category() as usize] -= costs[item] * count;
        let removed: Bytes = members.iter().map(|member| self.itemise(group, member.start, &mut pay)).sum();
        self.function_items(&group.shape, &group.function).into_iter().for_each(|(item, count)| pay(item, count));
        let lines = [
            ("the regions' instructions", removed),
            ("the calls", paid[Category::Call as usize]),
            ("passing arguments", paid[Category::Arguments as usize]),
            ("taking results", paid[Category::Results as usize]),
            ("branching to the exits", paid[Category::Exits as usize]),
            ("registers that the callers save", paid[Category::SavedRegisters as usize]),
            ("what the machine outliner saves anyway", paid[Category::MachineOutliner as usize]),
            ("the shared instructions", -group.function.instructions),
            ("the new frame, return and unwind entry", paid[Category::SharedFunction as usize]),
            ("a margin for error", -(costs.call_margin * members.len() as i32 + costs.group_margin)),
        ];
        // The running total is rounded, and not each line, so that the lines add up to the gain.
        let mut total = Bytes::ZERO;
        Cost::new(
            (removed - group.function.instructions).whole(),
            lines.map(|(what, amount)| {
                let before = total.whole();
                total += amount;
                (what, total.whole() - before)
            }),
        )
    }
}

/// The machine outliner shares code that got the same registers, which is the likelier the more places there are.
#[inline]
fn machine_outlined(member: &Prefix, doublings: u8) -> (Item, i32) {
    (Item::MachineOutlined, (member.size * doublings.into()).count(Bytes::new(8.0)) as i32)
}

impl FunctionNeeds {
    /// Adds a member's needs. `instructions` is the sum until it is divided.
    #[inline]
    fn serve(&mut self, member: &Prefix) {
        self.instructions += member.size;
        self.outputs = self.outputs.max(member.outputs);
        self.most_live = self.most_live.max(member.most_live);
        self.most_live_across_call = self.most_live_across_call.max(member.most_live_across_call);
    }
}
