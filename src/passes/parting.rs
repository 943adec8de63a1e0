//! The pass after which two functions no longer match.
//!
//! LLVM takes one function through many passes before it starts on the next, so the order of the log is of no use. The
//! two lists of passes are aligned by name, and the functions are compared after each pass at the same place in the
//! pipeline. They match by the rules of LLVM's similarity analysis, which need nothing from the rest of the module.

use std::sync::Arc;

use rayon::prelude::*;
use similar::{Algorithm, capture_diff_slices};

use super::history::History;
use super::step::Effect;
use super::text::{Erased, code_lines, essence};
use super::version::{Extent, Version};
use crate::outline::{Options, Policy, Survey};
use crate::similar::{Candidate, Difference};
use crate::syntax::Document;

/// Where two functions part.
#[derive(Debug)]
pub struct Parting {
    /// How it ends.
    pub likeness: Likeness,
    /// The answer, in a sentence or two.
    pub answer: String,
    /// For each function, the index of the step that the answer is about.
    pub steps: [usize; 2],
    /// A module of the two functions after those steps.
    pub survey: Survey,
    /// Their instructions in that.
    pub ranges: [Candidate; 2],
}

/// Whether two functions match.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Likeness {
    /// They do after some pass, and never again after the next.
    Lost,
    /// They do in the last dumps of their IR.
    Kept,
    /// They do after no pass.
    Never,
}

/// Why two functions cannot be compared.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Incomparable {
    #[error("name two different functions")]
    Same,
    #[error("the log has no IR of both functions that parses")]
    NoIr,
}

/// A place in the pipeline.
#[derive(Clone, Copy)]
struct Point {
    /// The last step of each function.
    steps: [usize; 2],
    /// The function whose step names the pass.
    owner: usize,
}

impl Parting {
    /// Compares two functions of one module.
    pub fn of(histories: [&History; 2]) -> Result<Self, Incomparable> {
        if histories[0].symbol == histories[1].symbol {
            return Err(Incomparable::Same);
        }
        let points = points(histories);
        let judged: Vec<_> =
            points.par_iter().filter_map(|&it| Some((it, matches(&together(histories, it)?)))).collect();
        let (likeness, index) = match judged.iter().rposition(|&(_, matches)| matches) {
            None => (Likeness::Never, 0),
            Some(last) if last + 1 == judged.len() => (Likeness::Kept, last),
            Some(last) => (Likeness::Lost, last + 1),
        };
        let title = |point: Point| {
            let (history, step) = (histories[point.owner], &histories[point.owner].steps[point.steps[point.owner]]);
            match &step.includes[..] {
                _ if step.follows_gap => format!("{} and the passes before it that are not in the log", step.title()),
                [] => step.title().to_owned(),
                includes if step.pass.is_none() => history.titles(includes),
                includes => format!("{} and the loop passes before it ({})", step.title(), history.titles(includes)),
            }
        };
        let point = judged.get(index).ok_or(Incomparable::NoIr)?.0;
        let mut answer = match likeness {
            Likeness::Never => "They match after no pass of the log. These are their first dumps.".into(),
            Likeness::Kept => "They still match in the last dumps of their IR.".into(),
            Likeness::Lost => {
                format!("They no longer match after {}{}.", title(point), which_changed(histories, point))
            }
        };
        if let Some(pair) = judged[..index].windows(2).find(|pair| pair[0].1 && !pair[1].1) {
            answer += &format!(" They first differed after {}, but matched again later.", title(pair[1].0));
        }
        let (survey, ranges) = together(histories, point).ok_or(Incomparable::NoIr)?;
        Ok(Self { likeness, answer, steps: point.steps, survey, ranges })
    }
}

fn which_changed(histories: [&History; 2], point: Point) -> String {
    let step = |side: usize| &histories[side].steps[point.steps[side]];
    match [0, 1].map(|side| step(side).effect != Effect::Idle && step(side).pass == step(point.owner).pass) {
        [true, true] => ", which changed both".into(),
        _ => format!(", which changed only @{}", histories[point.owner].symbol),
    }
}

/// The places at which the IR of either function changes, in the order of the pipeline.
fn points(histories: [&History; 2]) -> Vec<Point> {
    let shows_ir = |history: &History, index: usize| {
        history.steps[index].versions.after.as_ref().is_some_and(|it| it.extent == Extent::Function)
            && history.steps[index].effect != Effect::NotPrinted
    };
    let steps = histories.map(|history| Vec::from_iter((0..history.steps.len()).filter(|&it| shows_ir(history, it))));
    let names = [0, 1].map(|side| Vec::from_iter(steps[side].iter().map(|&index| &histories[side].steps[index].pass)));
    let (mut points, mut latest) = (Vec::new(), [None; 2]);
    let mut advance = |taken: [Option<usize>; 2]| {
        let taken = [0, 1].map(|side| taken[side].map(|nth| steps[side][nth]));
        latest = [0, 1].map(|side| taken[side].or(latest[side]));
        let changes = |&side: &usize| taken[side].is_some_and(|it| histories[side].steps[it].effect != Effect::Idle);
        if let ([Some(first), Some(second)], Some(owner)) = (latest, (0..2).find(changes)) {
            points.push(Point { steps: [first, second], owner });
        }
    };
    for run in capture_diff_slices(Algorithm::Myers, &names[0], &names[1]) {
        if run.tag() == similar::DiffTag::Equal {
            run.old_range().zip(run.new_range()).for_each(|(first, second)| advance([Some(first), Some(second)]));
        } else {
            run.old_range().for_each(|first| advance([Some(first), None]));
            run.new_range().for_each(|second| advance([None, Some(second)]));
        }
    }
    points
}

/// A module of the two functions at a point, and their instructions, if both parse.
fn together(histories: [&History; 2], point: Point) -> Option<(Survey, [Candidate; 2])> {
    let version = |side: usize| histories[side].steps[point.steps[side]].versions.after.clone();
    let versions: [Arc<Version>; 2] = [version(0)?, version(1)?];
    let lines = versions.iter().flat_map(|version| code_lines(version.text()));
    let code = Vec::from_iter(lines.flat_map(|line| essence(line, Erased::ModuleNumbers).into_iter().chain([b'\n'])));
    let document = Document::open([histories[0].types.needed_by(&code), code].concat());
    let survey = Survey::without_groups(&document, &Options { policy: Policy::Llvm, ..Options::default() });
    let [first, second] = survey.sequence().bodies() else { return None };
    let ranges = [first, second].map(|body| body.window(0..body.insts().len()).into());
    Some((survey, ranges))
}

/// Instructions that match nothing, such as `ret`, only have to be alike.
fn matches((survey, ranges): &(Survey, [Candidate; 2])) -> bool {
    survey.first_mismatch(*ranges).is_none_or(|mismatch| matches!(mismatch.difference, Difference::Cut(_)))
}
