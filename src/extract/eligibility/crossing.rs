//! The rules for the values that become inputs and outputs.

use super::{Judgement, Rules, holds_block_address, require};
use crate::analysis::Site;
use crate::extract::{Passing, Reason};
use crate::ir::{Block, Function, Inst, Module, Op, Storage, Type, TypeKind, Value};

/// Whether a value of this type can be an input or an output.
#[inline]
pub fn can_cross(module: &Module, ty: Type) -> bool {
    match ty {
        Type::PTR | Type::I32 | Type::I64 => true,
        Type::TOKEN => false,
        _ => !matches!(module.pool[ty], TypeKind::Target(spelling) if &module.pool[spelling] == "x86_amx"),
    }
}

/// Whether `value` is the slot of a Swift error.
pub(crate) fn is_swift_error(function: &Function, value: Value) -> bool {
    match value {
        Value::Param(param) => function.pool().has_attr(function[param].attrs, "swifterror"),
        Value::Inst(inst) => matches!(function[inst].op, Op::Alloca { swifterror: true, .. }),
        _ => false,
    }
}

impl Rules<'_> {
    pub(super) fn operands(&mut self, inst: Inst) -> Judgement {
        let (function, site) = (self.function, Site::Inst(inst));
        for &operand in &function[inst].operands {
            if let Some(constant) = operand.constant().filter(|_| self.document.has_block_addresses()) {
                require(!holds_block_address(self.document, constant, &mut self.seen), Reason::BlockAddress, site)?;
            }
            if self.region.lacks(function, operand) {
                let site = operand.inst().map_or(site, Site::Inst);
                self.crossing(operand, site)?;
                if is_swift_error(function, operand) {
                    let is_alone = *self.swift_error.get_or_insert(operand) == operand;
                    require(is_alone && self.passing == Passing::Pointers, Reason::SwiftError, site)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn result(&mut self, inst: Inst) -> Judgement {
        let (function, site) = (self.function, Site::Inst(inst));
        // Each `ret` stays in the parent.
        if !function.users(inst).any(|user| !self.region.holds(function, user) || function[user].op == Op::Ret) {
            return Ok(());
        }
        self.output(inst)?;
        require(!matches!(function[inst].op, Op::CallBr(_)), Reason::TerminatorOutput, site)?;
        let pad = function.pad(function.block_of(inst));
        require(pad.is_none_or(|pad| !function[pad].op.is_terminator()), Reason::CatchSwitchPhi, site)
    }

    /// With several ways in, the header's phis stay in the parent and become inputs.
    pub(super) fn severed_header(&mut self) -> Judgement {
        let Self { function, region, .. } = *self;
        let is_severed = |&phi: &Inst| function[phi].incoming().filter(|edge| !region.contains(edge.1)).count() > 1;
        function.phis(region.header).filter(is_severed).try_for_each(|phi| self.crossing(phi.into(), Site::Inst(phi)))
    }

    /// With several ways to an exit, its phis are computed in the region, from values that may come from outside.
    pub(super) fn severed_exit(&mut self, exit: Block) -> Judgement {
        let Self { function, region, .. } = *self;
        let inner = |phi: Inst| function[phi].incoming().filter(|edge| region.contains(edge.1)).map(|edge| edge.0);
        for phi in function.phis(exit).filter(|&phi| inner(phi).count() > 1) {
            self.output(phi)?;
            self.crossing.extend(inner(phi).filter(|&value| region.lacks(function, value)));
        }
        Ok(())
    }

    fn output(&mut self, inst: Inst) -> Judgement {
        self.crossing(inst.into(), Site::Inst(inst))?;
        let storage = self.document.storage(self.function[inst].ty);
        require(storage != Storage::Impossible, Reason::Unstorable, Site::Inst(inst))?;
        require(!self.is_managed(self.function[inst].ty), Reason::Managed, Site::Inst(inst))
    }

    /// Whether a collector may move what a `ty` points to. It would not mend a copy in a slot.
    fn is_managed(&self, ty: Type) -> bool {
        let pool = &self.document.pool;
        self.function.header.gc.is_some() && pool.address_space(pool.scalar(ty)).is_some_and(|space| space != 0)
    }

    fn crossing(&mut self, value: Value, site: Site) -> Judgement {
        self.crossing.insert(value);
        let ty = self.function.type_of(value);
        let is_pad = value.inst().is_some_and(|inst| self.function[inst].op.is_pad());
        require(can_cross(self.document, ty), if is_pad { Reason::SplitFunclet } else { Reason::CannotCross }, site)?;
        if self.passing == Passing::Aggregate {
            require(self.document.storage(ty) == Storage::Fixed, Reason::Unsized, site)?;
            require(!self.is_managed(ty), Reason::Managed, site)?;
        }
        Ok(())
    }
}
