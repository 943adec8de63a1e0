//! Compiling a survey's winners, and keeping what really saves bytes.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

use super::groups::Survey;
use crate::outline::findings::{Fate, Finding};
use crate::outline::plan::{Convention, Merge, fewest_parameters};
use crate::outline::rewrite::rewrite;
use crate::progress::Progress;
use crate::syntax::{Document, Global};
use crate::trace::Trace;

/// One for each choice of regions that is compiled.
const ROUNDS: [&str; 4] = ["compiling, 1 of 4", "compiling, 2 of 4", "compiling, 3 of 4", "compiling, 4 of 4"];

/// Something that knows how large a module is once it is compiled.
pub trait Measure: Sync {
    /// Why a module could not be measured.
    type Error: Send;

    /// The bytes of `document`.
    fn bytes(&self, document: &Document) -> Result<CompiledSize, Self::Error>;
}

/// The size of a compiled module.
#[derive(Clone, Debug, Default)]
pub struct CompiledSize {
    /// Code, unwind tables and data.
    pub total: u64,
    /// The code and the unwind entry of each function, by its symbol.
    pub functions: FxHashMap<String, u64>,
}

impl CompiledSize {
    fn of(&self, document: &Document, global: Global) -> Option<f64> {
        self.functions.get(&*document.pool.spelling(document.name(global))).map(|&bytes| bytes as f64)
    }
}

/// For each winner, the indices of the members of its merge that are kept.
type KeptMembers = Vec<Vec<usize>>;

impl Survey {
    /// How many stages [`measure`](Self::measure) reports at most.
    pub const MEASURING_ROUNDS: usize = ROUNDS.len();

    /// Drops the winners and the members that save nothing, and gives the bytes that the rest saves.
    ///
    /// The whole module is compiled for each choice and the smallest is kept, so the result is never the larger one.
    pub fn measure<M: Measure>(&mut self, compiler: &M, progress: &Progress) -> Result<u64, M::Error> {
        let all = |finding: &Finding| (0..finding.with_fate(Fate::Outlined).count()).collect();
        let mut choice: KeptMembers = self.winners().iter().map(all).collect();
        let mut best = (0, vec![Vec::new(); choice.len()]);
        let mut before = None::<CompiledSize>;
        for stage in ROUNDS {
            if choice.iter().all(Vec::is_empty) || progress.begin(stage, 0).is_err() {
                break;
            }
            let merges: Vec<_> =
                (0..choice.len()).filter_map(|winner| self.narrowed(winner, &choice[winner])).collect();
            let mut document = self.document.clone();
            let made = rewrite(&mut document, &self.rules(), &merges, &mut Trace::off());
            let (old, after) = std::thread::scope(|scope| {
                let old = scope.spawn(|| before.take().map_or_else(|| compiler.bytes(&self.document), Ok));
                let after = compiler.bytes(&document);
                (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), after)
            });
            let (old, after) = (before.insert(old?), after?);
            if old.total.saturating_sub(after.total) > best.0 {
                best = (old.total - after.total, choice.clone());
            }
            let saved = |host| Some(old.of(&document, host)? - after.of(&document, host)?);
            let shared = made.iter().map(|&global| after.of(&document, global).unwrap_or_default());
            let next = self.pruned(&choice, saved, shared);
            if std::mem::replace(&mut choice, next) == choice {
                break;
            }
        }
        self.keep(&best.1, Fate::Measured);
        Ok(best.0)
    }

    /// Takes no code from these functions after all. The other choices stay, unless their group no longer pays.
    pub(crate) fn spare(&mut self, functions: &BTreeSet<Global>) {
        let kept = |finding: &mut Finding| {
            let (members, cost) = (&finding.merge.as_ref()?.members, finding.cost.as_mut()?);
            let kept: Vec<_> = (0..members.len()).filter(|&index| !functions.contains(&members[index].host)).collect();
            cost.narrow(members.len(), kept.len());
            (kept.len() == members.len() || kept.len() > 1 && cost.gain() > 0).then_some(kept)
        };
        let winners = self.winners().len();
        let choice = self.findings[..winners].iter_mut().map(kept).map(Option::unwrap_or_default).collect();
        self.keep(&choice, Fate::Excluded);
    }

    /// The merge of a winner with only these members, if it has any.
    fn narrowed(&self, winner: usize, kept: &[usize]) -> Option<Merge> {
        let whole = self.findings[winner].merge.as_deref().filter(|_| !kept.is_empty())?;
        let members: Vec<_> = kept.iter().map(|&member| whole.members[member].clone()).collect();
        let hosted = members.iter().filter_map(|member| Some((&**self.document.function(member.host).ok()?, member)));
        let parameters = match whole.convention {
            Convention::Registers(_) => fewest_parameters(&hosted.collect::<Vec<_>>(), &whole.recomputed),
            Convention::Memory { .. } => whole.parameters.clone(),
        };
        Some(Merge { name: whole.name.clone(), members, parameters, recomputed: whole.recomputed.clone(), ..*whole })
    }

    /// The choice without the members and the groups that lose bytes, given what each host `saved` and what each
    /// `shared` function takes. A host's regions share the error of their estimates evenly.
    fn pruned(
        &self,
        choice: &KeptMembers,
        saved: impl Fn(Global) -> Option<f64>,
        shared: impl Iterator<Item = f64>,
    ) -> KeptMembers {
        let host =
            |winner: usize, member: usize| self.findings[winner].merge.as_ref().map(|merge| merge.members[member].host);
        let mut functions = vec![0.0; choice.len()];
        (0..choice.len())
            .filter(|&winner| !choice[winner].is_empty())
            .zip(shared)
            .for_each(|(winner, bytes)| functions[winner] = bytes);
        let estimate = |winner: usize| {
            let finding = &self.findings[winner];
            (finding.gain().unwrap_or(0) as f64 + functions[winner]) / finding.with_fate(Fate::Outlined).count() as f64
        };
        let estimates: Vec<_> = (0..choice.len()).map(estimate).collect();
        let mut expected = FxHashMap::<Global, (f64, f64)>::default();
        for (winner, kept) in choice.iter().enumerate() {
            for host in kept.iter().filter_map(|&member| host(winner, member)) {
                let (sum, count) = expected.entry(host).or_default();
                (*sum, *count) = (*sum + estimates[winner], *count + 1.0);
            }
        }
        let prune = |(winner, kept): (usize, &Vec<usize>)| {
            let error = |host: Global| Some((saved(host)? - expected[&host].0) / expected[&host].1);
            let gain = |member: usize| estimates[winner] + host(winner, member).and_then(error).unwrap_or(0.0);
            let kept: Vec<_> = kept.iter().copied().filter(|&member| gain(member) > 0.0).collect();
            let pays = kept.len() > 1 && kept.iter().map(|&member| gain(member)).sum::<f64>() > functions[winner];
            if pays { kept } else { Vec::new() }
        };
        choice.iter().enumerate().map(prune).collect()
    }

    /// The other members of the winners get this `fate`.
    fn keep(&mut self, choice: &KeptMembers, fate: Fate) {
        let mut turns = 0..;
        for (winner, kept) in choice.iter().enumerate() {
            let merge = self.narrowed(winner, kept);
            let finding = &mut self.findings[winner];
            let outlined = finding.members.iter_mut().filter(|member| member.fate == Fate::Outlined).enumerate();
            outlined.filter(|(index, _)| kept.binary_search(index).is_err()).for_each(|(_, member)| member.fate = fate);
            (finding.turn, finding.merge) = (merge.as_ref().and_then(|_| turns.next()), merge.map(Box::new));
        }
        self.rank();
    }
}
