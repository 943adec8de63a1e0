//! The optimization remarks that LLVM's pass would make.

use crate::extract::Interface;
use crate::ir::Function;
use crate::remarks::{Arg, DebugLoc, Kind, Remark};
use crate::split::findings::SubRegionId;
use crate::split::splitting::{Children, Splitting};
use crate::syntax::Document;

impl Splitting {
    /// A remark for each new function of `result`. LLVM makes none for what it drops.
    pub fn remarks(&self, result: &Document, children: &Children) -> Vec<Remark> {
        children.iter().filter_map(|(&id, interface)| self.remark(result, id, interface)).collect()
    }

    fn remark(&self, result: &Document, id: SubRegionId, interface: &Interface) -> Option<Remark> {
        let parent = result.function(id.function).ok()?;
        let child = result.function(result.lookup(result.pool.name(&interface.name))?).ok()?;
        // The remark goes with the header, which stays behind if it is severed.
        let (home, header) = match self[id].blocks[0] {
            header if parent.contains_block(header) => (parent, header),
            _ => (child, child.next_block(child.entry()?)?),
        };
        let named = |key, function: &Function| Arg {
            location: function.header.subprogram.and_then(|subprogram| DebugLoc::of(result, subprogram)),
            ..Arg::new(key, Remark::symbol(result, function.header.name))
        };
        Some(Remark {
            kind: Kind::Passed,
            pass: "hotcoldsplit".into(),
            name: "HotColdSplit".into(),
            location: home.insts(header).next().and_then(|first| DebugLoc::of(result, home[first].location?)),
            function: Remark::symbol(result, home.header.name).into(),
            hotness: None,
            args: vec![named("Original", parent), Arg::string(" split cold code into "), named("Split", child)],
        })
    }
}
