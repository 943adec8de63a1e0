//! Stepping through the ways to share the code of the function in view that need no marks: merging, and rolling.

use anyhow::Result;

use super::state::{Explore, Sharing};
use crate::merging::Merging;
use crate::outline::{Explained, Options, Progress};
use crate::rolling::Rolling;
use crate::transform::{Merge, Roll};
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::jobs::{Control, Lane};
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::subject::Subject;
use crate::workspace::Sheet;
use crate::workspace::names::readable;

const SHARING: Lane = Lane::new("sharing").holding_input().stoppable();

impl Explore {
    pub(super) fn step_through_sharing(&mut self, cx: &mut Context, sharing: Sharing) {
        let (Some(sheet), file) = (self.sheet.clone(), cx.options.choices_file()) else { return };
        self.shared.set(ByAddress(sheet.clone()), sharing);
        let plan = move |control: &Control| {
            let choices = file.map(|file| file.read()).transpose()?.unwrap_or_default();
            let options = Options { choices, explained: Explained::All, ..Options::default() };
            Ok(subject(sharing, &sheet, &options, &control.progress())?.map_err(|why| readable(&why)))
        };
        cx.spawn_for(SHARING, "looking for similar code", plan, |steps: &mut Steps, cx, subject| {
            steps.start(cx, ScreenId::of::<Self>(), subject, Arrival::default());
        });
    }

    /// Plans again if the function is another while those steps show, as after a reload.
    pub(super) fn refresh_sharing(&mut self, cx: &mut Context) {
        let is_stale = self.sheet.clone().is_some_and(|sheet| self.shared.get(&ByAddress(sheet)).is_none());
        if let Some(&sharing) = self.shared.latest().filter(|_| is_stale && cx.shows::<Steps>()) {
            self.step_through_sharing(cx, sharing);
        }
    }
}

/// What there is to step through, or why there is nothing.
fn subject(sharing: Sharing, sheet: &Sheet, options: &Options, progress: &Progress) -> Result<Result<Subject, String>> {
    let Sheet { document, global, .. } = sheet;
    Ok(match sharing {
        Sharing::Merge => Merge::function(Merging::new(document, options, progress)?, *global).map(Subject::new),
        Sharing::Roll => Roll::function(Rolling::new(document, options, progress)?, *global).map(Subject::new),
    })
}
