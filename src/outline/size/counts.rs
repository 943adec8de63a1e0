//! The running counts that the cost model works from, kept up element by element as a repeat grows.
//!
//! A [`GroupShape`] has what all members have in common, such as the parameters and exits. A [`Prefix`] has what is one
//! member's own, such as its size and outputs. The counts are always those of a region that ends here, so some must be
//! taken back as it grows:
//!
//! ```text
//! %x = add %a, 1     %a is a parameter. %x is used further down, so it is an output.
//! %y = mul %x, %x    That was the last use of %x, so it is no output after all. %y is one.
//! ```
//!
//! In the same way, a block that is branched to is an exit until the region takes it in, and a value that a phi names
//! is a parameter until the region comes to its definition.

use smallvec::SmallVec;

use super::encoding::{Element, Kind, Position, Tags};
use super::model::Model;
use crate::targets::{Bytes, Item};

/// An instruction of at most this size most likely folds into another.
const NEGLIGIBLE: Bytes = Bytes::new(0.5);

/// What the members of a group have in common, from their starts up to some length.
#[derive(Clone, Default)]
pub struct GroupShape {
    /// How many elements each member has.
    pub len: u32,
    pub instructions: u32,
    /// The offsets of the operands that become parameters.
    pub parameters: SmallVec<[u32; 8]>,
    /// The offsets at which growth lifted constants although it could have split by them.
    pub forks: SmallVec<[u32; 2]>,
    /// How many `ret`s it has, and how many blocks it branches to and does not hold.
    branch_exits: u32,
    /// Whether two edges go to one block. If that is an exit, its phis move into the shared function.
    pub has_joining_edges: bool,
    /// The offset of the last instruction, and whether that is a terminator.
    last_instruction: u32,
    pub ends_block: bool,
    /// The offset of the last element of the first call.
    first_call_end: Option<u32>,
    /// Whether any real work follows a call.
    pub goes_on_after_call: bool,
    /// How many parameters are used after a call.
    pub parameters_across_call: u8,
}

impl GroupShape {
    /// In how many places the callers go on.
    #[inline]
    pub fn exits(&self) -> u32 {
        self.branch_exits + u32::from(!self.ends_block)
    }

    #[inline]
    pub fn has_call(&self) -> bool {
        self.first_call_end.is_some()
    }
}

/// One member while it grows.
#[derive(Clone, Copy, Default)]
pub struct Prefix {
    pub start: Position,
    /// The size of its instructions.
    pub size: Bytes,
    /// What it takes to pass its arguments and to return its outputs.
    pub transfers: Bytes,
    /// The length that it needs to hold every branch to its inner blocks, and every use of what it cannot return.
    pub least_len: u32,
    /// How many of its results are used outside it, and how many of those take a register.
    pub outputs: u16,
    live: u16,
    /// The most of its own results that were in registers at once: anywhere, and across a call.
    pub most_live: u8,
    pub most_live_across_call: u8,
    /// How many of its arguments are in registers and die in it, and how many of those are in caller-saved ones.
    pub dying: u8,
    pub dying_caller_saved: u8,
    /// Whether it holds the calls that make its function save most registers, or all its calls.
    pub frees_registers: bool,
    pub is_pinned: bool,
    /// Whether outlining it would slow hot code down.
    pub is_hot: bool,
    pub has_tail_call: bool,
}

impl Prefix {
    pub fn at(start: Position) -> Self {
        Self { start, ..Self::default() }
    }
}

impl Model<'_> {
    /// Takes the next element into `shape` and all `members`, which must match there. With `lifts`, a constant there
    /// becomes a parameter. `charged` hears of each item that a member is charged for, or refunded with a count of −1.
    #[inline]
    pub fn extend(
        &self,
        shape: &mut GroupShape,
        members: &mut [Prefix],
        lifts: bool,
        mut charged: impl FnMut(Item, i32),
    ) {
        let (encoding, offset, leader) = (self.encoding, shape.len, members[0].start);
        let mut charge = |member: &mut Prefix, item: Item, count: i32| {
            member.transfers += self.costs[item] * count;
            charged(item, count);
        };
        let common = &encoding[leader + offset];
        let is_new = common.previous > offset;
        // Hot code may move, but must not gain a call or lose a constant.
        let is_likely_hot = |member: &Prefix, offset: u32| encoding[member.start + offset].is(Tags::LIKELY_HOT);
        if offset == 0 {
            members.iter_mut().for_each(|member| member.is_hot |= is_likely_hot(member, 0));
        } else if lifts {
            let with_constant = members.iter_mut().filter(|member| encoding[member.start + offset].key != 0);
            with_constant.for_each(|member| member.is_hot |= is_likely_hot(member, shape.last_instruction));
        }
        match common.kind {
            Kind::Instruction => {
                // A phi above took this result for a parameter.
                let first_mention = encoding.earlier_mentions(leader, offset).last();
                if let Some(index) = first_mention.and_then(|first| shape.parameters.binary_search(&first).ok()) {
                    let parameter = shape.parameters.remove(index);
                    members
                        .iter_mut()
                        .for_each(|member| charge(member, encoding[member.start + parameter].transfer, -1));
                }
                members.iter_mut().for_each(|member| self.take_instruction(member, offset, &mut charge));
                shape.instructions += 1;
                shape.branch_exits += u32::from(common.is(Tags::RETURN));
                shape.goes_on_after_call |= shape.has_call() && common.size > NEGLIGIBLE;
                (shape.last_instruction, shape.ends_block) = (offset, common.is(Tags::TERMINATOR));
            }
            Kind::Operand => {
                let is_parameter = is_new && (lifts || common.key == 0);
                shape.parameters.extend(is_parameter.then_some(offset));
                members.iter_mut().for_each(|member| self.take_operand(member, offset, is_parameter, &mut charge));
                let is_first_use_after = |call_end: u32| {
                    is_parameter
                        || !is_new
                            && offset - common.previous <= call_end
                            && encoding.definition(leader, offset).is_none()
                };
                let crosses_call = shape.first_call_end.is_some_and(is_first_use_after);
                shape.parameters_across_call = shape.parameters_across_call.saturating_add(crosses_call.into());
            }
            Kind::Successor if is_new => shape.branch_exits += 1,
            Kind::Successor => shape.has_joining_edges = true,
            Kind::Label => {
                shape.branch_exits -= u32::from(!is_new);
                for member in members.iter_mut() {
                    member.least_len = member.least_len.max(offset + encoding[member.start + offset].last + 1);
                }
            }
            Kind::Predecessor | Kind::Barrier => {}
        }
        let call = shape.last_instruction;
        if common.is(Tags::ENDS_INSTRUCTION) && encoding[leader + call].is(Tags::CALL) {
            shape.first_call_end.get_or_insert(offset);
            for member in members {
                let (before, after) = encoding.pressures_around(member.start, offset + 1);
                member.frees_registers =
                    before.across_calls_above.max(after.across_calls_below) < before.across_calls_below;
                let result = &encoding[member.start + call];
                let own = u16::from(result.is_output(call, offset + 1) && result.is(Tags::REGISTER));
                member.most_live_across_call = member.most_live_across_call.max(small(member.live.saturating_sub(own)));
            }
        }
        shape.len += 1;
    }

    #[inline]
    fn take_instruction(&self, member: &mut Prefix, offset: u32, charge: &mut impl FnMut(&mut Prefix, Item, i32)) {
        let element = &self.encoding[member.start + offset];
        member.size += element.size;
        member.is_pinned |= element.is(Tags::PINNED);
        member.is_hot |= element.is(Tags::HOT);
        member.has_tail_call |= element.is(Tags::TAIL_CALL);
        if element.is(Tags::REGISTER) {
            member.most_live = member.most_live.max(small(member.live));
        }
        if element.is_output(offset, offset + 1) {
            charge(member, element.transfer, 1);
            count_output(member, element, 1);
        }
        if element.is(Tags::INTERNAL) {
            let last_use = if element.first > offset { u32::MAX } else { offset + element.last + 1 };
            member.least_len = member.least_len.max(last_use);
        }
    }

    #[inline]
    fn take_operand(
        &self,
        member: &mut Prefix,
        offset: u32,
        is_parameter: bool,
        charge: &mut impl FnMut(&mut Prefix, Item, i32),
    ) {
        let element = &self.encoding[member.start + offset];
        if is_parameter {
            charge(member, element.transfer, 1);
            member.least_len = if element.is(Tags::INTERNAL) { u32::MAX } else { member.least_len };
        }
        if element.last > 0 || element.key != 0 {
            return;
        }
        // This is the last use of a register.
        match self.encoding.definition(member.start, offset) {
            Some(definition) if element.first <= offset => {
                charge(member, definition.transfer, -1);
                count_output(member, definition, -1);
            }
            // A phi before the region uses it too.
            Some(_) => {}
            None => {
                member.dying = member.dying.saturating_add(element.is(Tags::REGISTER).into());
                member.dying_caller_saved =
                    member.dying_caller_saved.saturating_add(element.is(Tags::CALLER_SAVED).into());
            }
        }
    }
}

#[inline]
fn count_output(member: &mut Prefix, definition: &Element, change: i16) {
    member.outputs = member.outputs.saturating_add_signed(change);
    member.live = member.live.saturating_add_signed(change * i16::from(definition.is(Tags::REGISTER)));
}

#[inline]
fn small(count: u16) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}
