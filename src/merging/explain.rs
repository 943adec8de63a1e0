//! The plan in words, and as a report.

use serde::Serialize;

use super::estimate::Entrance;
use super::fate::{Fate, Refusal};
use super::plan::{FunctionPair, Merging};
use crate::outline::findings::Cost;
use crate::syntax::Global;
use crate::wording::{Tense, counted, effect};

/// The version of the report's format.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    pairs: Vec<PairReport<'a>>,
    refused: Vec<RefusalReport>,
}

#[derive(Serialize)]
struct PairReport<'a> {
    functions: [String; 2],
    fate: &'static str,
    why: String,
    merged_as: Option<String>,
    /// The functions that go, since their callers call the merged one.
    removed: Vec<String>,
    matched: usize,
    unmatched: [usize; 2],
    gain: i64,
    cost: &'a Cost,
}

#[derive(Serialize)]
struct RefusalReport {
    function: String,
    fate: &'static str,
    why: String,
}

impl Merging {
    fn symbol(&self, function: Global) -> String {
        self.document().pool.spelling(self.document().name(function)).into()
    }

    /// "saves 12 bytes".
    pub(crate) fn effect(&self, pair: &FunctionPair) -> String {
        effect(pair.cost.gain(), "byte", Tense::Present)
    }

    pub(super) fn alignment_text(
        &self,
        FunctionPair { matched, unmatched: [first, second], .. }: &FunctionPair,
    ) -> String {
        format!(
            "{} in common, {first} only in the first and {second} only in the second",
            counted(*matched, "instruction")
        )
    }

    /// One line on a pair: its functions and its alignment.
    pub fn headline(&self, pair: &FunctionPair) -> String {
        let [first, second] = pair.functions.map(|function| self.document().title(function));
        format!("{first} and {second}: {}", self.alignment_text(pair))
    }

    /// A pair's fate, as a clause.
    pub fn explain(&self, pair: &FunctionPair) -> String {
        match pair.fate {
            Fate::Merged => format!("merged into @{}, which {}", self.name_for(pair), self.effect(pair)),
            Fate::Unprofitable => format!("not merged, as that {}", self.effect(pair)),
            Fate::Taken(function) => {
                format!("not merged, as {} saves more with another function", self.document().title(function))
            }
            Fate::Frame => "not merged, as the locals of both would swell the stack frame of one".into(),
            Fate::TailCall => {
                "not merged, as a tail call must remain one, and could not with the flag or the frame".into()
            }
            Fate::Spared => "not merged, as the link showed a swollen stack frame or another section".into(),
            Fate::FailedCheck => "not merged, as the result was not proved right".into(),
        }
    }

    /// What became of a function, as a sentence.
    pub fn outcome(&self, function: Global) -> String {
        let best = self.pairs_of(function).next().map(|index| &self.pairs()[index]);
        let what = match (self.refusals.get(&function), best) {
            (Some(&refusal), _) => format!("is merged with nothing, as {}", self.refusal_text(function, refusal)),
            (None, None) => "has too little in common with any function of its result type, section and target".into(),
            (None, Some(pair)) => {
                let partner = self.document().title(pair.functions[usize::from(pair.functions[0] == function)]);
                match pair.fate {
                    Fate::Merged => format!("is merged with {partner}, which {}", self.effect(pair)),
                    _ => format!("is most like {partner}, but is {}", self.explain(pair)),
                }
            }
        };
        format!("{} {what}.", self.document().title(function))
    }

    fn refusal_text(&self, function: Global, refusal: Refusal) -> String {
        match refusal {
            Refusal::Broken => "it is not valid IR".into(),
            Refusal::Excluded => "it is excluded, or some of its code is".into(),
            Refusal::Host(barrier) => format!("it {}", barrier.predicate()),
            Refusal::Hot => "it is compiled for speed, or is hot (--slowdown 100 allows it)".into(),
            Refusal::Header(what) => format!("it {what}"),
            Refusal::Instruction(inst, why) => {
                let (document, data) = (self.document(), self.document().function(function).ok().map(|it| &it[inst]));
                let line = data.and_then(|data| data.origin.span()).map_or(0, |span| document.line_of(span.start));
                format!("its `{}` in line {line} cannot move: {why}", data.map_or("", |data| data.op.keyword()))
            }
        }
    }

    /// The whole plan, for JSON.
    pub fn report(&self) -> impl Serialize + '_ {
        let of_pair = |pair| {
            let pair: &FunctionPair = pair;
            let is_merged = pair.fate == Fate::Merged;
            let gone = pair
                .functions
                .iter()
                .zip(&pair.entrances)
                .filter(|it| is_merged && matches!(it.1, Entrance::Direct(_)));
            PairReport {
                functions: pair.functions.map(|function| self.symbol(function)),
                fate: pair.fate.into(),
                why: self.explain(pair),
                merged_as: is_merged.then(|| self.name_for(pair)),
                removed: gone.map(|(&function, _)| self.symbol(function)).collect(),
                matched: pair.matched,
                unmatched: pair.unmatched,
                gain: pair.cost.gain(),
                cost: &pair.cost,
            }
        };
        let of_refusal = |(&function, &refusal): (&Global, &Refusal)| RefusalReport {
            function: self.symbol(function),
            fate: refusal.into(),
            why: self.refusal_text(function, refusal),
        };
        Report {
            version: VERSION,
            pairs: self.pairs().iter().map(of_pair).collect(),
            refused: self.refusals.iter().map(of_refusal).collect(),
        }
    }
}
