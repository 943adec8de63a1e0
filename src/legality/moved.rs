//! Judging code that has moved already, as validation finds it.

use super::instructions::sharing_obstacle;
use super::{Code, HostRules, Reason, Violation, require};
use crate::analysis::Site;
use crate::ir::{Header, Inst, Type};

impl HostRules<'_> {
    /// The first rule that was broken by moving `code` to the function with the header `helper`. `is_shared` says
    /// whether that has several callers, and is only asked if it matters.
    pub fn judge_moved(self, code: &impl Code, helper: &Header, is_shared: impl Fn() -> bool) -> Result<(), Violation> {
        let (function, pool) = (self.function, self.function.pool());
        let start = Site::Block(function.block_of(code.insts().next().expect("a region has an instruction")));
        self.barrier().map_or(Ok(()), |barrier| Err(Violation { reason: Reason::Host(barrier), site: start }))?;
        for inst in code.insts() {
            let data = &function[inst];
            let if_shared = || sharing_obstacle(&pool[data.op.call()?], self.rules.call(data)?).filter(|_| is_shared());
            let obstacle = self.obstacle(data).or_else(if_shared);
            obstacle.map_or(Ok(()), |reason| Err(Violation { reason, site: Site::Inst(inst) }))?;
        }
        self.judge_ties(code)?;
        let mut crossing = helper.params.iter().map(|param| param.ty).chain([helper.ret]);
        require(crossing.all(|ty| ty == Type::VOID || self.passes(ty)), Reason::CannotPass, start)?;
        let is_in_place = helper.section == function.header.section || function.header.section.is_none();
        require(is_in_place || !self.binds_section(), Reason::Section, start)
    }

    /// Whether a call must remain a tail call, since it may lead back to its function.
    pub fn must_stay_tail_call(self, call: Inst) -> bool {
        let may_call_back = || self.rules.call(&self.function[call]).is_some_and(|facts| !facts.never_calls_back());
        self.tail_role(call).is_some() && may_call_back()
    }

    /// Whether sharing these instructions makes the function's `norecurse` untrue.
    pub fn loses_norecurse(self, insts: &[Inst]) -> bool {
        self.rules.may_lose_norecurse(&self.function.header) && self.rules.may_be_reentered(self.function, insts)
    }
}
