//! The rules that a region must meet. They also guard what the checker cannot see: frames and the ABI.

mod crossing;
mod obstacles;
mod ties;

use rustc_hash::FxHashSet;

pub use self::crossing::can_cross;
pub(crate) use self::crossing::is_swift_error;
pub use self::obstacles::obstacle;
pub(crate) use self::obstacles::{holds_block_address, sets_up_sme};
use super::{Passing, Reason, Region};
use crate::analysis::{Funclet, Funclets, Site};
use crate::ir::{Const, Function, Linkage, Op, Value};
use crate::syntax::{Document, Global};

/// Each address in an aggregate spells out its type, so the text grows with the square of this.
const MOST_FIELDS: usize = 2048;

/// The codes of an `i16`, less the one that LLVM's verifier needs for a switch's default.
const MOST_EXITS: usize = u16::MAX as usize - 1;

type Judgement = Result<(), (Reason, Site)>;

fn require(holds: bool, reason: Reason, site: Site) -> Judgement {
    if holds { Ok(()) } else { Err((reason, site)) }
}

pub(super) fn judge(
    document: &Document,
    (global, function): (Global, &Function),
    region: &Region,
    passing: Passing,
) -> Judgement {
    let header = Site::Block(region.header);
    require(!document.pool.has_attr(function.header.attrs, "naked"), Reason::Naked, header)?;
    require(!sets_up_sme(&document.pool, &function.header), Reason::SetsUpSme, header)?;
    require(function.header.linkage != Linkage::AvailableExternally, Reason::AvailableExternally, header)?;
    require(function.pad(region.header).is_none(), Reason::HeaderIsPad, header)?;
    require(Funclets::of(function).at(region.header) != Funclet::Several, Reason::SeveralFunclets, header)?;
    let taken: FxHashSet<_> = document.address_taken(global).iter().collect();
    for &block in &region.blocks {
        if let Some(from) = region.way_in(function, block).filter(|_| block != region.header) {
            return Err((Reason::SecondEntry, Site::Edge(from, block)));
        }
        require(!taken.contains(&function[block].name), Reason::AddressTaken, Site::Block(block))?;
    }
    let mut rules = Rules {
        document,
        function,
        region,
        passing,
        seen: FxHashSet::default(),
        swift_error: None,
        crossing: FxHashSet::default(),
    };
    for inst in region.insts(function) {
        obstacle(document, &function[inst]).map_or(Ok(()), |reason| Err((reason, Site::Inst(inst))))?;
        rules.unwinding(inst)?;
        rules.stack_pointer(inst)?;
        rules.variable_arguments(inst)?;
        rules.operands(inst)?;
        rules.result(inst)?;
    }
    rules.selectors()?;
    rules.filters()?;
    rules.convergence()?;
    if let Some([resume, pad]) = region.parted_resume(function) {
        return Err((Reason::PartedResume, Site::Inst(if region.holds(function, pad) { pad } else { resume })));
    }
    let exits = region.exits(function);
    rules.severed_header()?;
    exits.iter().try_for_each(|&exit| rules.severed_exit(exit))?;
    require(passing == Passing::Pointers || rules.crossing.len() <= MOST_FIELDS, Reason::TooManyFields, header)?;
    let returns = region.insts(function).filter(|&inst| function[inst].op == Op::Ret).count();
    require(exits.len() + returns <= MOST_EXITS, Reason::TooManyExits, header)
}

struct Rules<'a> {
    document: &'a Document,
    function: &'a Function,
    region: &'a Region,
    passing: Passing,
    /// The constants that are known to hold no block address.
    seen: FxHashSet<Const>,
    swift_error: Option<Value>,
    /// The inputs and the outputs.
    crossing: FxHashSet<Value>,
}
