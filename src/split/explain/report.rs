//! A plan as data.

use serde::Serialize;

use super::sentences::{CostLine, Explainer};
use crate::extract::Interface;
use crate::ir::Block;
use crate::split::findings::{ColdBlock, Direction, Stop, SubRegionId};
use crate::split::splitting::{Children, Splitting};
use crate::trace::LlvmError;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    policy: &'static str,
    /// The greatest cold count, if the module has a profile.
    cold_count: Option<u64>,
    functions: Vec<FunctionReport<'a>>,
}

#[derive(Serialize)]
struct FunctionReport<'a> {
    function: String,
    fate: &'static str,
    reason: String,
    unlike_llvm: Vec<LlvmError>,
    cold_blocks: Vec<ColdBlockReport<'a>>,
}

#[derive(Serialize)]
struct ColdBlockReport<'a> {
    block: String,
    line: Option<usize>,
    cause: &'static str,
    reason: String,
    region: Vec<String>,
    stops: Vec<StopReport>,
    outcome: &'static str,
    unlike_llvm: Vec<LlvmError>,
    sub_regions: Vec<SubRegionReport<'a>>,
}

#[derive(Serialize)]
struct StopReport {
    block: String,
    direction: Direction,
    limit: &'static str,
}

#[derive(Serialize)]
struct SubRegionReport<'a> {
    blocks: Vec<String>,
    fate: &'static str,
    reason: String,
    benefit: Option<i64>,
    penalty: Option<i64>,
    cost: Vec<CostLine>,
    unlike_llvm: Vec<LlvmError>,
    extracted: Option<&'a Interface>,
}

impl Splitting {
    /// Every function, cold block and sub-region with its fate. `children` are the functions that were made.
    pub fn report<'a>(&self, children: &'a Children) -> impl Serialize + use<'a> {
        let functions = self.functions().iter().filter_map(|plan| Some(self.explain(plan.global)?.report(children)));
        Report { version: 1, policy: "split", cold_count: self.summary.cold_count, functions: functions.collect() }
    }
}

impl Explainer<'_> {
    fn report<'a>(&self, children: &'a Children) -> FunctionReport<'a> {
        FunctionReport {
            function: self.body.pool().spelling(self.body.header.name).into(),
            fate: self.plan.fate.into(),
            reason: format!("it {}", self.function()),
            unlike_llvm: self.function_errs(),
            cold_blocks: self.plan.cold_blocks.iter().map(|cold| self.cold_block_report(cold, children)).collect(),
        }
    }

    fn cold_block_report<'a>(&self, cold: &ColdBlock, children: &'a Children) -> ColdBlockReport<'a> {
        let stop =
            |&Stop { block, direction, limit }| StopReport { block: self.name(block), direction, limit: limit.into() };
        ColdBlockReport {
            block: self.name(cold.block),
            line: self.body[cold.block].origin.span().map(|span| self.splitting.document().line_of(span.start)),
            cause: cold.cause.into(),
            reason: self.cause(cold),
            region: cold.region().map(|block| self.name(block)).collect(),
            stops: cold.growth.stops.iter().map(stop).collect(),
            outcome: cold.outcome.into(),
            unlike_llvm: self.cold_block_errs(cold),
            sub_regions: cold.sub_regions.clone().map(|index| self.sub_region_report(index, children)).collect(),
        }
    }

    fn sub_region_report<'a>(&self, index: usize, children: &'a Children) -> SubRegionReport<'a> {
        let sub_region = &self.plan.sub_regions[index];
        let extracted = children.get(&SubRegionId { function: self.plan.global, index });
        SubRegionReport {
            blocks: sub_region.blocks.iter().map(|&block: &Block| self.name(block)).collect(),
            fate: (&sub_region.fate).into(),
            reason: self.fate(sub_region),
            benefit: sub_region.cost.as_ref().map(|cost| cost.benefit),
            penalty: sub_region.cost.as_ref().map(|cost| cost.penalty()),
            cost: self.cost(sub_region),
            unlike_llvm: self.sub_region_errs(sub_region, extracted),
            extracted,
        }
    }
}
