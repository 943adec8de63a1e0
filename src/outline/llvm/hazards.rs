//! What LLVM would get wrong in a group that has a sound form.

use rustc_hash::FxHashSet;

use super::draft::{Draft, Drafted};
use super::planner::Planner;
use super::region::{Output, inner_edges};
use super::signature::written_inputs;
use crate::ir::{Attr, Block, Const, ConstKind, Constant, Op, Pool, Type, TypeKind, Value};
use crate::outline::hazard::Hazard;
use crate::outline::plan::{Merge, Occurrence};
use crate::similar::{Numbers, Window};

/// What LLVM copies from the first region's function although the others need not have it.
const HOST_ATTRIBUTES: [&str; 4] = ["nounwind", "nofree", "norecurse", "nocallback"];

/// Attachments that say nothing about the values.
const HINTS: [&str; 6] = ["prof", "llvm.loop", "DIAssignID", "annotation", "srcloc", "unpredictable"];

/// One region's arguments, as LLVM sees them.
struct Call {
    arguments: Vec<Value>,
    /// Their local numbers.
    numbers: Vec<usize>,
    /// The arguments that it takes for others, since it numbers them in one order and extracts them in another.
    displaced: Vec<[Option<usize>; 2]>,
}

impl Call {
    fn new(window: Window, arguments: Vec<Value>) -> Self {
        let local = Numbers::local(window);
        let numbers: Vec<_> = arguments.iter().filter_map(|&value| local.of(value)).collect();
        let written = written_inputs(window, &local);
        let mut sorted = written.clone();
        sorted.sort_unstable();
        let pairs = written.into_iter().zip(sorted).filter(|(written, sorted)| written != sorted);
        let position = |number| numbers.iter().position(|&other| other == number);
        let mut displaced: Vec<_> = pairs.map(|pair| [pair.0, pair.1].map(position)).collect();
        displaced.sort_unstable();
        Self { arguments, numbers, displaced }
    }
}

impl Planner<'_> {
    pub(super) fn hazards(&self, draft: &Draft, merge: &Merge) -> Vec<Hazard> {
        let windows: Vec<_> = draft.regions.iter().map(|drafted| self.window(drafted.candidate)).collect();
        let call = |(&window, member): (&Window, &Occurrence)| {
            let arguments = merge.parameters.iter().map(|slots| member.value(window.function(), slots[0]));
            Call::new(window, arguments.collect())
        };
        let calls: Vec<_> = windows.iter().zip(&merge.members).map(call).collect();
        let swaps = calls.iter().any(|call| call.displaced != calls[0].displaced);
        let is_unlifted = |call: &Call| call.numbers.iter().any(|&number| !draft.varies[number]);
        let exits = draft.regions[0].region.exit_count(windows[0]);
        let is_exit_code = |value| match (windows[0].function().int_of(value), exits) {
            (Some(_), 2) => windows[0].function().type_of(value) == Type::I1,
            (Some(code), 3..) => {
                windows[0].function().type_of(value) == Type::I16 && (0..exits as i128).contains(&code)
            }
            _ => false,
        };
        let copies_constant = |(drafted, call): (&Drafted, &Call)| {
            let differs = |(&ours, &first): (&Value, &Value)| {
                (!ours.is_register() && !first.is_register() && ours != first).then_some(ours)
            };
            let mut lifted = call.arguments.iter().zip(&calls[0].arguments).filter_map(differs);
            let takes = |constant, output: &Output| matches!(*output, Output::Merged(phi) if inner_edges(self.window(drafted.candidate), phi).any(|edge| edge.0 == constant));
            drafted.scheme != draft.regions[0].scheme
                && lifted.any(|constant| drafted.region.outputs.iter().any(|it| takes(constant, it)))
        };
        let [misnumbered, merged] = self.scheme_faults(draft);
        let (rules, host) = (self.context.rules, windows[0].function());
        let has = |window: &Window, keyword| host.pool().has_attr(window.function().header.attrs, keyword);
        let is_lifted = |(&value, &number): (&Value, &usize)| value.constant().filter(|_| draft.varies[number]);
        let lifted: Vec<_> = calls[0].arguments.iter().zip(&calls[0].numbers).filter_map(is_lifted).collect();
        let found = [
            (nests_any(windows[0], &lifted), Hazard::NestedConstant),
            (swaps, Hazard::SwappedArguments),
            (calls.iter().any(is_unlifted), Hazard::UnliftedConstant),
            (calls.iter().flat_map(|call| &call.arguments).copied().any(is_exit_code), Hazard::LiftedExitCode),
            (draft.regions.iter().zip(&calls).any(copies_constant), Hazard::PhiConstant),
            (misnumbered, Hazard::SelectorNumbers),
            (merged, Hazard::MergedSchemes),
            (windows[1..].iter().any(|&other| has_more_flags(windows[0], other)), Hazard::PoisonFlags),
            (windows[1..].iter().any(|&other| has_more_attributes(windows[0], other)), Hazard::HostAttributes),
            (windows.iter().any(|it| rules.host(it.function()).first_tail_call(it).is_some()), Hazard::TailCall),
            (
                !windows.iter().all(|it| has(it, "minsize")) && !rules.may_shrink(host, windows[0].insts()),
                Hazard::Helper,
            ),
            (
                windows.iter().any(|it| has(it, "norecurse")) && rules.may_be_reentered(host, windows[0].insts()),
                Hazard::Recursion,
            ),
        ];
        let mut hazards: Vec<_> = found.into_iter().filter_map(|(applies, hazard)| applies.then_some(hazard)).collect();
        hazards.sort_unstable();
        hazards
    }

    /// Whether some exit lacks a set of stores that comes before one that it has; and whether a set looks like an
    /// earlier one at all the exits where that stores anything.
    fn scheme_faults(&self, draft: &Draft) -> [bool; 2] {
        let first = &draft.regions[0];
        if first.region.exit_count(self.window(first.candidate)) < 2 {
            return [false; 2];
        }
        let mut seen = FxHashSet::default();
        let distinct = draft.regions.iter().filter(|it| !it.region.outputs.is_empty() && seen.insert(it.scheme));
        let stores: Vec<_> = distinct.map(|drafted| self.stores_by_exit(drafted)).collect();
        let mut pairs = (0..stores.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let exits = |(earlier, later): (usize, usize)| stores[earlier].iter().zip(&stores[later]);
        let is_merged = |pair| {
            exits(pair).all(|(earlier, later)| earlier.is_empty() || earlier == later)
                && stores[pair.0] != stores[pair.1]
        };
        [
            pairs.clone().any(|pair| exits(pair).any(|(earlier, later)| earlier.is_empty() && !later.is_empty())),
            pairs.any(is_merged),
        ]
    }

    /// For each exit: the pointers that are stored to there, with the offsets of their values.
    fn stores_by_exit(&self, drafted: &Drafted) -> Vec<Vec<(usize, Option<usize>)>> {
        let window = self.window(drafted.candidate);
        let (function, dominators) = (window.function(), self.tables(drafted.candidate).dominators(window.function()));
        let leaving = |exit: Option<Block>| {
            let leads_there = move |&from: &Block| match function.terminator(from).and_then(|it| window.offset_of(it)) {
                Some(offset) => window.data(offset).targets().any(|target| Some(target) == exit),
                None => exit.is_none(),
            };
            window.blocks().filter(leads_there)
        };
        let stored = |exit, (pointer, &output): (usize, &Output)| match output {
            Output::Merged(phi) => (Some(function.block_of(phi)) == exit).then_some((pointer, None)),
            Output::Result(offset) => {
                let home = function.block_of(window.insts()[offset]);
                leaving(exit).all(|from| dominators.dominates(home, from)).then_some((pointer, Some(offset)))
            }
        };
        let end = (function[window.last()].op != Op::Br).then_some(None);
        let exits = drafted.region.exits.iter().map(|exit| Some(exit.target)).chain(end);
        exits
            .map(|exit| drafted.region.outputs.iter().enumerate().filter_map(|it| stored(exit, it)).collect())
            .collect()
    }
}

/// Whether a constant that stays in the body is made from one of the `lifted`. LLVM remaps the whole function, and so
/// turns `getelementptr (i8, ptr @table, i64 8)` into `getelementptr (i8, ptr @table, i64 %1)` if an 8 is lifted.
fn nests_any(window: Window, lifted: &[Const]) -> bool {
    let pool = window.function().pool();
    let operands = (0..window.insts().len()).flat_map(|offset| &window.data(offset).operands);
    let mut open: Vec<_> = operands.filter_map(|it| it.constant()).filter(|it| !lifted.contains(it)).collect();
    let mut seen = FxHashSet::default();
    while let Some(constant) = open.pop() {
        if lifted.contains(&constant) {
            return true;
        }
        let parts = pool[constant].kind.parts();
        if !parts.is_empty() && !is_kept_as_bytes(pool, constant) && seen.insert(constant) {
            open.extend(parts);
        }
    }
    false
}

/// Whether LLVM holds this aggregate as plain data, with no constants inside: it is all zero, or an array or a vector
/// of numbers of a usual size.
fn is_kept_as_bytes(pool: &Pool, aggregate: Const) -> bool {
    let Constant { ty, kind } = &pool[aggregate];
    let is_zero = |&part: &Const| matches!(pool[part].kind, ConstKind::Int(0) | ConstKind::Zero);
    let is_number = |&part: &Const| {
        matches!(pool[part].kind, ConstKind::Int(_) | ConstKind::Float(_))
            && matches!(pool.scalar_bits(pool[part].ty), 8 | 16 | 32 | 64)
    };
    let is_sequence = matches!(pool[*ty], TypeKind::Array { .. } | TypeKind::Vector { .. });
    matches!(kind, ConstKind::Aggregate(_) | ConstKind::Packed(_) | ConstKind::Splat(_))
        && (kind.parts().iter().all(is_zero) || is_sequence && kind.parts().iter().all(is_number))
}

fn has_more_flags(first: Window, other: Window) -> bool {
    let pool = first.function().pool();
    (0..first.insts().len()).map(|offset| (first.data(offset), other.data(offset))).any(|(ours, theirs)| {
        let mut attachments = pool[ours.attachments].iter().filter(|it| !HINTS.contains(&&pool[it.kind]));
        !theirs.flags.contains(ours.flags) || attachments.any(|it| !pool[theirs.attachments].contains(it))
    })
}

fn has_more_attributes(first: Window, other: Window) -> bool {
    let pool = first.function().pool();
    let [ours, theirs] = [first, other].map(|window| &pool[window.function().header.attrs]);
    let is_copied = |attr: &&Attr| matches!(**attr, Attr::Keyword(key, _) if HOST_ATTRIBUTES.contains(&&pool[key]));
    ours.iter().filter(is_copied).any(|attr| !theirs.contains(attr))
}
