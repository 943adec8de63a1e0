//! The plan for a whole module.

use rayon::prelude::*;

use super::estimate;
use super::runs::{self, Run};
use crate::analysis::is_valid;
use crate::cost::Lowering;
use crate::legality::Barrier;
use crate::outline::findings::Cost;
use crate::outline::input::Context;
use crate::outline::{Costs, Options, host_barrier, hot_functions, with_whole_functions};
use crate::progress::{Cancelled, Progress};
use crate::similar::{Body, Candidate};
use crate::syntax::{Document, Global};
use crate::targets::TargetCosts;

/// What loop rolling makes of each run in a module, and why.
#[derive(Debug)]
pub struct Rolling {
    document: Document,
    options: Options,
    /// Those that are rolled come first, and both parts are in module order.
    loops: Vec<PlannedLoop>,
}

/// A run of near-equal code, and the loop that it could be.
#[derive(Debug)]
pub struct PlannedLoop {
    /// Where it is.
    pub function: Global,
    /// What became of it.
    pub fate: Fate,
    /// The estimate, in bytes.
    pub cost: Cost,
    pub(crate) run: Run,
}

/// The end of a run.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Fate {
    /// It becomes a loop.
    Rolled,
    /// That costs as much as it saves, or more.
    Unprofitable,
    /// The user ruled some of its code out.
    Excluded,
    /// Its function is to be left as it is.
    Host(Barrier),
    /// Its function is compiled for speed, or a profile marks that.
    Hot,
    /// Linking showed that it does harm.
    Spared,
    /// The result was not proved right.
    FailedCheck,
}

impl Rolling {
    /// Plans, and changes nothing. `document` must have no edits.
    ///
    /// Of the `options`, the policy and the choices of groups are not used.
    pub fn new(document: &Document, options: &Options, progress: &Progress) -> Result<Self, Cancelled> {
        progress.begin("looking for runs", 0)?;
        let mut loops: Vec<_> = with_whole_functions(document, options, progress, |context| {
            let costs = &context.rules.target.costs();
            let bodies = context.sequence.bodies().par_iter().zip(hot_functions(context));
            let valid = bodies.filter(|(body, _)| is_valid(document, body.global));
            valid.flat_map_iter(|(body, is_hot)| loops_of(context, costs, body, is_hot)).collect()
        });
        loops.sort_by_key(|it| it.fate != Fate::Rolled);
        Ok(Self { document: document.clone(), options: options.clone(), loops })
    }

    /// The module that was planned on.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The settings.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// All runs.
    pub fn loops(&self) -> &[PlannedLoop] {
        &self.loops
    }

    /// Those that are rolled.
    pub fn winners(&self) -> &[PlannedLoop] {
        &self.loops[..self.loops.partition_point(|it| it.fate == Fate::Rolled)]
    }

    /// The indices of the runs in one function, the winners first.
    pub fn loops_of(&self, function: Global) -> impl Iterator<Item = usize> + '_ {
        (0..self.loops.len()).filter(move |&index| self.loops[index].function == function)
    }

    /// Gives the winners at these indices another fate.
    pub fn withdraw(&mut self, winners: &[usize], fate: Fate) {
        winners.iter().for_each(|&index| self.loops[index].fate = fate);
        self.loops.sort_by_key(|it| it.fate != Fate::Rolled);
    }
}

fn loops_of(context: Context, costs: &TargetCosts, body: &Body, is_hot: bool) -> Vec<PlannedLoop> {
    // Few functions have a run.
    let lowering = std::cell::LazyCell::new(|| Lowering::new(context.document, costs, body));
    let cost = |run: &Run| estimate::cost(costs, &lowering, &body.function, run);
    let plan = |run: Run| {
        let (cost, start) = (cost(&run), body.start + body.index_of(run.insts[0]).unwrap_or_default() as u32);
        let fate = match host_barrier(context, body) {
            _ if context.excluded.within(Candidate { start, len: run.insts.len() as u32 }).is_some() => Fate::Excluded,
            Some(barrier) => Fate::Host(barrier),
            None if is_hot => Fate::Hot,
            None if cost.gain() <= 0 && context.options.costs == Costs::Counted => Fate::Unprofitable,
            None => Fate::Rolled,
        };
        PlannedLoop { function: body.global, fate, cost, run }
    };
    runs::find(context, body, |run| cost(run).gain()).into_iter().map(plan).collect()
}
