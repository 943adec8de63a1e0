//! Drops the regions that LLVM would outline and no sound form exists for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::planner::Planner;
use crate::analysis::{Dominators, Funclet, Funclets, callee_header};
use crate::facts::signatures::Signatures;
use crate::ir::{Block, Inst, InstData, Value};
use crate::legality::{HostClass, Transfer};
use crate::outline::essentials::essentials;
use crate::outline::findings::{Fate, Member};
use crate::outline::hazard::Hazard;
use crate::similar::{Candidate, Feature, Key, Matcher, Window};
use crate::syntax::Document;
use crate::targets::Registers;

impl Planner<'_> {
    /// Of regions that must not share code, the largest set stays, and among equals the first.
    pub(super) fn drop_unsound(&self, matcher: &mut Matcher, draft: &mut Draft, members: &mut [Member]) {
        draft.drop_where(members, |candidate| self.unsound_alone(candidate));
        let mut classes = FxHashMap::<_, (usize, Candidate)>::default();
        for drafted in &draft.regions {
            classes.entry(self.class(drafted.candidate)).or_insert((0, drafted.candidate)).0 += 1;
        }
        let largest = classes.values().max_by_key(|&&(count, first)| (count, std::cmp::Reverse(first)));
        if let Some(&(_, model)) = largest.filter(|_| classes.len() > 1) {
            draft.drop_where(members, |candidate| self.unsound_beside(candidate, model));
        }
        let tail_call = |candidate| {
            let window = self.window(candidate);
            self.context.rules.host(window.function()).first_tail_call(&window)
        };
        if draft.regions.iter().any(|drafted| tail_call(drafted.candidate).is_some())
            && !self.may_tail_call(matcher, draft)
        {
            let unsound = |call| Fate::Unsound { hazard: Hazard::TailCall, at: Some(call), unlike: None };
            draft.drop_where(members, |candidate| tail_call(candidate).map(unsound));
        }
    }

    /// Whether the calls of the group's function can be tail calls, and that function has nothing to store at its end.
    fn may_tail_call(&self, matcher: &mut Matcher, draft: &Draft) -> bool {
        let (merge, function) = (self.merge(matcher, draft), self.window(draft.regions[0].candidate).function());
        let types = merge.parameters.iter().map(|slots| function.type_of(merge.members[0].value(function, slots[0])));
        let host = self.context.rules.host(function);
        draft.pointers == 0
            && self.context.rules.fit_tail_call(types.map(|ty| host.registers(ty) == Some(Registers::ONE)))
    }

    fn unsound_alone(&self, candidate: Candidate) -> Option<Fate> {
        let (window, tables) = (self.window(candidate), self.tables(candidate));
        let function = window.function();
        let violation = self.context.rules.host(function).judge(&window, Transfer::Pointers).err();
        let illegal = violation.map(|violation| match Hazard::of(violation.reason) {
            Some(hazard) => Fate::Unsound { hazard, at: violation.site.inst(function), unlike: None },
            None => Fate::of_violation(violation, window.first()),
        });
        let in_several_funclets = || {
            let is_shared = Funclets::of(function).at(function.block_of(window.first())) == Funclet::Several;
            is_shared
                .then_some(Fate::Instruction(window.first(), "which runs in several funclets, where no call can stand"))
        };
        let used_too_soon = || {
            let (dominators, header) = (tables.dominators(function), function.block_of(window.first()));
            let is_late = |operand: &Value| {
                let input = operand.inst().filter(|&input| window.offset_of(input).is_none());
                input.is_some_and(|input| {
                    !dominators.dominates(function.block_of(input), header) || function[input].op.is_terminator()
                })
            };
            // The region's first block will be reached in the shared function, and its inputs used at the call.
            let breaks = |&&inst: &&Inst| match dominators.is_reachable(header) {
                true => {
                    !dominators.is_reachable(function.block_of(inst)) && function[inst].operands.iter().any(is_late)
                }
                false => !is_plainly_defined(window, inst),
            };
            let revives = || revived_too_soon(window, dominators).filter(|_| dominators.is_reachable(header));
            let inst = window.insts().iter().find(breaks).copied().or_else(revives)?;
            Some(Fate::Instruction(inst, "which is unreachable, where a value may be used before it is defined"))
        };
        illegal.or_else(in_several_funclets).or_else(used_too_soon)
    }

    fn unsound_beside(&self, candidate: Candidate, model: Candidate) -> Option<Fate> {
        let (ours, theirs) = (self.class(candidate), self.class(model));
        let unsound = |hazard, at| Fate::Unsound { hazard, at, unlike: Some(model) };
        if ours.0 != theirs.0 {
            return Some(unsound(Hazard::HostClass, None));
        }
        let (offset, keys) = ours.1.iter().zip(&theirs.1).enumerate().find(|(_, (ours, theirs))| ours != theirs)?;
        let (window, position) =
            (self.window(candidate), keys.0.iter().zip(keys.1).position(|(ours, theirs)| ours != theirs));
        let hazard = match position.map(|position| &keys.0[..=position]) {
            Some([.., Feature::Signature(_) | Feature::Tail(_)]) => Hazard::CallShape,
            Some([.., Feature::Metadata(_)]) => Hazard::MetadataOperand,
            Some(&[.., Feature::Fixed(index), _])
                if is_immediate(self.context.document, window.data(offset), index) =>
            {
                Hazard::ImmediateOperand
            }
            _ => Hazard::FixedOperand,
        };
        Some(unsound(hazard, Some(window.insts()[offset])))
    }

    fn class(&self, candidate: Candidate) -> (HostClass, Vec<Key>) {
        let (document, window) = (self.context.document, self.window(candidate));
        let key = |offset| {
            let mut key = Key::new();
            essentials(self.context.rules.host(window.function()), window.data(offset), &mut key);
            key
        };
        (HostClass::of(&document.pool, &window.function().header), (0..window.insts().len()).map(key).collect())
    }
}

/// Whether LLVM's verifier demands a constant for the operand with this index.
fn is_immediate(document: &Document, data: &InstData, index: usize) -> bool {
    let (Some(call), Some(name)) = (data.op.call(), data.intrinsic(&document.pool)) else { return false };
    let declared = callee_header(document, data).and_then(|callee| callee.params.get(index));
    let known = Signatures::named(name).and_then(|it| it.form(document, document.pool[call].function_type));
    declared.is_some_and(|param| document.pool.has_attr(param.attrs, "immarg"))
        || known.is_some_and(|form| form.immediates().any(|immediate| immediate == index))
        || name.starts_with("threadlocal.address")
}

/// The call branches to every exit, also to those of the region's unreachable code. This gives an instruction of that
/// code if some value after it might then be undefined.
fn revived_too_soon(window: Window, dominators: &Dominators) -> Option<Inst> {
    let (function, header) = (window.function(), window.function().block_of(window.first()));
    let dead = window.insts().iter().copied().filter(|&inst| !dominators.is_reachable(function.block_of(inst)));
    let culprit = dead.clone().next()?;
    let mut revived: FxHashSet<_> = dead.map(|inst| function.block_of(inst)).collect();
    let mut open = Vec::from_iter(revived.iter().copied());
    while let Some(block) = open.pop() {
        open.extend(function.successors(block).filter(|&next| revived.insert(next)));
    }
    let is_unsure = |block: Block| {
        let mut above = FxHashSet::default();
        function.insts(block).any(|user| {
            let is_sure = |input: Inst| {
                let precedes_call =
                    dominators.dominates(function.block_of(input), header) && !function[input].op.is_terminator();
                window.offset_of(input).is_some() || above.contains(&input) || precedes_call
            };
            let is_unsure = !function[user].operands.iter().filter_map(|it| it.inst()).all(is_sure);
            above.insert(user);
            is_unsure
        })
    };
    revived.into_iter().any(is_unsure).then_some(culprit)
}

/// Whether `inst` comes before its uses in `window` even once that can be reached, as the shared function can.
fn is_plainly_defined(window: Window, inst: Inst) -> bool {
    let function = window.function();
    function.uses(inst).into_iter().filter(|place| !function[place.inst].op.is_debug()).all(|place| {
        let data = &function[place.inst];
        let from =
            data.operands.get(place.index as usize + 1).and_then(|from| from.block()).filter(|_| data.op.is_phi());
        let user = from.and_then(|from| function.terminator(from)).unwrap_or(place.inst);
        let is_above = [user, window.first()].map(|it| function.block_of(it)).contains(&function.block_of(inst));
        window.offset_of(user).is_none_or(|offset| is_above && window.offset_of(inst) < Some(offset))
    })
}

impl Draft {
    /// Drops each region that `fate_of` has a fate for.
    pub fn drop_where(&mut self, members: &mut [Member], mut fate_of: impl FnMut(Candidate) -> Option<Fate>) {
        self.regions
            .retain(|drafted| fate_of(drafted.candidate).map(|fate| members[drafted.member].fate = fate).is_none());
    }
}
