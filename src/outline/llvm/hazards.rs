//! What LLVM would get wrong in a group that has a sound form.

use super::draft::{Draft, Drafted};
use super::planner::Planner;
use super::region::{Output, inner_edges};
use super::signature::written_inputs;
use crate::ir::{Attr, Block, Op, Type, Value};
use crate::outline::hazard::Hazard;
use crate::outline::plan::{Merge, Occurrence};
use crate::similar::{Numbers, Window};

/// What LLVM copies from the first region's function although the others need not promise it.
const HOST_PROMISES: [&str; 4] = ["nounwind", "nofree", "norecurse", "nocallback"];

/// Attachments that promise nothing about the values.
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
        let found = [
            (swaps, Hazard::SwappedArguments),
            (calls.iter().any(is_unlifted), Hazard::UnliftedConstant),
            (calls.iter().flat_map(|call| &call.arguments).copied().any(is_exit_code), Hazard::LiftedExitCode),
            (draft.regions.iter().zip(&calls).any(copies_constant), Hazard::PhiConstant),
            (misnumbered, Hazard::SelectorNumbers),
            (merged, Hazard::MergedSchemes),
            (windows[1..].iter().any(|&other| promises_more(windows[0], other)), Hazard::Promises),
            (windows[1..].iter().any(|&other| host_promises_more(windows[0], other)), Hazard::HostPromises),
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
        found.into_iter().filter_map(|(applies, hazard)| applies.then_some(hazard)).collect()
    }

    /// Whether some exit lacks a set of stores that comes before one that it has; and whether a set looks like an
    /// earlier one at all the exits where that stores anything.
    fn scheme_faults(&self, draft: &Draft) -> [bool; 2] {
        let first = &draft.regions[0];
        if first.region.exit_count(self.window(first.candidate)) < 2 {
            return [false; 2];
        }
        let mut seen = rustc_hash::FxHashSet::default();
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
        let exits = drafted.region.exits.iter().map(|exit| Some(exit.0)).chain(end);
        exits
            .map(|exit| drafted.region.outputs.iter().enumerate().filter_map(|it| stored(exit, it)).collect())
            .collect()
    }
}

fn promises_more(first: Window, other: Window) -> bool {
    let pool = first.function().pool();
    (0..first.insts().len()).map(|offset| (first.data(offset), other.data(offset))).any(|(ours, theirs)| {
        let mut attachments = pool[ours.attachments].iter().filter(|it| !HINTS.contains(&&pool[it.kind]));
        !theirs.flags.contains(ours.flags) || attachments.any(|it| !pool[theirs.attachments].contains(it))
    })
}

fn host_promises_more(first: Window, other: Window) -> bool {
    let pool = first.function().pool();
    let [ours, theirs] = [first, other].map(|window| &pool[window.function().header.attrs]);
    let is_promise = |attr: &&Attr| matches!(**attr, Attr::Keyword(key, _) if HOST_PROMISES.contains(&&pool[key]));
    ours.iter().filter(is_promise).any(|attr| !theirs.contains(attr))
}
