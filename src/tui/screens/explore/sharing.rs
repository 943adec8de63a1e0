//! Stepping through the ways to share the code of the function in view that need no marks: merging, and rolling.

use anyhow::Result;

use super::state::{Explore, Sharing};
use crate::merging::Merging;
use crate::outline::{Explained, Options, Progress};
use crate::rolling::Rolling;
use crate::syntax::abbreviate;
use crate::transform::{Merge, Roll, Transform};
use crate::tui::context::{Context, ScreenId};
use crate::tui::derived::ByAddress;
use crate::tui::jobs::{Control, Lane};
use crate::tui::screen::Screen;
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::subject::Subject;
use crate::wording::listed;
use crate::workspace::names::readable;
use crate::workspace::{Sheet, title};

const SHARING: Lane = Lane::new("sharing").holding_input().stoppable();

const WIDEST_NAME: usize = 32;

impl Explore {
    pub(super) fn step_through_sharing(&mut self, cx: &mut Context, sharing: Sharing) {
        let (Some(sheet), file) = (self.sheet.clone(), cx.options.choices_file()) else { return };
        let key = ByAddress(sheet.clone());
        let plan = move |control: &Control| {
            let choices = file.map(|file| file.read()).transpose()?.unwrap_or_default();
            let options = Options { choices, explained: Explained::All, ..Options::default() };
            subject(sharing, &sheet, &options, &control.progress())
        };
        cx.spawn_for(SHARING, "looking for similar code", plan, move |this: &mut Self, cx, subject| {
            if subject.is_ok() {
                this.shared.set(key, sharing);
            }
            cx.send(|steps: &mut Steps, cx| steps.start(cx, ScreenId::of::<Self>(), subject, Arrival::default()));
        });
    }

    /// Plans again if the function is another while those steps show, as after a reload.
    pub(super) fn refresh_sharing(&mut self, cx: &mut Context) {
        let (Some(sheet), Some(&sharing)) = (self.sheet.clone().map(ByAddress), self.shared.latest()) else { return };
        if !cx.shows::<Steps>() || self.shared.get(&sheet).is_some() {
            return;
        }
        self.shared.set(sheet, sharing);
        cx.send(move |steps: &mut Steps, cx| {
            if steps.opened_from() == Some(ScreenId::of::<Self>()) {
                cx.send(move |this: &mut Self, cx| this.step_through_sharing(cx, sharing));
            }
        });
    }
}

/// What there is to step through; or why there is nothing, and in which functions there is.
fn subject(sharing: Sharing, sheet: &Sheet, options: &Options, progress: &Progress) -> Result<Result<Subject, String>> {
    let Sheet { document, global, .. } = sheet;
    let (subject, parts) = match sharing {
        Sharing::Merge => {
            let merging = Merging::new(document, options, progress)?;
            let parts = Merge::winners(&merging).hosts_by_part();
            (Merge::function(merging, *global).map(Subject::new), parts)
        }
        Sharing::Roll => {
            let rolling = Rolling::new(document, options, progress)?;
            let parts = Roll::winners(&rolling).hosts_by_part();
            (Roll::function(rolling, *global).map(Subject::new), parts)
        }
    };
    let mut others = Vec::from_iter(parts.iter().map(|hosts| hosts[0]));
    others.dedup();
    let names = others.iter().map(|&other| abbreviate(&title(document, other), WIDEST_NAME));
    let advice = if others.is_empty() { String::new() } else { format!(" It pays in {}.", listed(names)) };
    Ok(subject.map_err(|why| readable(&why) + &advice))
}
