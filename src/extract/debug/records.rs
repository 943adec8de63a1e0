//! Debug records. A variable shows its true value or none, but never a stale one.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Dominators};
use crate::extract::cold::LastingRecords;
use crate::extract::extraction::Extraction;
use crate::ir::{Block, DebugKind, Function, Inst, InstData, Md, Op, Position, Value};
use crate::syntax::Document;

/// How many blocks above the call are searched for the records that are current there.
const FARTHEST: usize = 64;

/// What a record describes.
#[derive(PartialEq, Eq, Hash)]
struct Subject<'a> {
    variable: Value,
    inlined_at: Option<Md>,
    fragment: &'a str,
}

fn kind(data: &InstData) -> Option<DebugKind> {
    if let Op::Debug(record) = data.op { Some(record.kind).filter(|&kind| kind != DebugKind::Label) } else { None }
}

fn subject<'a>(document: &'a Document, record: &InstData) -> Subject<'a> {
    let [variable, expression] = [0, 1].map(|index| record.operands[record.debug_locations().len() + index]);
    let expression = if let Value::Md(Md::Inline(text)) = expression { &document.pool[text] } else { "" };
    let fragment = expression.split_once("DW_OP_LLVM_fragment").map_or("", |(_, fragment)| fragment);
    let inlined_at = record.location.and_then(|location| document.node(location)?.md("inlinedAt"));
    Subject { variable, inlined_at, fragment }
}

fn records(function: &Function, block: Block) -> impl Iterator<Item = Inst> + '_ {
    function.insts_and_records(block).filter(|&inst| kind(&function[inst]).is_some())
}

fn poison(function: &Function, value: Value) -> Value {
    function.poison(function.type_of(value))
}

/// Repeats at the child's start the parent's records that are current at the call, where the child has their values.
pub(super) fn copy_into_child(extraction: &mut Extraction, document: &Document) -> usize {
    let parent = &extraction.parent;
    let only_predecessor = |&block: &Block| {
        let mut predecessors = parent.predecessors(block);
        predecessors.next().filter(|_| predecessors.next().is_none())
    };
    let (mut described, mut latest) = (FxHashSet::default(), FxHashSet::default());
    for block in std::iter::successors(Some(extraction.site().block), only_predecessor).take(FARTHEST) {
        let upwards = records(parent, block).collect::<Vec<_>>().into_iter().rev();
        latest.extend(upwards.filter(|&record| described.insert(subject(document, &parent[record]))));
    }
    let current = OnceLock::new();
    let lasting = match (&extraction.settings.cold, document.original(extraction.global)) {
        (Some(cold), Ok(original)) => cold.siblings.lasting_records.get_or_init(|| lasting_records(original, None)),
        _ => current.get_or_init(|| lasting_records(parent, Some(&extraction.child))),
    };
    latest.extend(extraction.moved.keys().filter_map(|value| lasting.get(value)).flatten());
    let is_passed = |record: Inst| {
        let mut registers = parent[record].debug_locations().iter().filter(|value| value.is_register()).peekable();
        registers.peek().is_some() && registers.all(|value| extraction.moved.contains_key(value))
    };
    let is_from_outside = |record: Inst| {
        let is_alloca = |inst: Inst| matches!(parent[inst].op, Op::Alloca { .. });
        parent[record]
            .debug_locations()
            .iter()
            .filter_map(|value| value.inst())
            .all(|inst| parent.contains(inst) || is_alloca(inst))
    };
    let copy = |record: Inst| {
        let data = &parent[record];
        let operands = data.operands.iter().map(|&operand| extraction.translated(operand)).collect();
        InstData { operands, origin: data.origin.derived(), ..data.clone() }
    };
    let mut chosen: Vec<_> =
        latest.into_iter().filter(|&it| parent.contains(it) && is_passed(it) && is_from_outside(it)).collect();
    chosen.sort_unstable();
    let copies: Vec<_> = chosen.into_iter().map(copy).collect();
    let child = &mut extraction.child;
    let branch = child.entry().and_then(|root| child.terminator(root)).expect("the child has its root");
    copies.into_iter().map(|copy| child.insert(Position::Before(branch), copy)).count()
}

/// The parent's declarations, and its records of variables that have no other, in it or in its `child`.
fn lasting_records(parent: &Function, child: Option<&Function>) -> LastingRecords {
    let all = |function| Function::blocks(function).flat_map(move |block| records(function, block));
    let variable = |record: &InstData| record.operands[record.debug_locations().len()];
    let mut counts = FxHashMap::<Value, usize>::default();
    for function in [parent].into_iter().chain(child) {
        all(function).for_each(|record| *counts.entry(variable(&function[record])).or_default() += 1);
    }
    let mut lasting = LastingRecords::default();
    for (record, data) in all(parent).map(|record| (record, &parent[record])) {
        if (kind(data) == Some(DebugKind::Declare) || counts[&variable(data)] == 1)
            && let Some(&first) = data.debug_locations().iter().find(|value| value.is_register())
        {
            lasting.entry(first).or_default().push(record);
        }
    }
    lasting
}

/// Makes the parent's records forget the values that left, and tells them what the region did to the variables.
pub(super) fn mend_parent(extraction: &mut Extraction, document: &Document) -> usize {
    let mut mended = 0;
    let gone = extraction.moved.iter().filter(|(_, new)| new.inst().is_some()).filter_map(|(old, _)| old.inst());
    for inst in gone.filter(|&inst| !extraction.parent.contains(inst)).collect::<Vec<_>>() {
        for place in extraction.parent.uses(inst) {
            extraction.parent.set_operand(place, poison(&extraction.parent, inst.into()));
            mended += 1;
        }
    }
    let after_call = outcomes(extraction, document);
    let branch = extraction.parent.terminator(extraction.site().block).expect("the call's block is whole");
    mended + after_call.into_iter().map(|record| extraction.parent.insert(Position::Before(branch), record)).count()
}

/// For each variable that the region describes, a record of what holds after it.
fn outcomes(extraction: &Extraction, document: &Document) -> Vec<InstData> {
    let Extraction { parent, child, stubs, outputs, .. } = extraction;
    let moved = extraction.moved.iter().filter_map(|(old, new)| Some((new.inst()?, old.inst()?)));
    let mut inner: Vec<_> = moved.filter(|&(new, _)| kind(&child[new]).is_some()).collect();
    if inner.is_empty() {
        return Vec::new();
    }
    inner.sort_unstable();
    // Where all of a variable's records are in one block that runs before every exit, its last one holds.
    let mut homes = FxHashMap::<Subject, (Option<Block>, Inst)>::default();
    for &(new, old) in &inner {
        let block = Some(child.block_of(new));
        let home = homes.entry(subject(document, &parent[old])).or_insert((block, old));
        *home = (home.0.filter(|_| home.0 == block), old);
    }
    let dominators = Dominators::of(&Cfg::of(child));
    let reloads: FxHashMap<_, _> = outputs.iter().zip(&extraction.site().reloads).collect();
    let after = |value: Value| match value.inst().filter(|&inst| !parent.contains(inst)) {
        Some(gone) => reloads.get(&gone).map(|&&reload| reload.into()),
        None => Some(value),
    };
    let mut lasts: Vec<_> = homes.into_values().collect();
    lasts.sort_unstable_by_key(|&(_, old)| extraction.moved_inst(old));
    let outcome = |(home, old): (Option<Block>, Inst)| {
        let mut record = InstData { origin: parent[old].origin.derived(), ..parent[old].clone() };
        let is_address = kind(&record) == Some(DebugKind::Declare);
        let always_runs = home.is_some_and(|home| stubs.iter().all(|&stub| dominators.dominates(home, stub)));
        let is_known = (is_address || always_runs) && record.debug_locations().iter().all(|&it| after(it).is_some());
        let described = record.debug_locations().len();
        for (index, operand) in record.operands.iter_mut().enumerate() {
            let known = after(*operand).filter(|_| is_known || index >= described || operand.md().is_some());
            *operand = known.unwrap_or_else(|| poison(parent, *operand));
        }
        (is_known || !is_address).then_some(record)
    };
    lasts.into_iter().filter_map(outcome).collect()
}
