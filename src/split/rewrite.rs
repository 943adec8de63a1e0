//! Carrying a plan out.

use std::sync::Arc;

use rayon::prelude::*;

use super::explain::Narrator;
use super::findings::{FunctionFate, SubRegionId};
use super::planning::with_cold_attributes;
use super::scope::Scope;
use super::splitting::{Change, Splitting};
use crate::extract::{Interface, Refusal, Siblings, extract_all};
use crate::syntax::{Document, Global};
use crate::trace::Trace;

impl Splitting {
    /// The module with these `changes` of `scope`, and the interface of each new function. Nothing validates it.
    /// A trace tells of the first extraction.
    ///
    /// This fails only for a sub-region that the plan has dropped, and that may not move.
    pub(crate) fn rewrite(
        &self,
        scope: Scope,
        changes: &[Change],
        trace: &mut Trace,
    ) -> Result<(Document, Vec<Interface>), Refusal> {
        let focus = trace.is_recording().then(|| self.focus(scope, changes)).flatten();
        let narrator = focus.and_then(|focus| Narrator::new(self, focus));
        narrator.iter().for_each(|narrator| narrator.planning(trace));

        let sub_regions: Vec<_> = changes.iter().filter_map(|change| change.sub_region()).collect();
        let mut plans = Vec::new();
        for ids in sub_regions.chunk_by(|first, second| first.function == second.function) {
            let siblings = Arc::new(Siblings::new(ids.iter().map(|&id: &SubRegionId| self[id].blocks[0])));
            for &id in ids {
                plans.push(self.extraction(id, siblings.clone())?);
            }
        }
        let (mut document, mut interfaces) = (self.document().clone(), Vec::new());
        if let Some((narrator, first)) = narrator.as_ref().zip(plans.first()) {
            narrator.extraction(trace);
            interfaces.push(trace.nested(|trace| first.apply(&mut document, trace)).interface);
        }
        interfaces.extend(extract_all(&mut document, &plans[interfaces.len()..]));
        narrator.iter().for_each(|narrator| narrator.other_extractions(&document, &interfaces, trace));

        let marks = changes.iter().filter(|change| matches!(change, Change::Mark(_)));
        let marked: Vec<_> = marks.map(|change| change.function()).collect();
        self.mark(&mut document, &marked);
        narrator.iter().for_each(|narrator| narrator.marking(&document, &marked, trace));
        Ok((document, interfaces))
    }

    fn mark(&self, document: &mut Document, functions: &[Global]) {
        let marked = |&global: &Global| {
            let FunctionFate::Marked(_, min_size) = self[global].fate else { return None };
            let mut function = self.document().function(global).ok()?.clone_with_room(0);
            function.header.attrs = with_cold_attributes(&self.document().pool, function.header.attrs, min_size);
            Some((global, function))
        };
        let marked: Vec<_> = functions.par_iter().filter_map(marked).collect();
        marked.into_iter().for_each(|(global, function)| document.set_function(global, function));
    }
}
