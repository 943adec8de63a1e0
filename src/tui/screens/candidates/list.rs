//! The groups that pass the filters, with tails folded under their heads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::results::Results;
use crate::outline::{Finding, Survey, Verdict};
use crate::tui::input::Action;
use crate::tui::widgets::Cursor;

/// One line of the list.
#[derive(Clone, Copy)]
pub struct ListedGroup {
    pub group: usize,
    /// The group that it is listed under, or itself.
    pub head: usize,
    /// How many are listed under it when it is unfolded.
    pub tails: usize,
}

#[derive(Default)]
pub struct List {
    pub cursor: Cursor,
    /// The only fate to show.
    pub verdict: Option<Verdict>,
    /// The symbol of the only function whose groups show.
    pub function: Option<String>,
    rows: Vec<ListedGroup>,
    unfolded: FxHashSet<usize>,
    /// The group that the other panes were set up for.
    seen: Option<usize>,
}

/// Whether the group as a whole ended so. Unsound members also count in a group that was outlined without them.
pub fn has_verdict(finding: &Finding, verdict: Verdict) -> bool {
    finding.verdict() == verdict || verdict == Verdict::Unsound && !finding.all_hazards().is_empty()
}

impl List {
    pub fn rows(&self) -> &[ListedGroup] {
        &self.rows
    }

    /// The group at the cursor.
    pub fn group(&self) -> Option<usize> {
        self.rows.get(self.cursor.at).map(|row| row.group)
    }

    pub fn is_unfolded(&self, head: usize) -> bool {
        self.unfolded.contains(&head)
    }

    /// Whether the cursor is on another group than at the last call.
    pub fn take_move(&mut self) -> bool {
        let group = self.group();
        std::mem::replace(&mut self.seen, group) != group
    }

    /// Takes groups that are numbered anew. `same` is the one that the cursor was on, if it is still there.
    pub fn renumber(&mut self, same: Option<usize>) {
        (self.rows, self.unfolded, self.seen) = (Vec::new(), FxHashSet::default(), same);
    }

    /// Folds or unfolds at the cursor, and gives the head.
    pub fn toggle_tails(&mut self) -> Option<usize> {
        let head = self.rows.get(self.cursor.at)?.head;
        if !self.unfolded.remove(&head) {
            self.unfolded.insert(head);
        }
        Some(head)
    }

    pub fn rebuild(&mut self, results: &Results, wanted: Option<usize>) {
        let (survey, findings) = (&results.survey, results.survey.findings());
        let function = self.function.as_ref().and_then(|symbol| survey.document().definition_named(symbol).ok());
        let is_here =
            |finding: &Finding| finding.candidates().any(|it| Some(survey.window(it).body.global) == function);
        let passes = |it: &Finding| {
            self.verdict.is_none_or(|verdict| has_verdict(it, verdict)) && (self.function.is_none() || is_here(it))
        };
        let passing: Vec<_> = findings.iter().map(passes).collect();
        let head_of = |group: usize| Some(results.heads[group]).filter(|&head| passing[head]).unwrap_or(group);
        let listed = (0..findings.len()).filter(|&group| passing[group]);
        let mut tails = FxHashMap::<usize, Vec<usize>>::default();
        listed
            .clone()
            .filter(|&group| head_of(group) != group)
            .for_each(|it| tails.entry(head_of(it)).or_default().push(it));
        self.unfolded.extend(wanted.filter(|&group| head_of(group) != group).map(head_of));

        self.rows.clear();
        let mut heads: Vec<_> = listed.filter(|&group| head_of(group) == group).collect();
        if self.verdict == Some(Verdict::Unsound) {
            heads.sort_by_cached_key(|&head| findings[head].all_hazards().first().map(|hazard| hazard.severity()));
        }
        for head in heads {
            let mut tails = tails.remove(&head).unwrap_or_default();
            self.rows.push(ListedGroup { group: head, head, tails: tails.len() });
            if self.unfolded.contains(&head) {
                tails.sort_by_key(|&tail| std::cmp::Reverse(findings[tail].length()));
                self.rows.extend(tails.into_iter().map(|group| ListedGroup { group, head, tails: 0 }));
            }
        }
        self.cursor.at = self.rows.iter().position(|row| Some(row.group) == wanted).unwrap_or(0);
    }

    /// Moves to the next or the previous group with a member in a function whose name holds `text`.
    pub fn find(&mut self, survey: &Survey, text: &str, action: Action) -> bool {
        let (count, text) = (self.rows.len(), text.trim_start_matches('@').to_lowercase());
        let is_named = |body: &crate::similar::Body| {
            survey.document().pool.spelling(body.function.header.name).to_lowercase().contains(&text)
        };
        let named: Vec<_> = survey.sequence().bodies().iter().map(is_named).collect();
        let step = if action == Action::PreviousMatch { count.saturating_sub(1) } else { 1 };
        let is_match = |&row: &usize| {
            survey.findings()[self.rows[row].group].candidates().any(|it| named[survey.sequence().owner(it.start)])
        };
        (1..=count)
            .map(|nth| (self.cursor.at + nth * step) % count)
            .find(is_match)
            .map(|row| self.cursor.at = row)
            .is_some()
    }
}
