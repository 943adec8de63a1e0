//! The operands of a merged function. Where the two functions differ in one, the flag chooses.

use rustc_hash::FxHashMap;

use super::listing::{Listing, SIDES, bases_of};
use super::merged::Merged;
use super::signature::Signature;
use super::ssa::{Repair, Variable};
use crate::ir::{Attachments, Block, Inst, InstData, Name, Op, Position, Use, Value};

struct Operands<'a> {
    listings: [&'a Listing<'a>; 2],
    signature: &'a Signature,
    merged: &'a mut Merged,
    repair: Repair,
    /// The selects so far, by what they choose between.
    selects: FxHashMap<[Value; 2], Vec<Inst>>,
}

pub fn fill_in(merged: &mut Merged, listings: [&Listing; 2], signature: &Signature) {
    let repair = Repair::new(merged);
    // In this order, a `select` comes before each use that it dominates.
    let blocks = repair.dominators.preorder().to_vec();
    let insts: Vec<_> = blocks.iter().flat_map(|&block| merged.function.insts(block)).collect();
    let (phis, others): (Vec<_>, Vec<_>) = insts.into_iter().partition(|&inst| merged.function[inst].op.is_phi());
    phis.iter().for_each(|&phi| merged.function.edit(phi, |data| data.operands.clear()));
    let mut this = Operands { listings, signature, merged, repair, selects: FxHashMap::default() };
    others.into_iter().for_each(|inst| this.instruction(inst));
    phis.into_iter().for_each(|phi| this.phi(phi));
    this.repair.finish(&mut this.merged.function);
    join_straight_runs(this.merged);
}

impl Operands<'_> {
    /// What an operand of one function has become.
    fn translate(&self, side: usize, value: Value) -> Value {
        match value {
            Value::Inst(inst) => self.merged.copies[side][inst].expect("what is used can be reached").into(),
            Value::Param(param) => self.signature.params[side][param.as_u32() as usize].into(),
            _ => value,
        }
    }

    /// The same for the operand of each function. An address that is computed again goes above `user`.
    fn translate_both(&mut self, values: [Option<Value>; 2], user: Inst) -> [Option<Value>; 2] {
        let addresses = SIDES.map(|side| self.listings[side].recomputed(values[side]?));
        if let [Some(first), Some(second)] = addresses
            && bases_of([first, second]).is_some_and(|it| self.translate(0, it[0]) == self.translate(1, it[1]))
        {
            return [Some(self.recompute(0, InstData { flags: first.flags & second.flags, ..first.clone() }, user)); 2];
        }
        SIDES.map(|side| match addresses[side] {
            Some(address) => Some(self.recompute(side, address.clone(), user)),
            None => Some(self.translate(side, values[side]?)),
        })
    }

    fn recompute(&mut self, side: usize, mut address: InstData, user: Inst) -> Value {
        address.operands[0] = self.translate(side, address.operands[0]);
        let address = InstData { name: Name::None, location: None, attachments: Attachments::NONE, ..address };
        self.merged.function.insert(Position::Before(user), address).into()
    }

    fn instruction(&mut self, inst: Inst) {
        let (sources, listings) = (self.merged.sources[inst], self.listings);
        let is_copy = sources != [None; 2] && !matches!(self.merged.function[inst].op, Op::Alloca { .. });
        for index in (0..self.merged.function[inst].operands.len()).filter(|_| is_copy) {
            let operand = |side: usize| Some(listings[side].function()[sources[side]?].operands[index]);
            if self.merged.function[inst].operands[index].block().is_none() {
                let values = self.translate_both(SIDES.map(operand), inst);
                let value = self.choose(values, inst);
                self.merged.function.set_operand(Use { inst, index: index as u32 }, value);
            }
        }
    }

    fn phi(&mut self, phi: Inst) {
        let (sources, to) = (self.merged.sources[phi], self.merged.function.block_of(phi));
        let mut known = FxHashMap::default();
        let incoming = SIDES.map(|side| {
            let edges = sources[side].into_iter().flat_map(|it| self.listings[side].function()[it].incoming());
            FxHashMap::from_iter(edges.map(|(value, from)| (from, value)))
        });
        for from in self.repair.cfg.predecessors(to).to_vec() {
            let value = |side: usize| {
                let origin = self.merged.origins[from][side].filter(|_| self.repair.takes(side, from, to))?;
                incoming[side].get(&origin).copied()
            };
            let (values, branch) = (SIDES.map(value), self.merged.function.terminator(from).expect("it branches here"));
            let ty = self.merged.function[phi].ty;
            let value = *known.entry(from).or_insert_with(|| match values {
                [None, None] => self.merged.function.poison(ty),
                _ => {
                    let values = self.translate_both(values, branch);
                    self.choose(values, branch)
                }
            });
            self.merged.function.edit(phi, |data| data.operands.extend([value, from.into()]));
        }
    }

    /// One value that is each of `values` where its function runs. A `select` goes above `user`.
    fn choose(&mut self, values: [Option<Value>; 2], user: Inst) -> Value {
        let function = &mut self.merged.function;
        let block = function.block_of(user);
        // An address that was computed just for this use lies above no edge.
        let is_recomputed = |value: Value| value.inst().is_some_and(|inst| self.merged.sources[inst] == [None; 2]);
        let may_join = |both: [Value; 2]| !both.into_iter().any(is_recomputed) && self.repair.may_join(function, both);
        let both = match values {
            [Some(first), Some(second)] if first != second && !may_join([first, second]) => [first, second],
            _ => return self.repair.value(function, Variable(values), block),
        };
        let dominators = &self.repair.dominators;
        let is_available = |select: &&Inst| dominators.dominates(function.block_of(**select), block);
        let [first, second] = [[values[0], None], [None, values[1]]].map(Variable);
        if let Some(&select) = self.selects.get(&both).and_then(|known| known.iter().find(is_available)) {
            return select.into();
        }
        let operands = [
            self.signature.flag().into(),
            self.repair.value(function, first, block),
            self.repair.value(function, second, block),
        ];
        let ty = function.type_of(both[0]);
        let select = function.insert(Position::Before(user), InstData::new(Op::Select, ty, operands));
        // A constant is cheaper to make again than to keep.
        if operands[1..] == both && both.iter().all(|it| it.is_register()) {
            self.selects.entry(both).or_default().push(select);
        }
        select.into()
    }
}

/// Joins each block that has one way in with the block above, if that only jumps there.
fn join_straight_runs(merged: &mut Merged) {
    let function = &mut merged.function;
    let blocks: Vec<Block> = function.blocks().skip(1).collect();
    for block in blocks {
        let predecessors: Vec<_> = function.predecessors(block).collect();
        let Some(branch) = predecessors.first().and_then(|&above| function.terminator(above)) else { continue };
        let is_jump = function[branch].op == Op::Br && function[branch].operands.len() == 1;
        if predecessors.len() == 1 && is_jump && predecessors[0] != block && function.phis(block).next().is_none() {
            function.join_blocks(predecessors[0], block);
        }
    }
}
