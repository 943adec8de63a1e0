//! Choosing the allocas that move into the child: those that LLVM moves, unless their contents outlive a call.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lifetimes::{Markers, markers_of};
use crate::analysis::only_reads;
use crate::analysis::{call_has_attr, marker, strip_casts};
use crate::extract::cold::Clobbers;
use crate::extract::done::{Departure, Done};
use crate::extract::extraction::{Extraction, Sunk};
use crate::extract::region::Region;
use crate::ir::{Block, CastOp, Flags, Function, Inst, InstData, Op, Ordering, Value};
use crate::syntax::Document;

/// A function's allocas. One moves only with all its users, so it is filed under one of them, and a region finds its
/// candidates without a look at the rest.
pub(in crate::extract) struct Allocas {
    in_layout_order: Vec<Inst>,
    /// Indices of allocas. Those under `None` are candidates of every region.
    by_user: FxHashMap<Option<Inst>, Vec<usize>>,
}

impl Allocas {
    pub fn of(function: &Function) -> Self {
        let is_alloca = |&inst: &Inst| matches!(function[inst].op, Op::Alloca { .. });
        let in_layout_order: Vec<_> = function.all_insts().filter(is_alloca).collect();
        let mut by_user = FxHashMap::<_, Vec<_>>::default();
        for (index, &alloca) in in_layout_order.iter().enumerate() {
            // The phases split phis and delete assumptions, and a cast may be left with only markers to serve.
            let lasts = |&user: &Inst| {
                !function[user].op.is_phi()
                    && function[user].intrinsic(function.pool()) != Some("assume")
                    && strip_casts(function, user.into()) != alloca.into()
            };
            by_user.entry(markers_of(function, alloca).other_users.into_iter().find(lasts)).or_default().push(index);
        }
        Self { in_layout_order, by_user }
    }

    /// The allocas that might move with `region`, in layout order.
    pub fn candidates(&self, function: &Function, region: &Region) -> Vec<Inst> {
        let users = region.insts(function).map(Some).chain([None]);
        let mut indices: Vec<_> = users.filter_map(|user| self.by_user.get(&user)).flatten().collect();
        indices.sort_unstable();
        indices.into_iter().map(|&index| self.in_layout_order[index]).filter(|&it| function.contains(it)).collect()
    }
}

pub(super) fn choose(extraction: &mut Extraction, document: &Document) -> Done {
    let Extraction { global, parent, region, exits, sunk, departures, settings, .. } = extraction;
    let current = OnceCell::new();
    let clobbers = || match (&settings.cold, document.original(*global)) {
        (Some(cold), Ok(original)) => cold.siblings.clobbers.get_or_init(|| clobbering_blocks(document, original)),
        _ => current.get_or_init(|| clobbering_blocks(document, parent)),
    };
    let is_clobbered = |alloca| {
        let mut blocks = [None, Some(alloca)].into_iter().filter_map(|object| clobbers().get(&object)).flatten();
        blocks.any(|&block| parent.contains_block(block) && !region.contains(block))
    };
    for &alloca in settings.may_sink.iter().filter(|&&alloca| parent.contains(alloca)) {
        let Markers { starts, ends, casts, other_users } = markers_of(parent, alloca);
        let (&[start], &[end]) = (starts.as_slice(), ends.as_slice()) else { continue };
        let outside = |inst: &Inst| !region.holds(parent, *inst);
        let casts = casts.into_iter().filter(outside).collect();
        let choice = Sunk { alloca, casts, start: Some(start).filter(outside), end: Some(end).filter(outside) };
        if other_users.iter().any(outside) || choice.end.is_some() && exits.len() != 1 {
            continue;
        }
        if choice.start.or(choice.end).is_some() && is_clobbered(alloca) {
            continue;
        }
        match hazard(parent, region, alloca, (start, end)) {
            Some(departure) => departures.push(departure),
            None => sunk.push(choice),
        }
    }
    Done::ChoseSunk
}

fn clobbering_blocks(document: &Document, function: &Function) -> Clobbers {
    let clobbered = |inst: Inst| {
        let data = &function[inst];
        match data.op {
            Op::Load(_) | Op::Store(_) => {
                let address = *data.operands.last().filter(|address| address.is_register())?;
                Some(base_alloca(function, address))
            }
            _ if data.intrinsic(&document.pool).is_some() => marker(&document.pool, data).is_none().then_some(None),
            _ => has_side_effects(document, data).then_some(None),
        }
    };
    let mut blocks = Clobbers::default();
    for (object, inst) in function.all_insts().filter_map(|inst| Some((clobbered(inst)?, inst))) {
        blocks.entry(object).or_default().push(function.block_of(inst));
    }
    blocks
}

/// The alloca that `address` points into at a constant offset.
fn base_alloca(function: &Function, address: Value) -> Option<Inst> {
    let base = |&inst: &Inst| {
        let data = &function[inst];
        let is_offset = matches!(data.op, Op::GetElementPtr { .. })
            && data.flags.contains(Flags::INBOUNDS)
            && !data.operands[1..].iter().any(|index| index.is_register());
        data.operands.first().filter(|_| is_offset || data.op == Op::Cast(CastOp::BitCast))?.inst()
    };
    // In unreachable code, an address may be derived from itself.
    let last = std::iter::successors(address.inst(), base).take(64).last();
    last.filter(|&inst| matches!(function[inst].op, Op::Alloca { .. }))
}

fn has_side_effects(document: &Document, data: &InstData) -> bool {
    if data.op.call().is_none() {
        return matches!(
            data.op,
            Op::Fence(_)
                | Op::CmpXchg { .. }
                | Op::AtomicRmw { .. }
                | Op::VaArg
                | Op::Resume
                | Op::CatchPad
                | Op::CatchRet
        );
    }
    !(only_reads(document, data)
        && ["nounwind", "willreturn"].iter().all(|keyword| call_has_attr(document, data, keyword)))
}

/// Follows the object's life from its start, and finds a reason why it must outlast one call of the child.
fn hazard(function: &Function, region: &Region, alloca: Inst, (start, end): (Inst, Inst)) -> Option<Departure> {
    if !function[alloca].is_fixed_alloca() {
        return Some(Departure::VariableSize(alloca));
    }
    let escapes = escapes(function, region, alloca);
    let mut seen = FxHashSet::<(Block, bool)>::default();
    let mut open = vec![(function.next_real(start), false)];
    while let Some((first, mut was_inside)) = open.pop() {
        let block = function.block_of(first?);
        let is_inside = region.contains(block);
        was_inside |= is_inside;
        let mut rest = std::iter::successors(first, |&inst| function.next_real(inst));
        let may_touch = |inst| was_inside && !is_inside && escapes && may_reach(function, inst, alloca);
        match rest.find(|&inst| inst == start || inst == end || may_touch(inst)) {
            Some(inst) if inst == start || inst == end => continue,
            Some(_) => return Some(Departure::Dangling(alloca)),
            None => {}
        }
        for next in function.successors(block) {
            if was_inside && !is_inside && region.contains(next) {
                return Some(Departure::CarriedOver(alloca));
            }
            if seen.insert((next, was_inside)) {
                open.push((function.insts(next).next(), was_inside));
            }
        }
    }
    None
}

/// Whether anything but the region's own loads and stores can get at the object.
fn escapes(function: &Function, region: &Region, alloca: Inst) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![alloca]);
    while let Some(pointer) = open.pop() {
        for user in function.users(pointer).filter(|&user| marker(function.pool(), &function[user]).is_none()) {
            match function[user].op {
                Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast) => open.extend(seen.insert(user).then_some(user)),
                Op::Load(_) if region.holds(function, user) => {}
                Op::Store(_) if region.holds(function, user) && function[user].operands[0] != pointer.into() => {}
                _ => return true,
            }
        }
    }
    false
}

/// Whether `inst` may reach an `alloca` that has escaped, or let another thread do so.
fn may_reach(function: &Function, inst: Inst, alloca: Inst) -> bool {
    let data = &function[inst];
    match (data.op, data.operands.last()) {
        (Op::Load(access) | Op::Store(access), Some(&address)) => {
            access.ordering.is_some_and(|ordering| ordering != Ordering::Unordered)
                || address.is_register() && base_alloca(function, address).is_none_or(|base| base == alloca)
        }
        (Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg, _) => true,
        (op, _) => op.call().is_some() && marker(function.pool(), data).is_none(),
    }
}
