//! Which calls are followed, in search of code that has changed its function.
//!
//! Code may have moved into a function that is new, or been inlined from one that is no longer called. So at first all
//! such calls are followed. Those whose callees turn out to hold other code are then dropped, and the lines are matched
//! again.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::body::{Body, Callee, Contents, Item, LineId, Part, PartId};
use crate::ir::{Inst, Name, Op};
use crate::pair::modules::Pair;
use crate::pair::sides::{Side, Sides};
use crate::syntax::{Global, GlobalKind};

/// A callee holds the missing code only if one in this many of its instructions is found on the other side.
const FOUND_SHARE: usize = 3;

/// With its callees, a side has at most this many times the lines of the two functions, and a few more.
const MOST_GROWTH: usize = 4;
const SPARE_LINES: usize = 1000;

/// The two versions of a function, and the calls to follow in them.
pub struct Following<'a> {
    pair: &'a Pair,
    functions: Sides<Option<Callee>>,
    /// What the function after calls.
    still_called: FxHashSet<Name>,
    /// The calls that are left, each with its caller. At first there is no such limit.
    kept: Option<Sides<FxHashSet<(Global, Inst)>>>,
}

impl<'a> Following<'a> {
    /// Follows each call that code may have moved through.
    pub fn all(pair: &'a Pair, functions: Sides<Option<Callee>>) -> Self {
        let (Some(_), Some((_, after))) = (&functions.before, &functions.after) else {
            return Self::none(pair, functions);
        };
        let still_called = after.all_insts().filter_map(|inst| after[inst].callee_name(after.pool())).collect();
        Self { pair, functions, still_called, kept: None }
    }

    /// Follows no call.
    pub fn none(pair: &'a Pair, functions: Sides<Option<Callee>>) -> Self {
        Self { pair, functions, still_called: FxHashSet::default(), kept: Some(Sides::default()) }
    }

    /// The lines of one side.
    pub fn body(&self, side: Side) -> Body {
        let length = |side| self.functions[side].as_ref().map_or(0, |(_, function)| function.inst_capacity());
        let contents = Contents {
            debug_records: self.pair.shares_ids(),
            most_lines: MOST_GROWTH * (length(Side::Before) + length(Side::After)) + SPARE_LINES,
            follow: &|caller, call| self.callee(side, caller, call),
        };
        self.functions[side].clone().map(|function| Body::new(function, &contents)).unwrap_or_default()
    }

    fn callee(&self, side: Side, caller: &Part, call: Inst) -> Option<Callee> {
        if self.kept.as_ref().is_some_and(|kept| !kept[side].contains(&(caller.global, call))) {
            return None;
        }
        let document = self.pair.document(side);
        let name = caller.function[call].callee_name(&document.pool)?;
        let callee = document.lookup(name).filter(|&callee| document.kind(callee) == GlobalKind::Definition)?;
        let may_be_inlined = side == Side::Before && caller.depth == 0 && !self.still_called.contains(&name);
        let is_wanted = may_be_inlined || self.pair.counterpart(side, callee).is_none();
        Some((callee, is_wanted.then(|| document.function(callee).ok())??.clone()))
    }

    /// Keeps the calls whose callees have enough in common with the other side, and says whether any others were
    /// followed.
    pub fn narrow(&mut self, bodies: &Sides<Body>, found: impl Fn(Side, LineId) -> Found) -> bool {
        let related = Sides::new(|side| self.related(side, &bodies[side], |line| found(side, line)));
        let drops_any = Side::BOTH.iter().any(|&side| related[side].len() + 1 < bodies[side].parts.len());
        self.kept = Some(Sides::new(|side| related[side].iter().copied().collect()));
        drops_any
    }

    fn related(&self, side: Side, body: &Body, found: impl Fn(LineId) -> Found) -> Vec<(Global, Inst)> {
        #[derive(Clone, Default)]
        struct Tally {
            instructions: usize,
            found: usize,
        }
        let mut tallies = SecondaryMap::<PartId, Tally>::new();
        for (line, data) in body.lines.iter().filter(|(_, data)| data.part != PartId::ROOT) {
            let Some(op) = body.inst(line).map(|data| data.op).filter(|op| !op.is_terminator()) else { continue };
            let is_found = match found(line) {
                // A call that merely has another callee now would resemble any call in the old one.
                Found::Edited => self.pair.counterpart(side, body.part_of(line).global).is_none(),
                found => found == Found::Same,
            };
            if is_found {
                for part in std::iter::successors(Some(data.part), |&it| Some(body.lines[body.parts[it].call?].part)) {
                    tallies[part].instructions += 1;
                    tallies[part].found += 1;
                }
            } else if !matches!(op, Op::Store(_) | Op::InsertValue(_) | Op::Phi) {
                // Rewriters add those three to hand back results, so they say nothing against a callee.
                tallies[data.part].instructions += 1;
            }
        }
        let is_related = |tally: &Tally| tally.found > 0 && tally.found * FOUND_SHARE >= tally.instructions;
        let calls = body.parts.iter().filter(|&(id, _)| is_related(&tallies[id])).filter_map(|(_, part)| part.call);
        let named = |call| match body.lines[call].item {
            Item::Inst(inst) => Some((body.part_of(call).global, inst)),
            Item::Header | Item::Label(_) => None,
        };
        calls.filter_map(named).collect()
    }
}

/// How a line of a callee is found on the other side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Same,
    Edited,
    Nowhere,
}
