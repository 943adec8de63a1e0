//! Loops that were rolled. Operations are matched one to one, so such a loop is unrolled again before the proof.
//!
//! Only this form is unrolled, on both sides alike. All other loops are followed as they are.
//!
//! ```text
//! loop:
//!   %i = phi [0, %above], [%next, %loop]      any phis, with one edge from outside
//!   ...
//!   %next = add %i, 4                         used by the phi alone
//!   %more = icmp ne %i, 12                    used by the branch alone
//!   br %more, %loop, %below
//! ```

use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Block, Function, Inst, InstData, Name, Op, Position, Predicate, Value};
use crate::legality::Legality;

/// `function` with all such loops unrolled that give at most `limit` instructions each, if it has any.
pub(super) fn unrolled(rules: &Legality, function: &Function, limit: usize) -> Option<Function> {
    let loops = Vec::from_iter(function.blocks().filter_map(|block| CountedLoop::at(function, block, limit)));
    let (mut copy, facts) = (loops.first().map(|_| function.clone())?, rules.facts_of(function));
    for counted in &loops {
        for Copy { inst, were_phis } in counted.unroll(&mut copy) {
            // What the loop has made of the code must be harmless too, which the unrolled code no longer shows.
            let (host, mut needs_constant) = (rules.host_with(&copy, &facts), false);
            host.fixed_operands(&copy[inst], |index| needs_constant |= were_phis.contains(&index));
            (!needs_constant && host.obstacle(&copy[inst]).is_none()).then_some(())?;
        }
    }
    Some(copy)
}

struct CountedLoop {
    block: Block,
    trips: usize,
    /// The compare that ends it.
    test: Inst,
}

/// An instruction of the unrolled code.
struct Copy {
    inst: Inst,
    /// The indices of the operands that were phis of the loop.
    were_phis: Vec<usize>,
}

/// The values that a phi of a loop in one block gets.
struct Edges {
    start: Value,
    next: Value,
}

fn edges(function: &Function, phi: Inst) -> Option<Edges> {
    let (block, data) = (Value::from(function.block_of(phi)), &function[phi]);
    match *data.operands {
        _ if data.op != Op::Phi || !data.flags.is_empty() => None,
        [start, from, next, back] | [next, back, start, from] if back == block && from != block => {
            Some(Edges { start, next })
        }
        _ => None,
    }
}

/// What is added to `phi` on each trip, if it starts as a number and the sum has no other use.
fn step(function: &Function, phi: Inst) -> Option<i128> {
    let Edges { start, next } = edges(function, phi)?;
    let (next, data) = next.inst().map(|next| (next, &function[next]))?;
    let is_step = data.op == Op::Binary(BinaryOp::Add) && data.flags.is_empty() && data.operands[0] == phi.into();
    (is_step && function.users(next).eq([phi])).then_some(())?;
    function.int_of(start).and(function.int_of(data.operands[1]))
}

impl CountedLoop {
    fn at(function: &Function, block: Block, limit: usize) -> Option<Self> {
        let branch = function.terminator(block).filter(|&branch| function[branch].op == Op::Br)?;
        let [Value::Inst(test), Value::Block(back), Value::Block(exit)] = *function[branch].operands else {
            return None;
        };
        let data = &function[test];
        (back == block && exit != block && data.op == Op::ICmp(Predicate::Ne) && data.flags.is_empty()).then_some(())?;
        let counter = data.operands[0].inst().filter(|&it| function.block_of(it) == block)?;
        let (start, step) = (function.int_of(edges(function, counter)?.start)?, step(function, counter)?);
        let distance = function.int_of(data.operands[1])?.checked_sub(start)?;
        let trips =
            usize::try_from(distance.checked_div(step).filter(|_| distance % step == 0)?).ok()?.checked_add(1)?;
        let fits = trips.checked_mul(function.insts(block).count())? <= limit
            && function.users(test).eq([branch])
            && function.phis(block).all(|phi| edges(function, phi).is_some());
        fits.then_some(Self { block, trips, test })
    }

    fn unroll(&self, function: &mut Function) -> Vec<Copy> {
        let (pool, branch) = (function.pool().clone(), function.terminator(self.block).expect("it was matched"));
        let insts = Vec::from_iter(function.insts(self.block).filter(|&inst| inst != branch));
        let phis = Vec::from_iter(insts.iter().filter_map(|&phi| Some((phi, edges(function, phi)?))));
        let steps: FxHashMap<Value, i128> =
            phis.iter().filter_map(|it| Some((it.1.next, step(function, it.0)?))).collect();
        let (mut values, mut copies) = (FxHashMap::<Value, Value>::default(), Vec::new());
        let current = |values: &FxHashMap<Value, Value>, value| values.get(&value).copied().unwrap_or(value);
        for trip in 0..self.trips {
            let value = |edges: &Edges| if trip == 0 { edges.start } else { current(&values, edges.next) };
            let assigned = Vec::from_iter(phis.iter().map(|(phi, edges)| (Value::from(*phi), value(edges))));
            values.extend(assigned);
            for &inst in insts[phis.len()..].iter().filter(|&&inst| inst != self.test) {
                let mut data = InstData { name: Name::None, ..function[inst].clone() };
                let is_phi = |&index: &usize| phis.iter().any(|it| data.operands[index] == it.0.into());
                let were_phis = (0..data.operands.len()).filter(is_phi).collect();
                data.operands.iter_mut().for_each(|operand| *operand = current(&values, *operand));
                let value =
                    match steps.get(&inst.into()).and_then(|&step| Some((function.int_of(data.operands[0])?, step))) {
                        Some((number, step)) => pool.int(data.ty, number.wrapping_add(step)).into(),
                        None => {
                            copies.push(Copy { inst: function.insert(Position::Before(branch), data), were_phis });
                            copies[copies.len() - 1].inst.into()
                        }
                    };
                values.insert(inst.into(), value);
            }
        }
        function.edit(branch, |data| data.operands = [data.operands[2]][..].into());
        for inst in insts {
            function.replace_uses(inst, current(&values, inst.into()), |_, _| true);
            function.remove(inst);
        }
        copies
    }
}
