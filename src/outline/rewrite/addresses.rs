//! Computing the addresses of fields again, so that only the pointer to their struct crosses a region's border.
//!
//! ```text
//! %size = getelementptr i8, ptr %s, i64 8
//! ...                                           ...
//! ; region                                      %size1 = getelementptr i8, ptr %s, i64 8
//! %n = load i32, ptr %size                      %n = load i32, ptr %size1
//! ```
//!
//! The code generator does the same before it selects instructions, so the copies cost nothing.

use crate::ir::{Function, Inst, InstData, Op, Position, Use};

/// One region, as its [`Merge`](crate::outline::plan::Merge) has it.
pub(super) struct Recomputation<'a> {
    pub insts: &'a mut [Inst],
    pub recomputed: &'a [u32],
    /// All that lies between its first instruction and its last.
    pub span: &'a [Inst],
}

/// Makes the copies for all regions of one function.
pub(super) fn recompute<'a>(function: &mut Function, regions: impl Iterator<Item = Recomputation<'a>>) {
    let (mut inside, mut copied) = (Vec::new(), Vec::new());
    for Recomputation { insts, recomputed, span } in regions {
        // One that nothing ever used is an instruction of the region like any other.
        let is_kept = |inst: Inst| function.users(inst).next().is_none() && insts.contains(&inst);
        let is_used_address = |&inst: &Inst| function.is_field_address(inst) && !is_kept(inst);
        inside.extend(span.iter().copied().filter(is_used_address));
        copied.extend(recomputed.iter().map(|&offset| insts[offset as usize]));
        let first = insts[0];
        copy_in(function, insts, recomputed);
        inside.extend((recomputed.first() == Some(&0) && insts[0] == first).then_some(first));
    }
    for address in inside {
        copy_out(function, address);
        remove_if_unused(function, address);
    }
    // Outside the regions, one that a debug record names costs nothing.
    copied.retain(|&address| function.uses(address).is_empty());
    copied.into_iter().for_each(|address| remove_if_unused(function, address));
}

/// Gives each access in `insts` a copy of the address at a `recomputed` offset, which takes the place of that there.
fn copy_in(function: &mut Function, insts: &mut [Inst], recomputed: &[u32]) {
    for offset in recomputed.iter().map(|&offset| offset as usize) {
        let (address, access) = (insts[offset], insts[offset + 1]);
        let is_in_place = function.next_real(address) == Some(access) && is_only_accessed(function, address);
        insts[offset] = if is_in_place { address } else { copy_for(function, access, address) };
    }
}

/// Takes `address` out of the way of accesses that are not right below it: it lies in a region, and they may not.
fn copy_out(function: &mut Function, address: Inst) {
    let below = function.next_real(address).filter(|_| is_only_accessed(function, address));
    for place in function.uses(address) {
        if function[place.inst].address_index() == Some(place.index as usize) && Some(place.inst) != below {
            copy_for(function, place.inst, address);
        }
    }
}

/// Removes an address that only debug records name any more.
fn remove_if_unused(function: &mut Function, address: Inst) {
    if function.contains(address) && function.users(address).next().is_none() {
        let poison = function.poison(function[address].ty);
        function.replace_uses(address, poison, |_, _| true);
        function.remove(address);
    }
}

fn is_only_accessed(function: &Function, address: Inst) -> bool {
    let is_access = |place: &Use| {
        let user = &function[place.inst];
        user.address_index() == Some(place.index as usize) || matches!(user.op, Op::Debug(_))
    };
    function.uses(address).iter().all(is_access)
}

fn copy_for(function: &mut Function, access: Inst, address: Inst) -> Inst {
    let (original, user) = (&function[address], &function[access]);
    let place = Use { inst: access, index: user.operands.len() as u32 - 1 };
    let copy = InstData::clone(original).located(user.location).derived_from(original.origin);
    let copy = function.insert(Position::Before(access), copy);
    function.set_operand(place, copy);
    copy
}
