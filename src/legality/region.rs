//! Judging all that moves: the instructions of a region, the phis after it, and the values that cross its border.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::is_made_of_block_address;
use super::rules::Purpose;
use super::{Code, HostRules, Reason, Transfer, Violation, is_swift_error, require};
use crate::analysis::Site;
use crate::facts::attributes::Effects;
use crate::ir::{Block, Inst, Op, Storage, Type, Value};
use crate::targets::Calls;

/// Each address in an aggregate spells out its type, so the text grows with the square of this.
const MOST_FIELDS: usize = 2048;

impl HostRules<'_> {
    /// The first rule that moving `code` would break.
    pub fn judge(self, code: &impl Code, transfer: Transfer) -> Result<(), Violation> {
        let function = self.function;
        let start = Site::Block(function.block_of(code.insts().next().expect("a region has an instruction")));
        self.barrier().map_or(Ok(()), |barrier| Err(Violation { reason: Reason::Host(barrier), site: start }))?;
        let is_restricted = self.rules.target.calls == Calls::Restricted;
        let is_counted = transfer == Transfer::Aggregate || is_restricted;
        let mut border =
            Border { host: self, code, transfer, swift_error: None, counted: is_counted.then(FxHashSet::default) };
        let mut edges = FxHashMap::<Block, u32>::default();
        for inst in code.insts() {
            self.obstacle(&function[inst])
                .map_or(Ok(()), |reason| Err(Violation { reason, site: Site::Inst(inst) }))?;
            border.operands(inst)?;
            border.result(inst)?;
            for target in function[inst].targets().filter(|_| function[inst].op.is_terminator()) {
                if *edges.entry(target).and_modify(|count| *count += 1).or_insert(1) == 2 {
                    border.phis_of(target)?;
                }
            }
        }
        self.judge_tail_calls(code)?;
        // Nothing that is tied to other code is ever shared.
        if self.rules.purpose == Purpose::Extraction {
            self.judge_ties(code)?;
        }
        let values = border.counted.unwrap_or_default();
        if transfer == Transfer::Aggregate {
            return require(values.len() <= MOST_FIELDS, Reason::TooManyFields, start);
        }
        let registers = values.into_iter().filter_map(|value| self.registers(function.type_of(value)));
        let count: usize = registers.map(|it| usize::from(it.general) + usize::from(it.vector)).sum();
        require(count <= Calls::FEW_ARGUMENTS, Reason::TooManyArguments, start)
    }
}

/// The rules for the values that become inputs and outputs.
struct Border<'a, C> {
    host: HostRules<'a>,
    code: &'a C,
    transfer: Transfer,
    swift_error: Option<Value>,
    /// The inputs and the outputs, where their number is limited.
    counted: Option<FxHashSet<Value>>,
}

impl<C: Code> Border<'_, C> {
    fn is_outside(&self, value: Value) -> bool {
        value.is_register() && value.inst().is_none_or(|inst| !self.code.holds(inst))
    }

    /// Whether the terminator of `block` moves.
    fn leaves_from(&self, block: Block) -> bool {
        self.host.function.terminator(block).is_some_and(|terminator| self.code.holds(terminator))
    }

    fn operands(&mut self, inst: Inst) -> Result<(), Violation> {
        let data = &self.host.function[inst];
        // With several ways in, the header's phis stay behind and become inputs.
        if data.op.is_phi() && data.incoming().filter(|edge| !self.leaves_from(edge.1)).count() > 1 {
            self.crossing(inst.into(), Site::Inst(inst))?;
        }
        // The unwinder stores the exception at an offset in the frame of the pad's function.
        let is_local =
            |operand: &Value| operand.inst().is_some_and(|it| matches!(self.host.function[it].op, Op::Alloca { .. }));
        require(data.op != Op::CatchPad || !data.operands.iter().any(is_local), Reason::OwnFrame, Site::Inst(inst))?;
        // Each `ret` stays behind.
        data.operands.iter().filter(|_| data.op != Op::Ret).try_for_each(|&operand| self.input(operand, inst))
    }

    fn input(&mut self, value: Value, user: Inst) -> Result<(), Violation> {
        if !self.is_outside(value) {
            return Ok(());
        }
        let site = Site::Inst(value.inst().unwrap_or(user));
        self.crossing(value, site)?;
        if is_swift_error(self.host.function, value) {
            let is_alone = *self.swift_error.get_or_insert(value) == value;
            require(is_alone && self.transfer == Transfer::Pointers, Reason::SwiftError, site)?;
        }
        Ok(())
    }

    fn result(&mut self, inst: Inst) -> Result<(), Violation> {
        let (function, site) = (self.host.function, Site::Inst(inst));
        let data = &function[inst];
        if data.ty == Type::VOID {
            return Ok(());
        }
        let is_dispatch = |last: Inst| matches!(function[last].op, Op::CatchSwitch { .. });
        let is_above_dispatch =
            data.op.is_phi() && function.terminator(function.block_of(inst)).is_some_and(is_dispatch);
        let as_output = self
            .output(inst)
            .and(require(!matches!(data.op, Op::CallBr(_)), Reason::TerminatorOutput, site))
            .and(require(!is_above_dispatch, Reason::CatchSwitchPhi, site));
        // Finding the users takes longer than judging the type, and seldom matters.
        if as_output.is_ok() && self.counted.is_none() {
            return Ok(());
        }
        if function.users(inst).any(|user| !self.code.holds(user) || function[user].op == Op::Ret) {
            self.count(inst.into());
            return as_output;
        }
        Ok(())
    }

    /// With several ways to an exit, its phis move too: they are outputs, and take their constants and inputs along.
    fn phis_of(&mut self, exit: Block) -> Result<(), Violation> {
        let HostRules { rules, function, .. } = self.host;
        for phi in function.phis(exit).filter(|&phi| !self.code.holds(phi)) {
            self.output(phi)?;
            self.count(phi.into());
            for (value, from) in function[phi].incoming() {
                if !self.leaves_from(from) {
                    continue;
                }
                self.input(value, phi)?;
                let Some(constant) = value.constant() else { continue };
                require(!is_made_of_block_address(rules.document, constant), Reason::BlockAddress, Site::Inst(phi))?;
                let may_move = rules.purpose == Purpose::Extraction || self.host.may_be_shared(constant);
                require(may_move, Reason::PhiConstant, Site::Inst(phi))?;
            }
        }
        Ok(())
    }

    fn output(&self, inst: Inst) -> Result<(), Violation> {
        let (ty, site) = (self.host.function[inst].ty, Site::Inst(inst));
        self.judge_type(inst.into(), site)?;
        if self.transfer == Transfer::Registers {
            return require(self.host.returns(ty), Reason::Unreturnable, site);
        }
        require(self.host.storage(ty) != Storage::Impossible, Reason::Unstorable, site)?;
        require(self.may_add_slot(), Reason::GuardedSlot, site)?;
        require(!self.is_managed(inst.into()), Reason::Managed, site)
    }

    fn crossing(&mut self, value: Value, site: Site) -> Result<(), Violation> {
        self.count(value);
        self.judge_type(value, site)
    }

    fn count(&mut self, value: Value) {
        self.counted.iter_mut().for_each(|values| _ = values.insert(value));
    }

    fn judge_type(&self, value: Value, site: Site) -> Result<(), Violation> {
        let function = self.host.function;
        let ty = function.type_of(value);
        if !self.host.passes(ty) {
            let reason = match value.inst() {
                Some(inst) if function[inst].op.is_pad() => Reason::SplitFunclet,
                _ if ty == Type::TOKEN => Reason::CannotCross,
                _ => Reason::CannotPass,
            };
            return Err(Violation { reason, site });
        }
        let allocated = value
            .inst()
            .and_then(|inst| if let Op::Alloca { allocated, .. } = function[inst].op { Some(allocated) } else { None });
        // A local that holds a reference has no address.
        require(!allocated.is_some_and(|ty| self.host.is_reference(ty)), Reason::CannotPass, site)?;
        if self.transfer == Transfer::Aggregate {
            require(self.may_add_slot(), Reason::GuardedSlot, site)?;
            require(self.host.storage(ty) == Storage::Fixed, Reason::Unsized, site)?;
            require(!self.is_managed(value), Reason::Managed, site)?;
        }
        Ok(())
    }

    /// SafeStack and the sanitizers would clean a slot up between a tail call and its `ret`.
    fn may_add_slot(&self) -> bool {
        self.host.facts.tail_paths.is_empty() || !self.host.facts.effects.contains(Effects::GUARDS_SLOTS)
    }

    /// Whether a collector may move what `value` points to. It would not mend a copy in a slot.
    fn is_managed(&self, value: Value) -> bool {
        let (function, pool) = (self.host.function, self.host.function.pool());
        function.header.gc.is_some()
            && pool.address_space(pool.scalar(function.type_of(value))).is_some_and(|space| space != 0)
    }
}
