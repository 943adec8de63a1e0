//! Carrying a plan out. Nothing here validates its result: the driver in `transform` does.

use super::explain::Stage;
use super::plan::Rolling;
use super::runs::{Induction, Run, Variable};
use crate::ir::{BinaryOp, Block, Function, Inst, InstData, Md, Name, Op, Position, Predicate, Type, Use, Value};
use crate::outline::rewrite::weaken_to_all;
use crate::syntax::Document;
use crate::trace::Trace;

impl Rolling {
    /// The module with the runs at these indices rolled. A trace tells of the first.
    pub(crate) fn rewrite(&self, loops: &[usize], trace: &mut Trace) -> Document {
        let mut document = self.document().clone();
        // Splitting a block takes as long as what lies below, so the others go from the last to the first.
        let in_order = loops.iter().take(1).chain(loops.iter().skip(1).rev());
        for (nth, planned) in in_order.map(|&index| &self.loops()[index]).enumerate() {
            let mut tell = |document: &Document, stage| {
                (nth == 0).then(|| trace.record(|| self.step(planned, document, stage)));
            };
            tell(&document, Stage::Before);
            tell(&document, Stage::Find);
            let mut function = document.take_function(planned.function);
            let body = isolate(&mut function, &planned.run);
            document.set_function(planned.function, function);
            tell(&document, Stage::Split);
            let mut function = document.take_function(planned.function);
            let no_line = function.header.subprogram.map(|subprogram| document.add_location(0, subprogram));
            keep_last_iteration(&document, &mut function, &planned.run, no_line);
            close_loop(&mut function, &planned.run, body, no_line);
            document.set_function(planned.function, function);
            tell(&document, Stage::Loop);
        }
        document
    }
}

/// Gives the run a block of its own. Its debug records go below it, since they tell of single iterations.
fn isolate(function: &mut Function, run: &Run) -> Block {
    let (pool, last) = (function.pool().clone(), run.insts[run.insts.len() - 1]);
    let below = function.next(last).expect("a block ends in a terminator");
    function.split_block(below, pool.name("loop.end"));
    let body = function.split_block(run.insts[0], pool.name("loop"));
    for record in Vec::from_iter(function.insts_and_records(body).filter(|&it| function[it].op.is_debug())) {
        function.move_to(record, Position::Before(below));
    }
    body
}

/// Makes the last iteration right for all, and removes the others.
fn keep_last_iteration(document: &Document, function: &mut Function, run: &Run, no_line: Option<Md>) {
    for (offset, &inst) in run.last_iteration().iter().enumerate() {
        let twins = || run.insts[offset..].iter().step_by(run.period).map(|&twin| &function[twin]);
        let mut data = function[inst].clone();
        weaken_to_all(document, &mut data, twins());
        data.location = if twins().all(|twin| twin.location == data.location) { data.location } else { no_line };
        function.edit(inst, |old| *old = data);
    }
    for &inst in run.insts[..run.insts.len() - run.period].iter().rev() {
        if function[inst].ty != Type::VOID {
            function.replace_uses(inst, function.poison(function[inst].ty), |_, _| true);
        }
        function.remove(inst);
    }
}

/// Adds the phis, and the branch back.
fn close_loop(function: &mut Function, run: &Run, body: Block, location: Option<Md>) {
    let (pool, insts) = (function.pool().clone(), run.last_iteration());
    let branch = function.terminator(body).expect("the block was split");
    let (above, exit) =
        (function.predecessors(body).next().expect("the block was split"), function[branch].operands[0]);
    let add = |function: &mut Function, before: Inst, name: Name, data: InstData| {
        function.insert(Position::Before(before), InstData { name, ..data }.located(location))
    };
    let mut phis = Vec::new();
    for variable in run.variables() {
        let (name, ty) = match variable {
            Variable::Induction(Induction { ty, .. }) => ("i", ty),
            Variable::Carried { offset, .. } => ("carried", function[insts[offset]].ty),
        };
        let phi = add(function, insts[0], pool.name(name), InstData::phi(ty, []));
        let [start, next]: [Value; 2] = match variable {
            Variable::Induction(Induction { ty, start, step }) => {
                let next = InstData::new(Op::Binary(BinaryOp::Add), ty, [phi.into(), Value::from(pool.int(ty, step))]);
                [pool.int(ty, start).into(), add(function, branch, function.derived_name(phi, ".next"), next).into()]
            }
            Variable::Carried { start, offset } => [start, insts[offset].into()],
        };
        function.edit(phi, |data| data.operands.extend([start, above.into(), next, body.into()]));
        for changing in run.changing.iter().filter(|it| it.variable == variable) {
            function.set_operand(Use { inst: insts[changing.offset], index: changing.operand as u32 }, phi);
        }
        phis.push(phi);
    }
    let last = run.counter().at(run.iterations() - 1).expect("the last iteration has this number");
    let operands = [phis[0].into(), Value::from(pool.int(run.counter().ty, last))];
    let more = add(function, branch, pool.name("more"), InstData::new(Op::ICmp(Predicate::Ne), Type::I1, operands));
    function
        .edit(branch, |data| (data.operands, data.location) = ([more.into(), body.into(), exit][..].into(), location));
}
