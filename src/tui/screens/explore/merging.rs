//! Stepping through the merge of the function in view with the one that is most like it.

use super::state::Explore;
use crate::merging::Merging;
use crate::outline::{Explained, Options};
use crate::transform::Merge;
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::jobs::{Control, Lane};
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::subject::Subject;
use crate::workspace::names::readable;

const MERGING: Lane = Lane::new("merging").holding_input().stoppable();

impl Explore {
    pub(super) fn step_through_merge(&mut self, cx: &mut Context) {
        let (Some(sheet), file) = (self.sheet.clone(), cx.options.choices_file()) else { return };
        self.merged.rekey(ByAddress(sheet.clone()));
        let plan = move |control: &Control| {
            let choices = file.map(|file| file.read()).transpose()?.unwrap_or_default();
            let options = Options { choices, explained: Explained::All, ..Options::default() };
            let merging = Merging::new(&sheet.document, &options, &control.progress())?;
            Ok(Merge::function(merging, sheet.global).map(Subject::new).map_err(|why| readable(&why)))
        };
        cx.spawn_for(MERGING, "looking for a similar function", plan, |steps: &mut Steps, cx, subject| {
            steps.start(cx, ScreenId::of::<Self>(), subject, Arrival::default());
        });
    }

    /// Whether the last steps that this screen started are those of a merge.
    pub(super) fn is_merging(&self) -> bool {
        self.merged.key().is_some()
    }

    /// Plans again if the function is another while those steps show, as after a reload.
    pub(super) fn refresh_merge(&mut self, cx: &mut Context) {
        let is_stale = self.merged.key().zip(self.sheet.clone()).is_some_and(|(old, new)| *old != ByAddress(new));
        if is_stale && cx.shows::<Steps>() {
            self.step_through_merge(cx);
        }
    }
}
