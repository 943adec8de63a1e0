//! A clause for each finding. Clauses start in lower case and have no full stop, so that a front end can join them.

use std::cell::OnceCell;

use serde::Serialize;

use crate::extract::glue::child_name;
use crate::ir::{Block, Function, Inst, Value};
use crate::split::findings::{Cause, ColdBlock, Cost, Direction, Fate, FunctionFate, FunctionPlan, Limit, Marking};
use crate::split::findings::{MinSize, NearMiss, Outcome, Penalty, Skip, Stop, SubRegion, Unextractable, Weights};
use crate::split::splitting::Splitting;
use crate::syntax::{Global, Numbering, Printer};
use crate::wording::{counted, listed};

/// Words the plan of one function. The first name that it prints takes a walk over that function.
pub struct Explainer<'a> {
    pub(super) splitting: &'a Splitting,
    pub(super) plan: &'a FunctionPlan,
    pub(super) body: &'a Function,
    printer: OnceCell<Printer<'a>>,
}

/// One line of benefit against penalty.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
pub struct CostLine {
    /// What is saved or paid for.
    pub what: String,
    /// A saving is positive.
    pub gain: i64,
}

impl Splitting {
    /// The words for a definition, if it parses.
    pub fn explain(&self, global: Global) -> Option<Explainer<'_>> {
        let (plan, body) = (self.function(global)?, self.document().function(global).ok()?);
        Some(Explainer { splitting: self, plan, body, printer: OnceCell::new() })
    }
}

impl Explainer<'_> {
    /// What becomes of the function, going on from its name: "is not split, since it is `noinline`".
    pub fn function(&self) -> String {
        let FunctionPlan { fate, cold_blocks, sub_regions, .. } = self.plan;
        match *fate {
            FunctionFate::Searched if cold_blocks.is_empty() => "has no cold block".into(),
            FunctionFate::Searched => {
                let (found, cut) = (counted(cold_blocks.len(), "cold block"), counted(sub_regions.len(), "sub-region"));
                match self.plan.split().count() {
                    0 => format!("has {found}, but nothing is split"),
                    count => format!("has {found}, and splitting takes {count} of {cut}"),
                }
            }
            FunctionFate::Skipped(Skip::Attribute(keyword)) => format!("is not split, since it is `{keyword}`"),
            FunctionFate::Skipped(Skip::Funclets) => "is not split, since it handles exceptions in funclets".into(),
            FunctionFate::Marked(marking, min_size) => {
                let why = match marking {
                    Marking::Attribute => "it is `cold` already".into(),
                    Marking::Convention => "it is `coldcc`".into(),
                    Marking::EntryCount(count) => format!("the profile counts {}", counted(count as usize, "call")),
                    Marking::Region => {
                        let last = cold_blocks.last().map(|cold| self.name(cold.block));
                        format!("the region of the cold block {} reaches its start", last.unwrap_or_default())
                    }
                };
                format!("is marked {} as a whole and not split, since {why}", attributes(min_size))
            }
            FunctionFate::Broken => "is left alone, since it is not valid IR".into(),
            FunctionFate::FailedCheck => "is cold, but marking it failed its check; that is a fault of irx-tui".into(),
        }
    }

    /// Why a block is cold: "it calls @abort, which is `cold`".
    pub fn cause(&self, cold: &ColdBlock) -> String {
        self.cause_text(cold.cause)
    }

    fn cause_text(&self, cause: Cause) -> String {
        match cause {
            Cause::Pad => "it is an exception pad".into(),
            Cause::Resume => "it ends in `resume`".into(),
            Cause::ColdCall(call) => format!("its {} is `cold`", self.call(call)),
            Cause::MarkedCallee(call) => {
                format!("its {} is cold, as that function has just been marked", self.call(call))
            }
            Cause::Unreachable => "it ends in `unreachable`".into(),
            Cause::Count { count, limit } => format!("its count is {count}, and up to {limit} is cold"),
            Cause::UnlikelyEdge(weights) => format!("{} is unlikely", self.edge(weights)),
            Cause::HotJoin(weights) => format!("{} is unlikely, although a likely path joins it", self.edge(weights)),
        }
    }

    /// Why something does not make a block cold.
    pub fn near_miss(&self, miss: NearMiss) -> String {
        let unread = |weights, why| format!("{} is unlikely, but {why}", self.edge(weights));
        match miss {
            NearMiss::AfterNoReturn(call) => format!(
                "its `unreachable` follows a `noreturn` {} that is not `cold`, and may be as common as `longjmp`",
                self.call(call)
            ),
            NearMiss::NoSanitize(call) => format!("its {} is `cold`, but has `!nosanitize`", self.call(call)),
            NearMiss::ColdConvention(call) => format!("its {} is `coldcc`, but only `cold` counts", self.call(call)),
            NearMiss::CalleeMarkedLater(call) => {
                format!("its {} is cold only once that function is marked, which comes later", self.call(call))
            }
            NearMiss::NoStaticAnalysis(cause) => format!("{}, but static analysis is off", self.cause_text(cause)),
            NearMiss::LikelyEdge(weights) => {
                format!("{} is more likely than {}", self.edge(weights), self.splitting.options().unlikely)
            }
            NearMiss::SwitchEdge(weights) => unread(weights, "only the weights of a `br` are read"),
            NearMiss::UnreadEdge(weights) => unread(weights, "the search passed over that block and its weights"),
            NearMiss::BackEdge(weights) => unread(weights, "it leads back to a block that the search has visited"),
            NearMiss::EdgeUnderProfile(weights) => unread(weights, "with a profile summary only counts matter"),
            NearMiss::Count { count, limit } => format!("its count is {count}, and only up to {limit} is cold"),
            NearMiss::NoEntryCount => "the module has a profile, but this function has no entry count".into(),
        }
    }

    /// How a region grew and where it ended, in whole sentences.
    pub fn growth(&self, cold: &ColdBlock) -> Vec<String> {
        let (growth, name) = (&cold.growth, self.name(cold.block));
        let ancestors: Vec<_> = growth.ancestors.iter().map(|ancestor| ancestor.block).collect();
        let mut sentences = Vec::new();
        if !ancestors.is_empty() {
            sentences
                .push(format!("Backwards, the region takes {}, post-dominated by {name}.", self.names(&ancestors)));
        }
        sentences.extend(self.stops(cold, Direction::Backwards));
        sentences.extend(growth.unextractable.map(|why| format!("{name} itself stays, as it {}.", unextractable(why))));
        if !growth.descendants.is_empty() {
            let descendants = self.names(&growth.descendants);
            sentences.push(format!("Forwards, the region takes {descendants}, dominated by {name}."));
        }
        sentences.extend(self.stops(cold, Direction::Forwards));
        sentences
    }

    /// A sentence for each kind of stop.
    fn stops(&self, cold: &ColdBlock, direction: Direction) -> Vec<String> {
        let stops = || cold.growth.stops.iter().filter(|stop| stop.direction == direction);
        let mut kinds = Vec::<&Stop>::new();
        for stop in stops() {
            kinds.extend(kinds.iter().all(|earlier| earlier.limit != stop.limit).then_some(stop));
        }
        let sentence = |first: &Stop| {
            let blocks: Vec<_> = stops().filter(|stop| stop.limit == first.limit).map(|stop| stop.block).collect();
            let (which, why) =
                (if blocks.len() == 1 { "which" } else { "each of which" }, self.limit(cold, first.limit));
            format!("Growing {direction}, the region stops at {}, {which} {why}.", self.names(&blocks))
        };
        kinds.into_iter().map(sentence).collect()
    }

    /// Why the region of `cold` does not take a block, going on from the name of that.
    pub fn limit(&self, cold: &ColdBlock, limit: Limit) -> String {
        match limit {
            Limit::NotPostDominated => format!("does not always lead to {}", self.name(cold.block)),
            Limit::NotDominated => format!("can be reached without {}", self.name(cold.block)),
            Limit::Unextractable(why) => unextractable(why).into(),
        }
    }

    /// What came of a region: "the region is cut into 2 sub-regions".
    pub fn outcome(&self, cold: &ColdBlock) -> String {
        let start = |block: Block| match self.body.entry() == Some(block) {
            true => "the entry block".into(),
            false => format!("{}, a dead block without predecessors", self.name(block)),
        };
        match cold.outcome {
            Outcome::Cut if cold.sub_regions.len() == 1 => "the region is one sub-region".into(),
            Outcome::Cut => {
                let headers = self.plan.sub_regions[cold.sub_regions.clone()].iter().map(|it| self.name(it.blocks[0]));
                let count = cold.sub_regions.len();
                format!(
                    "no block dominates the whole region, so it is cut into {count} sub-regions, at {}",
                    listed(headers)
                )
            }
            Outcome::Empty => "the region is empty, so there is nothing to split".into(),
            Outcome::ColdFunction(block) => {
                format!("the region reaches {}, so the whole function is cold", start(block))
            }
            Outcome::HotFunction(block) => {
                format!("the region reaches {}, but it is hot, so the function is not marked", start(block))
            }
            Outcome::Abandoned(block) => {
                format!("the region reaches {} while it is empty, and is given up", start(block))
            }
            Outcome::TooManyRegions => "no region is grown, as this function has had too many already".into(),
        }
    }

    /// What becomes of a sub-region: "split into @f.cold.1, since its benefit of 9 exceeds its penalty of 4".
    pub fn fate(&self, sub_region: &SubRegion) -> String {
        let no_cost = Cost::default();
        let cost = sub_region.cost.as_ref().unwrap_or(&no_cost);
        let balance = |verb| format!("its benefit of {} {verb} its penalty of {}", cost.benefit, cost.penalty());
        let why = match &sub_region.fate {
            Fate::Split => {
                let child = self.child(sub_region).unwrap_or_default();
                return format!("split into {child}, since {}", balance("exceeds"));
            }
            Fate::Unreachable => "its header is unreachable".into(),
            Fate::Ineligible(refusal) | Fate::Unsound(refusal) => refusal.to_string(),
            Fate::TooManyParameters => {
                let most = self.splitting.options().max_params;
                format!("it needs {}, and the limit is {most}", counted(cost.parameters(), "parameter"))
            }
            Fate::InvalidCost(inst) => {
                format!("the cost model has no size for its `{}` of a scalable vector", self.body[*inst].op.keyword())
            }
            Fate::Unprofitable => balance("does not exceed"),
            Fate::Overlap(other) => {
                format!("it overlaps the earlier sub-region at {}", self.name(self.plan.sub_regions[*other].blocks[0]))
            }
            Fate::Hot => "it is hot: the likely path leads there too".into(),
            Fate::ColdFunction => "the whole function turned out to be cold".into(),
            Fate::FailedCheck => "the result failed its check; that is a fault of irx-tui".into(),
        };
        format!("not split, since {why}")
    }

    /// The name of a sub-region's function, with `@`, if LLVM accepts it.
    pub fn child(&self, sub_region: &SubRegion) -> Option<String> {
        let document = self.splitting.document();
        let name = child_name(document.pool.stem(self.body.header.name), &format!("cold.{}", sub_region.number?));
        Some(document.name_text("@", document.pool.name(&name)))
    }

    /// The benefit, and then each item of the penalty.
    pub fn cost(&self, sub_region: &SubRegion) -> Vec<CostLine> {
        let Some(cost) = &sub_region.cost else { return Vec::new() };
        let what = |kind| match kind {
            Penalty::Threshold => "the threshold".into(),
            Penalty::Inputs => format!("passing {} in", self.names(&cost.inputs)),
            Penalty::Outputs => format!("passing {} out", self.names(&cost.outputs)),
            Penalty::ExitPhis => format!("passing a value out for {}", self.names(&cost.exit_phis)),
            Penalty::Exits => format!("choosing among the exits {}", self.names(&cost.exits)),
            Penalty::NoReturn => format!("a bonus for {} with no way back", counted(sub_region.blocks.len(), "block")),
        };
        let benefit = CostLine { what: "the code that moves, without terminators".into(), gain: cost.benefit };
        let penalty = cost.items.iter().map(|item| CostLine { what: what(item.kind), gain: -item.amount });
        [benefit].into_iter().chain(penalty).collect()
    }

    /// The function's name, with `@`.
    pub fn function_name(&self) -> String {
        self.splitting.document().name_text("@", self.body.header.name)
    }

    /// The name of a block or a value, with `%`.
    pub fn name(&self, value: impl Into<Value>) -> String {
        self.printer
            .get_or_init(|| Printer::new(self.splitting.document(), self.body, Numbering::AsInFile))
            .value(value)
    }

    /// The first few of these names, as a list.
    pub fn names<V: Into<Value> + Copy>(&self, values: &[V]) -> String {
        listed(values.iter().map(|&value| self.name(value)))
    }

    fn call(&self, inst: Inst) -> String {
        let document = self.splitting.document();
        let callee = self.body[inst].callee_name(&document.pool);
        callee.map_or("indirect call".into(), |name| format!("call of {}", document.name_text("@", name)))
    }

    fn edge(&self, Weights { from, weight, total }: Weights) -> String {
        format!("the edge from {} (weight {weight} of {total})", self.name(from))
    }
}

/// The attributes that a cold function gets.
pub(super) fn attributes(min_size: MinSize) -> &'static str {
    if min_size == MinSize::Added { "`cold minsize`" } else { "`cold`" }
}

fn unextractable(why: Unextractable) -> &'static str {
    match why {
        Unextractable::AddressTaken => "has its address taken",
        Unextractable::Pad => "is an exception pad",
        Unextractable::Invoke => "ends in an `invoke`",
        Unextractable::Resume => "ends in `resume`",
        Unextractable::Token => "defines a token",
    }
}
