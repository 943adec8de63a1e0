//! The state of the Candidates screen.

use std::sync::Arc;

use super::columns::{Columns, Page};
use super::list::List;
use super::results::Results;
use crate::outline::{Finding, Member, Options, Survey};
use crate::toolchain::Audit;
use crate::tui::context::{Context, RevisionId, Update};
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::screens::explore::Passage;
use crate::tui::widgets::{Cursor, Panes, TextPane};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pane {
    #[default]
    Groups,
    Members,
    Code,
    Reason,
    Cost,
}

/// The state of the screen.
#[derive(Default)]
pub struct Candidates {
    pub(super) options: Options,
    /// What was last searched, once the user has asked for a search.
    pub(super) searched: Derived<(RevisionId, Options)>,
    /// The last search's results, which stay in view while the next one runs.
    pub(super) results: Option<Arc<Results>>,
    /// What waits for the search.
    pub(super) waiting: Derived<RevisionId, Update<Self>>,
    /// The run of `opt`, with the groups that its faults name.
    pub(super) audit: Derived<RevisionId, (Arc<Audit>, Arc<Results>)>,
    pub(super) list: List,
    pub(super) members: Cursor,
    /// What the columns were last asked for.
    pub(super) printed: Derived<(ByAddress<Survey>, Page)>,
    pub(super) columns: Option<Columns>,
    pub(super) code: Cursor,
    /// How many cells of each column are scrolled out of view.
    pub(super) left: usize,
    pub(super) reason: TextPane,
    pub(super) cost: TextPane,
    pub(super) panes: Panes<Pane>,
    /// The place that the next "why" is compared with.
    pub(super) pinned: Derived<RevisionId, Passage>,
    /// Whether the choices have been read, and what was wrong with their file then.
    pub(super) choices_read: Option<Result<(), String>>,
    /// What was last forced or excluded, to go before the news of its effect.
    pub(super) last_choice: Option<String>,
    /// How many groups were measured when the list was last sorted.
    pub(super) measured_count: usize,
}

impl Candidates {
    /// The results, if they stand for the module and the options as they are now.
    pub(super) fn current(&self, cx: &Context) -> Option<&Arc<Results>> {
        self.results
            .as_ref()
            .filter(|results| results.revision == cx.revision() && *results.survey.options() == self.options)
    }

    /// The group at the cursor, and its member at the cursor.
    pub(super) fn chosen(&self) -> Option<(&Arc<Survey>, &Finding, Member)> {
        let survey = &self.results.as_ref()?.survey;
        let finding = &survey.findings()[self.list.group()?];
        Some((survey, finding, *finding.members.get(self.members.at).unwrap_or(&finding.members[0])))
    }

    /// Applies the filters anew, with the cursor on `group` if that passes them.
    pub(super) fn relist(&mut self, group: Option<usize>) {
        if let Some(results) = &self.results {
            self.list.rebuild(results, group);
            self.follow_cursor();
        }
    }

    /// Puts the cursors on a member, whatever fate was filtered for.
    pub(super) fn choose(&mut self, group: usize, member: usize) {
        self.list.verdict = None;
        self.relist(Some(group));
        if self.list.group() != Some(group) && self.list.function.take().is_some() {
            self.relist(Some(group));
        }
        self.members.at = member;
    }

    /// Sets the other panes up for the group at the cursor, if that is another.
    pub(super) fn follow_cursor(&mut self) {
        if self.list.take_move()
            && let Some((_, finding, _)) = self.chosen()
        {
            self.members.at = finding.members.iter().position(|&it| it == finding.representative()).unwrap_or(0);
            (self.code, self.left, self.reason, self.cost) = Default::default();
        }
    }
}
