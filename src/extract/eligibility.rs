//! Whether some blocks form a region that a call can stand for. What they hold is judged by [`legality`](crate::legality).

use rustc_hash::FxHashSet;

use super::extraction::Passing;
use super::region::Region;
use crate::analysis::{Funclet, Funclets, Site};
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{Block, Function, Inst, Op, Tail};
use crate::legality::Reason;
use crate::legality::{Code, HostRules, Transfer, Violation, holds_block_address, require};
use crate::syntax::{Document, Global};

/// The codes of an `i16`, less the one that LLVM's verifier needs for a switch's default.
const MOST_EXITS: usize = u16::MAX as usize - 1;

struct Blocks<'a> {
    function: &'a Function,
    region: &'a Region,
}

impl Code for Blocks<'_> {
    fn insts(&self) -> impl Iterator<Item = Inst> {
        self.region.insts(self.function)
    }

    fn holds(&self, inst: Inst) -> bool {
        self.region.holds(self.function, inst)
    }
}

pub(super) fn judge(
    document: &Document,
    global: Global,
    host: HostRules,
    region: &Region,
    passing: Passing,
) -> Result<(), Violation> {
    let (function, header) = (host.function, Site::Block(region.header));
    require(function.pad(region.header).is_none(), Reason::HeaderIsPad, header)?;
    require(Funclets::of(function).at(region.header) != Funclet::Several, Reason::SeveralFunclets, header)?;
    let taken: FxHashSet<_> = document.address_taken(global).iter().collect();
    for &block in &region.blocks {
        second_entry(function, region, block)?;
        require(!taken.contains(&function[block].name), Reason::AddressTaken, Site::Block(block))?;
    }
    region.insts(function).try_for_each(|inst| unwinding(function, region, inst))?;
    let transfer = if passing == Passing::Aggregate { Transfer::Aggregate } else { Transfer::Pointers };
    host.judge(&Blocks { function, region }, transfer)?;
    block_addresses(document, function, region)?;
    let returns = region.insts(function).filter(|&inst| function[inst].op == Op::Ret).count();
    require(region.exits(function).len() + returns <= MOST_EXITS, Reason::TooManyExits, header)
}

/// The rules that LLVM's extractor has too, for a region without pads, `invoke`s and blocks whose address is taken.
/// `host` is seldom asked for, which saves a walk over the function.
pub(super) fn judge_as_llvm<'a>(
    document: &Document,
    function: &Function,
    host: impl Fn() -> HostRules<'a>,
    region: &Region,
) -> Result<(), Violation> {
    region.blocks.iter().try_for_each(|&block| second_entry(function, region, block))?;
    for inst in region.insts(function) {
        let refuse = |reason| Err(Violation { reason, site: Site::Inst(inst) });
        match (function[inst].op, Intrinsic::of(&document.pool, &function[inst])) {
            (Op::Alloca { .. }, _) => refuse(Reason::Alloca),
            (Op::Call(call), _) if document.pool[call].tail == Some(Tail::Must) => refuse(Reason::MustTail),
            (_, Some(Intrinsic::VaStart)) => refuse(Reason::VaStart),
            (_, Some(Intrinsic::TypeId)) => refuse(Reason::TypeId),
            (_, Some(Intrinsic::StackSave | Intrinsic::StackRestore)) => {
                host().stack_pointer(&Blocks { function, region }, inst)
            }
            _ => Ok(()),
        }?;
    }
    block_addresses(document, function, region)
}

fn second_entry(function: &Function, region: &Region, block: Block) -> Result<(), Violation> {
    let from = (block != region.header).then(|| region.way_in(function, block)).flatten();
    from.map_or(Ok(()), |from| Err(Violation { reason: Reason::SecondEntry, site: Site::Edge(from, block) }))
}

fn block_addresses(document: &Document, function: &Function, region: &Region) -> Result<(), Violation> {
    let mut harmless = FxHashSet::default();
    region.insts(function).take_while(|_| document.has_block_addresses()).try_for_each(|inst| {
        let mut constants = function[inst].operands.iter().filter_map(|operand| operand.constant());
        let is_harmless = !constants.any(|constant| holds_block_address(document, constant, &mut harmless));
        require(is_harmless, Reason::BlockAddress, Site::Inst(inst))
    })
}

fn unwinding(function: &Function, region: &Region, inst: Inst) -> Result<(), Violation> {
    let (data, from) = (&function[inst], function.block_of(inst));
    let is_handled = |&to: &_| matches!(data.op, Op::CatchSwitch { .. }) || data.unwind_target() == Some(to);
    let outside = data.targets().filter(is_handled).find(|&to| !region.contains(to));
    outside.map_or(Ok(()), |to| Err(Violation { reason: Reason::UnwindsOut, site: Site::Edge(from, to) }))
}
