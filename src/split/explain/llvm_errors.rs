//! What LLVM 22 gets wrong, where that applies.

use std::sync::Arc;

use super::sentences::Explainer;
use crate::extract::{Interface, Reason, Siblings};
use crate::split::findings::{Cause, ColdBlock, Fate, FunctionFate, MinSize, Outcome, SubRegion, SubRegionId};
use crate::split::scope::Scope;
use crate::split::splitting::{Children, Splitting};
use crate::trace::{LlvmError, Severity};

impl Splitting {
    /// All that LLVM gets wrong within `scope`, each with its place in words, the gravest first.
    pub fn llvm_errs(&self, scope: Scope, children: &Children) -> Vec<(String, LlvmError)> {
        let plans = self.functions().iter().filter(|plan| scope.function().is_none_or(|it| it == plan.global));
        let mut errors = Vec::new();
        for words in plans.filter_map(|plan| self.explain(plan.global)) {
            for id in words.plan.sub_region_ids().filter(|&id| !matches!(scope, Scope::SubRegion(it) if it != id)) {
                let place = || match &self[id].fate {
                    Fate::Unsound(refusal) => format!("in {}, {refusal}", words.function_name()),
                    _ => words.place(self[id].blocks[0]),
                };
                errors.extend(words.sub_region_errs(&self[id], children.get(&id)).into_iter().map(|it| (place(), it)));
            }
            if !matches!(scope, Scope::SubRegion(_)) {
                let of_regions = words.plan.cold_blocks.iter().flat_map(|cold| words.cold_block_errs(cold));
                errors.extend(of_regions.chain(words.function_errs()).map(|error| (words.function_name(), error)));
            }
        }
        errors.sort_by_key(|(_, error)| error.severity);
        errors
    }
}

impl Explainer<'_> {
    /// What LLVM gets wrong in marking the function.
    pub fn function_errs(&self) -> Vec<LlvmError> {
        let FunctionFate::Marked(_, min_size) = self.plan.fate else { return Vec::new() };
        Vec::from_iter(min_size_error(min_size))
    }

    /// What LLVM gets wrong in growing a region.
    pub fn cold_block_errs(&self, cold: &ColdBlock) -> Vec<LlvmError> {
        let ours = match (cold.outcome, cold.cause) {
            (Outcome::HotFunction(_), _) => Some("Here it is left alone; --split-joins follows LLVM."),
            (Outcome::ColdFunction(_), Cause::HotJoin(_)) => Some(AS_ASKED),
            _ => None,
        };
        Vec::from_iter(ours.map(|ours| self.hot_join_error(cold, "makes the whole function `cold minsize`", ours)))
    }

    /// What LLVM gets wrong in splitting the sub-region with this index, the gravest first. If it is split, this runs the
    /// first phases of its extraction.
    pub fn llvm_errs(&self, index: usize) -> Vec<LlvmError> {
        let (id, document) = (SubRegionId { function: self.plan.global, index }, self.splitting.document());
        let extraction = || self.splitting.extraction(id, Arc::new(Siblings::new([]))).ok();
        let sub_region = &self.plan.sub_regions[index];
        let interface = (sub_region.fate == Fate::Split).then(extraction).flatten().map(|plan| plan.preview(document));
        self.sub_region_errs(sub_region, interface.as_ref())
    }

    /// The same, given the interface of its function. Without that, the errors of the extractor are left out.
    pub fn sub_region_errs(&self, sub_region: &SubRegion, interface: Option<&Interface>) -> Vec<LlvmError> {
        let cold = &self.plan.cold_blocks[sub_region.cold_block];
        let hot_join = |ours| self.hot_join_error(cold, "moves hot code to a cold function", ours);
        let mut errors = interface.map(|interface| interface.llvm_errs.clone()).unwrap_or_default();
        match &sub_region.fate {
            Fate::Hot => errors.push(hot_join("Here it stays; --split-joins follows LLVM.")),
            Fate::Unsound(refusal) => errors.push(refusal_error(refusal.reason)),
            Fate::Split => {
                errors.extend(min_size_error(sub_region.min_size));
                errors.extend(matches!(cold.cause, Cause::HotJoin(_)).then(|| hot_join(AS_ASKED)));
            }
            _ => {}
        }
        errors.sort_by_key(|error| error.severity);
        errors
    }

    fn hot_join_error(&self, cold: &ColdBlock, harm: &str, ours: &str) -> LlvmError {
        let name = self.name(cold.block);
        let text =
            format!("LLVM 22 takes {name} for cold although the likely path leads there too, and {harm}. {ours}");
        LlvmError { severity: Severity::Slower, text }
    }
}

const AS_ASKED: &str = "With --split-joins, so does irx-tui.";

fn min_size_error(min_size: MinSize) -> Option<LlvmError> {
    let (severity, harm) = match min_size {
        MinSize::Added => return None,
        MinSize::OptDebug => (Severity::InvalidIr, " to `optdebug` code, and writes invalid IR"),
        MinSize::NeedsHelper => (Severity::Risk, ", so the code may call a helper that is not linked in"),
    };
    Some(LlvmError { severity, text: format!("LLVM 22 adds `minsize`{harm}. Here it gets only `cold`.") })
}

fn refusal_error(reason: Reason) -> LlvmError {
    use Reason::*;
    let severity = match reason {
        CannotCross | DeadCode | Deoptimize | SwiftError | TerminatorOutput | Unstorable => Severity::InvalidIr,
        IndirectBranch | OwnFrame | ReturnsTwice => Severity::WrongResult,
        _ => Severity::Risk,
    };
    LlvmError { severity, text: reason.llvm_errs().unwrap_or("LLVM 22 extracts this all the same.").into() }
}
