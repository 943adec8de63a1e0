//! The rules of control flow.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::problem::Site;
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Block, Function, Inst, Op, Type, Value};

pub(super) fn verify(function: &Function, report: &mut dyn FnMut(Site, String)) {
    let cfg = Cfg::of(function);
    let passed = vec![false; function.inst_capacity()];
    let mut flow = Flow { function, dominators: Dominators::of(&cfg), cfg: &cfg, passed, exception: None, report };
    for block in function.blocks() {
        flow.instructions(block);
        flow.edges(block);
        flow.phis(block);
    }
}

struct Flow<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    dominators: Dominators,
    /// By instruction: whether it stands above the one in hand.
    passed: Vec<bool>,
    /// The type that the first `landingpad` gives or the first `resume` takes.
    exception: Option<Type>,
    report: &'a mut dyn FnMut(Site, String),
}

impl Flow<'_> {
    fn name(&self, value: impl Into<Value>) -> String {
        self.function.local_text(value)
    }

    fn instructions(&mut self, block: Block) {
        let function = self.function;
        let terminator = function.terminator(block);
        if terminator.is_none() {
            let site = function.insts(block).last().map_or(Site::Block(block), Site::Inst);
            (self.report)(site, format!("block {} does not end with a terminator", function.local_text(block)));
        }
        let mut past_phis = false;
        for inst in function.insts(block) {
            let op = function[inst].op;
            let fault = match op {
                Op::Phi if past_phis => "a phi must come before all other instructions of its block",
                _ if op.is_pad() && past_phis => "a pad must be the first instruction after the phis",
                _ if op.is_pad() && function.header.personality.is_none() => {
                    "a function with a pad needs a personality"
                }
                Op::LandingPad { .. } | Op::Resume if !self.has_exception_type(inst) => {
                    "each landingpad and resume of a function must have the same type"
                }
                _ if op.is_terminator() && Some(inst) != terminator => "a terminator must end its block",
                _ => "",
            };
            if !fault.is_empty() {
                (self.report)(Site::Inst(inst), fault.into());
            }
            past_phis |= !matches!(op, Op::Phi);
            self.operands(block, inst);
            self.passed[inst.index()] = true;
        }
    }

    fn has_exception_type(&mut self, inst: Inst) -> bool {
        let data = &self.function[inst];
        let ty = if data.op == Op::Resume { self.function.type_of(data.operands[0]) } else { data.ty };
        *self.exception.get_or_insert(ty) == ty
    }

    fn edges(&mut self, from: Block) {
        let function = self.function;
        let Some((branch, data)) = function.terminator(from).map(|inst| (inst, &function[inst])) else { return };
        let unwind_target = data.unwind_target();
        let normal_target = data.targets().next().filter(|_| matches!(data.op, Op::Invoke(_)));
        for &to in self.cfg.successors(from) {
            let unwinds = unwind_target == Some(to) || matches!(data.op, Op::CatchSwitch { .. });
            let fault = match (unwinds, function.pad(to)) {
                _ if Some(to) == function.entry() => "is the entry block, which nothing may branch to",
                (true, _) if normal_target == Some(to) => "cannot be both the normal and the unwind target",
                (true, None) => "is reached by unwinding, so it must start with a pad",
                (false, Some(_)) => "starts with a pad, so only unwinding may reach it",
                (true, Some(pad)) => match (function[pad].op, unwind_target == Some(to)) {
                    (Op::CatchPad, false) if function[pad].operands[0] == branch.into() => continue,
                    (Op::CatchPad, _) => "starts with a catchpad, so only its catchswitch may reach it",
                    (_, false) => "is a handler, so it must start with a catchpad",
                    (Op::LandingPad { .. }, _) if !matches!(data.op, Op::Invoke(_)) => {
                        "starts with a landingpad, so only an invoke may reach it"
                    }
                    _ => continue,
                },
                _ => continue,
            };
            (self.report)(Site::Edge(from, to), format!("{} {fault}", function.local_text(to)));
        }
    }

    fn phis(&mut self, block: Block) {
        let function = self.function;
        let mut expected = SmallVec::<[Block; 8]>::new();
        for (index, phi) in function.phis(block).enumerate() {
            if index == 0 {
                expected.extend_from_slice(self.cfg.predecessors(block));
                expected.sort_unstable();
            }
            let mut edges: SmallVec<[_; 8]> = function[phi].incoming().collect();
            edges.sort_unstable_by_key(|edge| edge.1);
            let listed = |index: usize| edges.get(index).map(|edge| edge.1);
            let difference =
                (0..edges.len().max(expected.len())).find(|&index| listed(index) != expected.get(index).copied());
            let clash = edges.windows(2).find(|pair| pair[0].1 == pair[1].1 && pair[0].0 != pair[1].0);
            let message = match (difference.map(|index| (listed(index), expected.get(index).copied())), clash) {
                (Some((extra, Some(from))), _) if extra.is_none_or(|extra| from < extra) => {
                    format!("this phi lacks an entry for the edge from {}", self.name(from))
                }
                (Some((Some(extra), _)), _) => {
                    format!("this phi has an entry for {} with no edge to match", self.name(extra))
                }
                (_, Some(pair)) => format!("this phi has two different values for {}", self.name(pair[0].1)),
                _ => continue,
            };
            (self.report)(Site::Inst(phi), message);
        }
    }

    fn operands(&mut self, block: Block, user: Inst) {
        let function = self.function;
        let data = &function[user];
        for (index, &operand) in data.operands.iter().enumerate() {
            let fault = match operand {
                Value::Block(target) if !function.contains_block(target) => "is not in this function",
                Value::Inst(inst) if !function.contains(inst) => "is not in this function",
                Value::Inst(inst) => {
                    let from = data.operands.get(index + 1).filter(|_| data.op.is_phi()).and_then(|from| from.block());
                    if self.reaches(inst, block, from) || self.is_metadata_argument(user, index) {
                        continue;
                    }
                    "is not defined on every path to this use"
                }
                _ => continue,
            };
            (self.report)(Site::Inst(user), format!("{} {fault}", function.local_text(operand)));
        }
    }

    fn is_metadata_argument(&self, user: Inst, index: usize) -> bool {
        let pool = self.function.pool();
        let signature = self.function[user].op.call().and_then(|call| pool.signature(pool[call].function_type));
        signature.is_some_and(|it| it.params.get(index) == Some(&Type::METADATA))
    }

    /// Whether `definition` dominates its use in `block`; a phi uses it on the edge `from` a predecessor.
    fn reaches(&self, definition: Inst, block: Block, from: Option<Block>) -> bool {
        let (home, at) = (self.function.block_of(definition), from.unwrap_or(block));
        let data = &self.function[definition];
        if !self.dominators.is_reachable(at) {
            return true;
        }
        // The result of an `invoke` exists only on its normal edge.
        if let (Op::Invoke(_), Some(normal)) = (data.op, data.targets().next()) {
            let only_way_in = || {
                let mut others = self.cfg.predecessors(normal).iter().filter(|&&other| other != home);
                others.all(|&other| self.dominators.dominates(normal, other))
            };
            return from == Some(home) && block == normal || self.dominators.dominates(normal, at) && only_way_in();
        }
        if home == at { from.is_some() || self.passed[definition.index()] } else { self.dominators.dominates(home, at) }
    }
}
