//! The state of the machine outliner's screen.

use crate::machine::{MachineGroup, Occurrence};
use crate::toolchain::{Enable, OutlinerRun};
use crate::tui::context::RevisionId;
use crate::tui::derived::Derived;
use crate::tui::widgets::{Cursor, Panes, TextPane};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pane {
    #[default]
    Groups,
    Places,
    Code,
    Reason,
}

/// What became of a group, as a filter.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Fate {
    Outlined,
    Missed,
}

impl Fate {
    pub fn of(group: &MachineGroup) -> Self {
        if group.is_outlined() { Self::Outlined } else { Self::Missed }
    }
}

/// The state of the screen.
#[derive(Default)]
pub struct MachineOutliner {
    pub(super) enable: Enable,
    /// The last run of `llc`, or why it failed.
    pub(super) outcome: Derived<(RevisionId, Enable), Result<OutlinerRun, String>>,
    /// For each of its groups, the names and the instructions to search in.
    pub(super) texts: Vec<String>,
    pub(super) fate: Option<Fate>,
    /// The name of the function that the listed groups have a place in.
    pub(super) function: Option<String>,
    /// The groups that pass the filters.
    pub(super) listed: Vec<usize>,
    pub(super) groups: Cursor,
    pub(super) places: Cursor,
    pub(super) code: TextPane,
    pub(super) reason: TextPane,
    pub(super) panes: Panes<Pane>,
}

impl MachineOutliner {
    pub(super) fn run(&self) -> Option<&OutlinerRun> {
        self.outcome.latest()?.as_ref().ok()
    }

    /// The group in a row of the list.
    pub(super) fn group(&self, row: usize) -> Option<&MachineGroup> {
        self.run()?.groups.get(*self.listed.get(row)?)
    }

    pub(super) fn chosen(&self) -> Option<&MachineGroup> {
        self.group(self.groups.at)
    }

    pub(super) fn chosen_place(&self) -> Option<&Occurrence> {
        self.chosen()?.occurrences.get(self.places.at)
    }

    /// Applies the filters anew. The cursor stays on its group if that passes them.
    pub(super) fn relist(&mut self) {
        let (chosen, groups) = (self.listed.get(self.groups.at), self.run().map_or(&[][..], |run| &run.groups));
        let passes = |group: &MachineGroup| {
            self.fate.is_none_or(|fate| fate == Fate::of(group))
                && (self.function.is_none() || group.occurrences.iter().any(|place| place.function == self.function))
        };
        let listed = Vec::from_iter((0..groups.len()).filter(|&index| passes(&groups[index])));
        self.groups.at = listed.iter().position(|index| Some(index) == chosen).unwrap_or(0);
        self.listed = listed;
        self.enter_group();
    }

    /// Starts at the top of the group that the cursor has come to, at a place in the filter's function.
    pub(super) fn enter_group(&mut self) {
        let mut places = self.chosen().into_iter().flat_map(|group| &group.occurrences);
        let place = places.position(|place| self.function.is_none() || place.function == self.function);
        (self.places.at, self.code, self.reason) = (place.unwrap_or(0), TextPane::default(), TextPane::default());
    }
}
