//! Finds runs: the same instructions several times in a row, with operands that change by a rule.
//!
//! From each instruction, each later one with the same token gives a period to try. The first two iterations tell the
//! rule of each operand, and the run goes on for as long as the next iteration keeps to the rules.

use std::ops::Range;

use crate::ir::{Inst, Op, Type, TypeKind, Value};
use crate::outline::input::Context;
use crate::similar::Body;

/// The most instructions in an iteration. The search takes this many steps for each instruction.
const LONGEST_PERIOD: usize = 128;

/// Two iterations would fit any rule.
const FEWEST_ITERATIONS: usize = 3;

/// Iterations that follow each other in one block.
#[derive(Clone, Debug)]
pub struct Run {
    /// Those of all iterations.
    pub insts: Vec<Inst>,
    /// How many instructions an iteration has.
    pub period: usize,
    /// The operands that need a phi.
    pub changing: Vec<Changing>,
}

/// An operand that is another value in each iteration, and not one of that iteration's own.
#[derive(Clone, Copy, Debug)]
pub struct Changing {
    /// The index of its instruction in an iteration.
    pub offset: usize,
    pub operand: usize,
    pub variable: Variable,
}

/// What a phi of the loop holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Variable {
    Induction(Induction),
    /// `start`, and then what the instruction at this `offset` gave in the iteration before.
    Carried {
        start: Value,
        offset: usize,
    },
}

/// An integer that grows by the same step in each iteration.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Induction {
    pub ty: Type,
    pub start: i128,
    pub step: i128,
}

impl Induction {
    pub fn at(self, iteration: usize) -> Option<i128> {
        self.start.checked_add(self.step.checked_mul(iteration as i128)?)
    }
}

impl Run {
    pub fn iterations(&self) -> usize {
        self.insts.len() / self.period
    }

    /// The one that stays, as the loop's body: only its results are used after the run.
    pub fn last_iteration(&self) -> &[Inst] {
        &self.insts[self.insts.len() - self.period..]
    }

    /// The induction variable that ends the loop. A run that has none gets one for that.
    pub fn counter(&self) -> Induction {
        let induction = |it: &Changing| if let Variable::Induction(it) = it.variable { Some(it) } else { None };
        self.changing.iter().find_map(induction).unwrap_or(Induction { ty: Type::I32, start: 0, step: 1 })
    }

    /// One for each phi, the counter first.
    pub fn variables(&self) -> Vec<Variable> {
        let mut all = vec![Variable::Induction(self.counter())];
        for changing in &self.changing {
            all.extend((!all.contains(&changing.variable)).then_some(changing.variable));
        }
        all
    }
}

/// What an operand is in each iteration.
#[derive(Clone, Copy)]
enum Rule {
    Same(Value),
    /// The result of the iteration's own instruction at this offset.
    Own(usize),
    Changes(Variable),
}

/// The runs of a function, which do not overlap. Of those that start at one place, it is the one that `gains` most.
pub fn find(context: Context, body: &Body, gains: impl Fn(&Run) -> i64) -> Vec<Run> {
    let tokens = &context.sequence.tokens()[body.start as usize..][..body.insts().len()];
    let (search, mut runs) = (Search { body, tokens }, Vec::new());
    for Range { mut start, end } in stretches(context, body) {
        while start < end {
            let periods = 1..=LONGEST_PERIOD.min((end - start) / FEWEST_ITERATIONS);
            let periods = periods.filter(|period| tokens[start] == tokens[start + period]);
            let best = periods.rev().filter_map(|period| search.run(start..end, period)).max_by_key(&gains);
            start += best.as_ref().map_or(1, |run| run.insts.len());
            runs.extend(best);
        }
    }
    runs
}

/// The ranges of the body in which all instructions may stand in a loop. None reaches over the end of a block.
fn stretches(context: Context, body: &Body) -> Vec<Range<usize>> {
    let (function, host, insts) = (&*body.function, context.rules.host(&body.function), body.insts());
    let is_legal = |index: usize| context.sequence.is_legal(body.start + index as u32);
    // What may not leave its function, such as an `alloca`, may well have to stay in the entry block too.
    let must_stay = |&index: &usize| {
        let data = &function[insts[index]];
        !is_legal(index) && !data.op.is_terminator() && !crate::analysis::is_hint(function.pool(), function, data)
    };
    let in_entry = function.entry().map_or(0, |entry| function.insts(entry).count());
    let first = (0..in_entry).rfind(must_stay).unwrap_or(0);
    let (mut start, mut ranges) = (first, Vec::new());
    for (index, &inst) in insts.iter().enumerate().skip(first) {
        let op = function[inst].op;
        if !is_legal(index) || op == Op::Phi || op.is_pad() || op.is_terminator() || host.tail_role(inst).is_some() {
            ranges.push(std::mem::replace(&mut start, index + 1)..index);
        }
    }
    ranges
}

#[derive(Clone, Copy)]
struct Search<'a> {
    body: &'a Body,
    tokens: &'a [u32],
}

impl Search<'_> {
    /// The longest run with this period at the start of `range`.
    fn run(self, Range { start, end }: Range<usize>, period: usize) -> Option<Run> {
        let iteration = |nth: usize| start + nth * period..start + (nth + 1) * period;
        let (function, insts) = (&*self.body.function, self.body.insts());
        let places =
            (0..period).flat_map(|it| (0..function[insts[start + it]].operands.len()).map(move |nth| (it, nth)));
        let value =
            |nth, offset: usize, operand: usize| function[insts[iteration(nth).start + offset]].operands[operand];
        let keeps_rule = |nth: usize, value: Value, rule| match rule {
            Rule::Same(same) => value == same,
            Rule::Own(offset) => value == insts[iteration(nth).start + offset].into(),
            Rule::Changes(Variable::Carried { offset, .. }) => value == insts[iteration(nth - 1).start + offset].into(),
            Rule::Changes(Variable::Induction(it)) => it.at(nth).is_some_and(|it| function.int_of(value) == Some(it)),
        };
        let is_used_up = |nth, offset: usize| {
            self.is_used_only_in(iteration(nth).start + offset, iteration(nth).start..iteration(nth + 1).end)
        };
        // Most tries fail at their first instruction, so the third iteration is looked at right away.
        let rule = |(offset, operand): (usize, usize)| {
            (1..FEWEST_ITERATIONS)
                .all(|nth| self.tokens[iteration(nth).start + offset] == self.tokens[start + offset])
                .then_some(())?;
            let rule = self.rule([0, 1].map(|nth| value(nth, offset, operand)), iteration(0))?;
            (keeps_rule(2, value(2, offset, operand), rule) && is_used_up(0, offset)).then_some((offset, operand, rule))
        };
        let rules = places.map(rule).collect::<Option<Vec<_>>>()?;
        let goes_on = |&nth: &usize| {
            iteration(nth).end <= end
                && self.tokens[iteration(nth)] == self.tokens[iteration(0)]
                && rules.iter().all(|&(offset, operand, rule)| keeps_rule(nth, value(nth, offset, operand), rule))
                && (0..period).all(|offset| is_used_up(nth - 1, offset))
        };
        let count = 1 + (1..).take_while(goes_on).count();
        let changing = |&(offset, operand, rule): &_| match rule {
            Rule::Changes(variable) => Some(Changing { offset, operand, variable }),
            _ => None,
        };
        (count >= FEWEST_ITERATIONS).then(|| Run {
            insts: insts[start..start + count * period].into(),
            period,
            changing: rules.iter().filter_map(changing).collect(),
        })
    }

    /// The rule of an operand that is these values in the `first` iteration and in the second.
    fn rule(self, values: [Value; 2], first: Range<usize>) -> Option<Rule> {
        let (function, period) = (&self.body.function, first.len());
        let offset = |value: Value| {
            self.body.index_of(value.inst()?)?.checked_sub(first.start).filter(|&offset| offset < 2 * period)
        };
        Some(match values.map(offset) {
            [Some(ours), Some(theirs)] if ours + period == theirs => Rule::Own(ours),
            [None, Some(offset)] if offset < period => Rule::Changes(Variable::Carried { start: values[0], offset }),
            [None, None] if values[0] == values[1] => Rule::Same(values[0]),
            _ => {
                let (ty, start) = (function.type_of(values[0]), function.int_of(values[0])?);
                let step = function.int_of(values[1])?.checked_sub(start)?;
                matches!(function.pool()[ty], TypeKind::Int(_)).then_some(())?;
                Rule::Changes(Variable::Induction(Induction { ty, start, step }))
            }
        })
    }

    /// Whether the result of the instruction at `index` has all its uses in this `range`.
    fn is_used_only_in(self, index: usize, range: Range<usize>) -> bool {
        let is_near = |user| self.body.index_of(user).is_some_and(|index| range.contains(&index));
        self.body.function.users(self.body.insts()[index]).all(is_near)
    }
}
