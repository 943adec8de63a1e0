//! What is shared in a whole program: its repeats are outlined, its runs rolled, and its similar functions merged.
//!
//! In this order, each sees only what those before it have left, and takes nothing from them.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::unescaped_text;
use crate::merging::{self, Merging};
use crate::outline::{Fate, Finding, Options, Progress, Survey};
use crate::rolling::{self, Rolling};
use crate::syntax::{Document, Global};
use crate::trace::Trace;
use crate::transform::{self, Applied, Merge, Outline, Roll, Transform};

/// A second round merges functions that were merged in the first. A third finds next to nothing.
const MERGING_ROUNDS: usize = 2;

pub struct Plan {
    pub survey: Survey,
    /// The symbol of the function of each loop that is rolled.
    rolled: Vec<String>,
    /// For the symbol of each function that is merged, that of the merged function.
    merged_into: BTreeMap<String, String>,
    /// Whether only those may be rolled and merged. So each attempt shares less than the one before, and they come to an end.
    is_fixed: bool,
}

impl Plan {
    pub fn new(document: &Document, options: &Options) -> Self {
        let survey = Survey::new(document, options, &Progress::default()).expect("nothing cancels it");
        Self { survey, rolled: Vec::new(), merged_into: BTreeMap::new(), is_fixed: false }
    }

    /// The smaller module, unless nothing is shared.
    pub fn apply(&mut self) -> Option<Document> {
        let (outlined, dropped) = apply(&Outline::winners(&self.survey));
        self.survey.withdraw(&dropped);
        let rolled = self.roll(read_again(outlined));
        let merged = self.merge(rolled);
        self.is_fixed = true;
        (self.survey.winners().len() + self.rolled.len() + self.merged_into.len() > 0).then_some(merged)
    }

    fn roll(&mut self, input: Document) -> Document {
        let mut rolling =
            Rolling::new(&input, self.survey.options(), &Progress::default()).expect("nothing cancels it");
        let symbols =
            |rolling: &Rolling| Vec::from_iter(rolling.winners().iter().map(|it| symbol(&input, it.function)));
        let new = symbols(&rolling).into_iter().zip(0..).filter(|(it, _)| self.is_fixed && !self.rolled.contains(it));
        rolling.withdraw(&Vec::from_iter(new.map(|(_, index)| index)), rolling::Fate::Spared);
        let (document, dropped) = apply(&Roll::winners(&rolling));
        rolling.withdraw(&dropped, rolling::Fate::FailedCheck);
        self.rolled = symbols(&rolling);
        document
    }

    fn merge(&mut self, mut document: Document) -> Document {
        let mut merged_into = BTreeMap::new();
        for _ in 0..MERGING_ROUNDS {
            let input = read_again(document.clone());
            let mut merging =
                Merging::new(&input, self.survey.options(), &Progress::default()).expect("nothing cancels it");
            let is_new = |pair: &merging::FunctionPair| {
                pair.functions
                    .iter()
                    .any(|&it| self.merged_into.get(&symbol(&input, it)) != Some(&merging.name_for(pair)))
            };
            let new = merging.winners().iter().enumerate().filter(|(_, pair)| self.is_fixed && is_new(pair));
            merging.withdraw(&Vec::from_iter(new.map(|(index, _)| index)), merging::Fate::Spared);
            if merging.winners().is_empty() {
                break;
            }
            let dropped;
            (document, dropped) = apply(&Merge::winners(&merging));
            merging.withdraw(&dropped, merging::Fate::FailedCheck);
            for pair in merging.winners() {
                merged_into.extend(pair.functions.map(|function| (symbol(&input, function), merging.name_for(pair))));
            }
        }
        self.merged_into = merged_into;
        document
    }

    /// Keeps the functions with these symbols from being merged, and those that are not merged from all else.
    pub fn spare(&mut self, symbols: &BTreeSet<String>) {
        let (merged, others): (BTreeSet<_>, BTreeSet<_>) =
            symbols.iter().partition(|&it| self.merged_into.contains_key(it));
        let homes = BTreeSet::from_iter(merged.into_iter().flat_map(|it| self.homes(it).skip(1)).map(String::from));
        self.merged_into.retain(|_, home| !homes.contains(home));
        self.rolled.retain(|function| !others.contains(function));
        let document = self.survey.document();
        let functions = document.definitions().filter(|&global| others.contains(&symbol(document, global)));
        self.survey.spare(&functions.collect());
    }

    pub fn rolled_loops(&self) -> usize {
        self.rolled.len()
    }

    pub fn merged_pairs(&self) -> usize {
        self.merged_into.len() / 2
    }

    /// The symbol of the function that has the code of this one now.
    pub fn home_of<'a>(&'a self, symbol: &'a str) -> &'a str {
        self.homes(symbol).last().unwrap_or(symbol)
    }

    /// The symbol, and then that of each merged function that its code has gone into.
    fn homes<'a>(&'a self, symbol: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(symbol), |&it| self.merged_into.get(it).map(String::as_str))
    }

    /// The symbols of the functions that outlining makes.
    pub fn shared_functions(&self) -> impl Iterator<Item = &str> {
        self.survey.winners().iter().map(shared_symbol)
    }

    /// Each function that has changed, with a function that has code of it now.
    pub fn moves(&self) -> impl Iterator<Item = Move<'_>> {
        let survey = &self.survey;
        let outlined = survey.winners().iter().flat_map(move |winner| {
            let hosts =
                winner.with_fate(Fate::Outlined).map(|it| symbol(survey.document(), survey.window(it).body.global));
            hosts.map(move |from| Move { from, to: self.home_of(shared_symbol(winner)) })
        });
        outlined.chain(
            self.merged_into.keys().chain(&self.rolled).map(|from| Move { from: from.clone(), to: self.home_of(from) }),
        )
    }
}

/// Code that has changed its function, by their symbols.
pub struct Move<'a> {
    pub from: String,
    pub to: &'a str,
}

/// A plan needs a document without edits.
fn read_again(document: Document) -> Document {
    if document.edited().next().is_some() { Document::open(document.to_bytes()) } else { document }
}

/// The result, and the parts that were dropped from it.
fn apply(transform: &dyn Transform) -> (Document, Vec<usize>) {
    let applied = transform::run(transform, &Progress::default(), &mut Trace::off());
    let Applied { document, dropped, .. } = applied.expect("nothing cancels it");
    (document, dropped.iter().map(|dropped| dropped.part).collect())
}

fn symbol(document: &Document, global: Global) -> String {
    unescaped_text(document.pool.stem(document.name(global)))
}

fn shared_symbol(winner: &Finding) -> &str {
    winner.merge.as_ref().and_then(|merge| merge.name.as_deref()).unwrap_or_default()
}
