//! The groups of a module, ranked, and the questions that are asked of them most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::{KnownSources, Sources};
use crate::legality::{Legality, Summaries};
use crate::outline::findings::{Fate, Finding, Member, Verdict};
use crate::outline::input::{Context, ExcludedCode, Explained, GroupKey, MemberKey, Options, Policy};
use crate::outline::{llvm, size};
use crate::parallel::PerThread;
use crate::progress::{Cancelled, Progress};
use crate::similar::{Candidate, LlvmTokens, Sequence, Tokens, Whereabouts, Window};
use crate::syntax::Document;
use std::sync::Arc;

/// Every group of a module, with the fate of every candidate.
#[derive(Debug)]
pub struct Survey {
    pub(super) document: Document,
    pub(super) options: Options,
    pub(super) sequence: Sequence,
    pub(super) findings: Vec<Finding>,
    pub(super) excluded: ExcludedCode,
    summaries: Arc<Summaries>,
    known_sources: PerThread<KnownSources>,
    /// By start.
    outlined: BTreeMap<u32, OutlinedCandidate>,
}

#[derive(Clone, Copy, Debug)]
struct OutlinedCandidate {
    end: u32,
    finding: usize,
}

impl Survey {
    /// Finds the groups of `document` and decides on each. Functions that do not parse are passed over.
    pub fn new(document: &Document, options: &Options, progress: &Progress) -> Result<Self, Cancelled> {
        progress.begin("reading functions", 0)?;
        // Only the whole list tells which of the user's groups are gone.
        let explained = if options.choices.groups.is_empty() { options.explained } else { Explained::All };
        let options = &Options { explained, ..options.clone() };
        let rules = Arc::new(Legality::for_outlining(document));
        let tokens = options.tokens_under(document, || rules.clone());
        let sequence = Sequence::new(document, &*tokens);
        progress.begin("finding repeats", 0)?;
        let excluded = ExcludedCode::of(document, &sequence, options);
        let context = Context {
            document,
            options,
            rules: &rules,
            tokens: &*tokens,
            sequence: &sequence,
            excluded: &excluded,
            progress,
        };
        let findings = match options.policy {
            Policy::Size => size::decide(context)?,
            Policy::Llvm => llvm::decide(context)?,
        };
        let mut survey = Self { findings, excluded, ..Self::empty(document, options, sequence, &rules) };
        survey.rank();
        Ok(survey)
    }

    /// A survey that looks for no groups, and only compares places.
    pub(crate) fn without_groups(document: &Document, options: &Options) -> Self {
        let rules = Arc::new(Legality::for_outlining(document));
        let sequence = Sequence::new(document, &*options.tokens_under(document, || rules.clone()));
        Self::empty(document, options, sequence, &rules)
    }

    fn empty(document: &Document, options: &Options, sequence: Sequence, rules: &Legality) -> Self {
        let (document, options, (findings, excluded, outlined)) =
            (document.clone(), options.clone(), Default::default());
        let (summaries, known_sources) = (rules.summaries(), PerThread::for_all_threads());
        Self { document, options, sequence, findings, excluded, summaries, known_sources, outlined }
    }

    /// The items behind the `size` policy's estimates, for calibrating them.
    #[doc(hidden)]
    pub fn tally(&self) -> Result<size::Tally, Cancelled> {
        self.with_context(size::tally)
    }

    pub(super) fn rules(&self) -> Legality<'_> {
        Legality::resume_outlining(&self.document, self.summaries.clone())
    }

    /// Gives `run` what the policy was given, so that it can decide once more.
    pub(super) fn with_context<T>(&self, run: impl FnOnce(Context) -> T) -> T {
        let (document, options, sequence) = (&self.document, &self.options, &self.sequence);
        let (rules, progress) = (&Arc::new(self.rules()), &Progress::default());
        let tokens = &*options.tokens_under(document, || rules.clone());
        run(Context { document, options, rules, tokens, sequence, excluded: &self.excluded, progress })
    }

    pub(super) fn rank(&mut self) {
        self.findings.sort_by_cached_key(|finding| {
            let covered = finding.length() as usize * finding.members.len();
            let is_excluded = finding.verdict() == Verdict::Excluded;
            (
                finding.turn.unwrap_or(usize::MAX),
                Reverse((is_excluded, finding.gain(), covered)),
                finding.members[0].candidate,
            )
        });
        let winners = self.findings.iter().enumerate().take_while(|(_, finding)| finding.turn.is_some());
        self.outlined = winners
            .flat_map(|(index, finding)| {
                finding
                    .with_fate(Fate::Outlined)
                    .map(move |it| (it.start, OutlinedCandidate { end: it.end(), finding: index }))
            })
            .collect();
    }

    /// The module that was surveyed.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The settings that it was surveyed with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// How the policy sees the instructions. Under some policies, this takes a walk over the functions' headers.
    pub fn tokens(&self) -> Box<dyn Tokens + '_> {
        self.options.tokens(&self.document)
    }

    /// The instructions that candidates are ranges of.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// The groups: those that are outlined, in their turn, then the excluded ones, and then the others by gain.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The groups that are outlined.
    pub fn winners(&self) -> &[Finding] {
        &self.findings[..self.findings.partition_point(|finding| finding.turn.is_some())]
    }

    /// For each group, the index of the one that it is only a part of, or else its own. That is the winner which holds
    /// all that it lost, or the longest group with members that end in the same places. A group that is outlined, that
    /// LLVM would get wrong, or that the user has made a choice for, stands on its own.
    pub fn heads(&self) -> Vec<usize> {
        let winner_over = |index: usize| {
            let Member { candidate, fate: Fate::Taken(rival) } = self.findings[index].representative() else {
                return None;
            };
            (rival.start <= candidate.start && candidate.end() <= rival.end()).then(|| self.outlined_at(rival.start))?
        };
        let (tokens, choices) = (self.tokens(), &self.options.choices.groups);
        let is_chosen = |finding: &Finding| {
            let has_key = |key| choices.iter().any(|it| it.group == key);
            !choices.is_empty() && finding.verdict() == Verdict::Excluded && has_key(self.key_under(&*tokens, finding))
        };
        let head = |(index, longest): (usize, usize)| match &self.findings[index] {
            finding if finding.turn.is_some() || !finding.all_hazards().is_empty() || is_chosen(finding) => index,
            _ => winner_over(index).or_else(|| winner_over(longest)).unwrap_or(longest),
        };
        let longest = crate::similar::heads(self.findings.iter().map(Finding::candidates));
        let heads: Vec<_> = longest.into_iter().enumerate().map(head).collect();
        heads.iter().map(|&head| heads[head]).collect()
    }

    /// The index of the group that outlines the instruction at `position`.
    pub fn outlined_at(&self, position: u32) -> Option<usize> {
        let (_, &OutlinedCandidate { end, finding }) = self.outlined.range(..=position).next_back()?;
        (position < end).then_some(finding)
    }

    /// The members that overlap `range`, each with the index of its group, in the order of the groups.
    pub fn overlapping(&self, range: Candidate) -> impl Iterator<Item = (usize, Member)> + '_ {
        let members =
            self.findings.iter().enumerate().flat_map(|(index, it)| it.members.iter().map(move |&it| (index, it)));
        members.filter(move |(_, member)| member.candidate.overlaps(range))
    }

    /// The instructions of a candidate.
    pub fn window(&self, candidate: Candidate) -> Window<'_> {
        self.sequence.window(candidate)
    }

    /// Where a candidate lies.
    pub fn whereabouts(&self, candidate: Candidate) -> Whereabouts {
        self.with_sources(|sources| Whereabouts::of(&self.document, self.window(candidate), sources))
    }

    /// Lends `read` this thread's reader of the debug info.
    pub(crate) fn with_sources<T>(&self, read: impl FnOnce(&mut Sources) -> T) -> T {
        Sources::resuming(&self.document, &mut self.known_sources.get(), read)
    }

    /// What `Choices` know a group by.
    pub fn key(&self, finding: &Finding) -> GroupKey {
        self.key_under(&*self.tokens(), finding)
    }

    fn key_under(&self, tokens: &dyn Tokens, finding: &Finding) -> GroupKey {
        GroupKey::of(&self.document, tokens, finding.candidates().map(|member| self.window(member)))
    }

    /// The same for many groups.
    pub fn keys<'a>(&'a self, findings: impl Iterator<Item = &'a Finding>) -> impl Iterator<Item = GroupKey> {
        let tokens = self.tokens();
        findings.map(move |finding| self.key_under(&*tokens, finding))
    }

    /// The index of the group that has this key.
    pub fn with_key(&self, key: GroupKey) -> Option<usize> {
        let tokens = self.tokens();
        let has_length = |it: &Finding| {
            it.length() >= key.instructions
                && self.window(it.members[0].candidate).compared(&*tokens).len() as u32 == key.instructions
        };
        self.findings.iter().position(|it| has_length(it) && self.key_under(&*tokens, it) == key)
    }

    /// What they know its members by.
    pub fn member_keys(&self, finding: &Finding) -> Vec<MemberKey> {
        MemberKey::all(&self.document, finding.candidates().map(|member| self.window(member)))
    }

    /// The name that a group's function gets, unless the module has that name already.
    pub fn outlined_as(&self, finding: &Finding) -> Option<String> {
        Some(format!("@{}", finding.merge.as_ref()?.name_at(finding.turn?)))
    }
}

impl Options {
    /// How the policy sees the instructions of `document`.
    pub fn tokens<'a>(&self, document: &'a Document) -> Box<dyn Tokens + 'a> {
        self.tokens_under(document, || Arc::new(Legality::for_outlining(document)))
    }

    fn tokens_under<'a>(
        &self,
        document: &'a Document,
        rules: impl FnOnce() -> Arc<Legality<'a>>,
    ) -> Box<dyn Tokens + 'a> {
        match self.policy {
            Policy::Size => Box::new(size::SizeTokens::new(rules(), self.matching, size::Extent::Regions)),
            Policy::Llvm => Box::new(LlvmTokens::new(document, self.matching)),
        }
    }
}
