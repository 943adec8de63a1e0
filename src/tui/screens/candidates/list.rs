//! The groups that pass the filters, with the shorter ones folded under those that hold them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::order::Order;
use super::results::Results;
use crate::outline::{Finding, Verdict};
use crate::tui::input::Action;
use crate::tui::widgets::Cursor;

/// One line of the list.
#[derive(Clone, Copy)]
pub struct ListedGroup {
    pub group: usize,
    /// The group that it is listed under, or itself.
    pub head: usize,
}

#[derive(Default)]
pub struct List {
    pub cursor: Cursor,
    /// The only fate to show.
    pub verdict: Option<Verdict>,
    /// The symbol of the only function whose groups show.
    pub function: Option<String>,
    pub order: Order,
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
    pub fn toggle_fold(&mut self) -> Option<usize> {
        let head = self.rows.get(self.cursor.at)?.head;
        if !self.unfolded.remove(&head) {
            self.unfolded.insert(head);
        }
        Some(head)
    }

    /// The groups that are folded under no other, and are in the function if the list is for one.
    pub fn heads<'a>(&self, results: &'a Results) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let (survey, is_for_all) = (&results.survey, self.function.is_none());
        let function = self.function.as_ref().and_then(|symbol| survey.document().definition_named(symbol).ok());
        let is_here = move |group: usize| {
            survey.findings()[group].candidates().any(|it| Some(survey.window(it).body.global) == function)
        };
        let heads = (0..results.heads.len()).filter(|&group| results.heads[group] == group);
        heads.filter(move |&head| is_for_all || is_here(head) || results.shorter[head].iter().any(|&it| is_here(it)))
    }

    pub fn rebuild(&mut self, results: &Results, wanted: Option<usize>) {
        let findings = results.survey.findings();
        let passes = |&head: &usize| self.verdict.is_none_or(|verdict| has_verdict(&findings[head], verdict));
        let mut heads: Vec<_> = self.heads(results).filter(passes).collect();
        if self.verdict == Some(Verdict::Unsound) {
            heads.sort_by_cached_key(|&head| findings[head].all_hazards().first().map(|hazard| hazard.severity()));
        }
        self.order.sort(results, &mut heads);
        self.unfolded.extend(wanted.map(|group| results.heads[group]).filter(|&head| Some(head) != wanted));
        self.rows.clear();
        for head in heads {
            self.rows.push(ListedGroup { group: head, head });
            if self.unfolded.contains(&head) {
                let mut shorter = results.shorter[head].clone();
                shorter.sort_by_key(|&group| Reverse(findings[group].length()));
                self.rows.extend(shorter.into_iter().map(|group| ListedGroup { group, head }));
            }
        }
        self.cursor.at = self.rows.iter().position(|row| Some(row.group) == wanted).unwrap_or(0);
    }

    /// Moves to the next or the previous group that has `text` in the name of a member's function, of its origin, or of
    /// the function that it becomes.
    pub fn find(&mut self, results: &Results, text: &str, action: Action) -> bool {
        let (survey, text) = (&results.survey, text.trim_start_matches('@').to_lowercase());
        let named: Vec<_> = results.host_names.iter().map(|names| names.contains(&text)).collect();
        let is_match = |row: usize| {
            let (group, findings) = (self.rows[row].group, survey.findings());
            let is_its_function = |name: String| {
                let name = name.to_lowercase();
                text.contains(|it: char| it.is_ascii_digit())
                    && (name.ends_with(&text) || name.contains(&format!("{text}_")))
            };
            findings[group].candidates().any(|it| named[survey.sequence().owner(it.start)])
                || results.origins[group].get().is_some_and(|origin| origin.name.to_lowercase().contains(&text))
                || survey.outlined_as(&findings[group]).is_some_and(is_its_function)
        };
        self.cursor.find(action, self.rows.len(), is_match)
    }
}
