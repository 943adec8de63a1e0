//! The machine outliner's groups, from its remarks.

use rustc_hash::FxHashMap;

use super::assembly::{AsmFunction, AsmLine};
use super::links::Origin;
use super::location::{Location, Position};
use super::symbols::is_outlined;
use crate::remarks::{DebugLoc, Remark};

/// A sequence of instructions that repeats, and what the machine outliner decided.
#[derive(Clone, Debug)]
pub struct MachineGroup {
    pub decision: Decision,
    /// In instructions of the machine IR, some of which become several of the assembly, or none.
    pub length: usize,
    pub occurrences: Vec<Occurrence>,
    /// The new function's, or those that were not outlined.
    pub instructions: Result<Vec<AsmLine>, Untold>,
    /// The function of each call of the new function, sorted.
    pub(super) callers: Vec<String>,
}

/// Why the instructions of a group are not known.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum Untold {
    #[error("the outliner decides otherwise in this function when llc resumes from its machine IR")]
    NotReproduced,
    #[error("the remark's length does not fit exactly one sequence")]
    Ambiguous,
    #[error("a later pass has replaced one of them in every place")]
    Replaced,
}

/// What became of a group. The bytes are the outliner's own estimates.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Decision {
    Outlined {
        function: String,
        benefit: i64,
    },
    /// With what all occurrences would take together, either way.
    Missed {
        outlining_cost: i64,
        not_outlining_cost: i64,
    },
}

/// One of a group's places.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Occurrence {
    /// The name of its function.
    pub function: Option<String>,
    /// What its first instruction belongs to, or the first that belongs to anything.
    pub origin: Option<Origin>,
}

impl Occurrence {
    /// The place of some instructions in a function.
    pub(super) fn of<'a>(function: &str, mut lines: impl Iterator<Item = &'a AsmLine> + Clone) -> Self {
        let location = lines.clone().find_map(|line| line.location.clone()).map(Origin::Location);
        Self {
            function: Some(function.into()),
            origin: location.or_else(|| lines.next()?.block.clone().map(Origin::Block)),
        }
    }
}

impl MachineGroup {
    /// The bytes that outlining saves, or would save.
    pub fn gain(&self) -> i64 {
        match self.decision {
            Decision::Outlined { benefit, .. } => benefit,
            Decision::Missed { outlining_cost, not_outlining_cost } => not_outlining_cost - outlining_cost,
        }
    }

    /// Whether the outliner took each of its instructions for one byte, as it does on x86, where it knows no sizes.
    pub fn has_nominal_costs(&self) -> bool {
        let instructions = (self.length * self.occurrences.len()) as i64;
        matches!(self.decision, Decision::Missed { not_outlining_cost, .. } if not_outlining_cost == instructions)
    }

    pub fn is_outlined(&self) -> bool {
        matches!(self.decision, Decision::Outlined { .. })
    }

    /// What a remark tells, if it is one of the machine outliner's. It names the function only of a missed group's
    /// first occurrence.
    pub fn of(remark: &Remark) -> Option<Self> {
        let number = |key| remark.arg(key)?.value.parse::<u32>().ok();
        let listed = remark.args.iter().filter(|arg| arg.key.contains("StartLoc")).map(|arg| arg.location.as_ref());
        let place = |location: Option<&DebugLoc>| {
            let position = location.filter(|it| it.line > 0).map(|it| Position::new(&it.file, it.line, it.column));
            Occurrence { function: None, origin: position.map(|position| Origin::Location(Location::from([position]))) }
        };
        let (decision, first) = match &*remark.name {
            "OutlinedFunction" => {
                let benefit = number("OutliningBenefit")?.into();
                (Decision::Outlined { function: remark.function.to_string(), benefit }, None)
            }
            "NotOutliningCheaper" => {
                let (outlining, not_outlining) = (number("OutliningCost")?, number("NotOutliningCost")?);
                let first =
                    Occurrence { function: Some(remark.function.to_string()), ..place(remark.location.as_ref()) };
                (
                    Decision::Missed { outlining_cost: outlining.into(), not_outlining_cost: not_outlining.into() },
                    Some(first),
                )
            }
            _ => return None,
        };
        let occurrences = first.into_iter().chain(listed.map(place)).collect();
        Some(Self {
            decision,
            length: number("Length")? as usize,
            occurrences,
            instructions: Err(Untold::NotReproduced),
            callers: Vec::new(),
        })
    }
}

/// The function of each place that has one.
pub(super) fn sorted_functions(places: &[Occurrence]) -> Vec<String> {
    let mut functions = Vec::from_iter(places.iter().filter_map(|place| place.function.clone()));
    functions.sort_unstable();
    functions
}

/// The groups of one run of `llc`, in the order of its remarks. Those that were outlined have their instructions. Where
/// the remark has no locations, their places are the calls in the assembly.
pub fn machine_groups(remarks: &[Remark], assembly: &[AsmFunction]) -> Vec<MachineGroup> {
    let outlined = assembly.iter().filter(|function| is_outlined(&function.name));
    let mut calls: FxHashMap<&str, Vec<_>> = outlined.clone().map(|it| (it.symbol.as_str(), Vec::new())).collect();
    for (caller, line) in assembly.iter().flat_map(|caller| caller.instructions().map(move |line| (caller, line))) {
        for word in line.operand_words() {
            calls
                .get_mut(word)
                .into_iter()
                .for_each(|calls| calls.push(Occurrence::of(&caller.name, [line].into_iter())));
        }
    }
    let functions: FxHashMap<_, _> = outlined.map(|function| (&function.name, function)).collect();
    let with_code = |mut group: MachineGroup| {
        if let Decision::Outlined { function, .. } = &group.decision
            && let Some(function) = functions.get(function)
        {
            group.instructions = Ok(function.instructions().cloned().collect());
            let calls = &calls[function.symbol.as_str()];
            group.callers = sorted_functions(calls);
            if calls.len() == group.occurrences.len() && group.occurrences.iter().all(|place| place.origin.is_none()) {
                group.occurrences.clone_from(calls);
            }
        }
        group
    };
    remarks.iter().filter_map(MachineGroup::of).map(with_code).collect()
}
