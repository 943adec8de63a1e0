//! The list: a row for each sub-region, for each cold block that has none, and for each function that is not searched.

use std::sync::Arc;

use crate::ir::Block;
use crate::split::{ColdBlockId, Fate, FunctionFate, FunctionPlan, Outcome, Scope, Splitting};
use crate::syntax::Global;
use crate::transform::Split;
use crate::tui::look::{Rich, Role};
use crate::tui::subject::Subject;
use crate::workspace::title;

/// A fate in one word. The list is in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Split,
    Unsound,
    /// Only LLVM takes it for cold.
    Hot,
    Unprofitable,
    Refused,
    Overlapped,
    #[strum(to_string = "wholly cold")]
    WhollyCold,
    Skipped,
}

impl Verdict {
    fn of_sub_region(fate: &Fate) -> Self {
        match fate {
            Fate::Split => Self::Split,
            Fate::Unsound(_) => Self::Unsound,
            Fate::Hot => Self::Hot,
            Fate::Unprofitable => Self::Unprofitable,
            Fate::Overlap(_) => Self::Overlapped,
            Fate::ColdFunction => Self::WhollyCold,
            Fate::Unreachable
            | Fate::Ineligible(_)
            | Fate::TooManyParameters
            | Fate::InvalidCost(_)
            | Fate::FailedCheck => Self::Refused,
        }
    }

    /// A sign and a word, so that it does not rest on colour.
    pub fn badge(self) -> Rich {
        let (sign, role) = match self {
            Self::Split | Self::WhollyCold => ('✓', Role::Good),
            Self::Unsound | Self::Hot => ('!', Role::Error),
            Self::Refused => ('✗', Role::Warning),
            Self::Unprofitable | Self::Overlapped | Self::Skipped => ('·', Role::Dim),
        };
        Rich::new(role, format!("{sign} {:<13}", self.to_string()))
    }
}

/// One line of the list.
#[derive(Clone)]
pub struct Row {
    pub scope: Scope,
    pub global: Global,
    pub verdict: Verdict,
    pub gain: Option<i64>,
    /// Its blocks, the header first. A whole function lists none.
    pub blocks: Vec<Block>,
    /// The names of its function and its header, by which it is found again after a reload.
    pub function: String,
    pub header: String,
}

/// A plan with its rows.
pub struct Results {
    pub splitting: Arc<Splitting>,
    pub rows: Vec<Row>,
}

impl Results {
    pub fn of(splitting: Splitting) -> Self {
        let mut rows: Vec<_> = splitting.functions().iter().flat_map(|plan| rows_of(&splitting, plan)).collect();
        rows.sort_by_key(|row| row.verdict);
        Self { splitting: Arc::new(splitting), rows }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows.partition_point(|row| row.verdict <= verdict) - self.rows.partition_point(|row| row.verdict < verdict)
    }

    pub fn subject(&self, scope: Scope) -> Subject {
        Subject::new(Split::new(self.splitting.clone(), scope))
    }
}

fn rows_of(splitting: &Splitting, plan: &FunctionPlan) -> Vec<Row> {
    let (global, explainer) = (plan.global, splitting.explain(plan.global));
    let row = |scope, verdict, gain, blocks: Vec<Block>| {
        let header = explainer.as_ref().zip(blocks.first()).map(|(it, &block)| it.name(block)).unwrap_or_default();
        Row { scope, global, verdict, gain, blocks, function: title(splitting.document(), global), header }
    };
    let of_function = match plan.fate {
        FunctionFate::Searched => None,
        FunctionFate::Marked(..) => Some(Verdict::WhollyCold),
        FunctionFate::Skipped(_) | FunctionFate::Broken | FunctionFate::FailedCheck => Some(Verdict::Skipped),
    };
    let of_cold_block = |id: ColdBlockId| {
        let verdict = match splitting[id].outcome {
            Outcome::Cut | Outcome::ColdFunction(_) => return None,
            Outcome::HotFunction(_) => Verdict::Hot,
            Outcome::Empty | Outcome::Abandoned(_) | Outcome::TooManyRegions => Verdict::Refused,
        };
        Some(row(Scope::ColdBlock(id), verdict, None, vec![splitting[id].block]))
    };
    let of_sub_regions = plan.sub_region_ids().map(|id| {
        let (sub_region, gain) = (&splitting[id], splitting[id].cost.as_ref().map(|cost| cost.gain()));
        row(Scope::SubRegion(id), Verdict::of_sub_region(&sub_region.fate), gain, sub_region.blocks.clone())
    });
    (of_function.map(|verdict| row(Scope::Function(global), verdict, None, Vec::new())).into_iter())
        .chain(of_sub_regions)
        .chain(plan.cold_block_ids().filter_map(of_cold_block))
        .collect()
}
