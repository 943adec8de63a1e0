//! The marks as a region: keeping its preview up to date, and stepping through its extraction.

use super::preview::{PaneText, Preview, describe_errors, describe_marks, warning};
use super::state::{Explore, Pane};
use crate::extract::Passing;
use crate::tui::context::{Context, ScreenId};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::subject::Subject;
use crate::workspace::MarkedRegion;

const PREVIEW: Lane = Lane::new("preview");

impl Explore {
    /// The marks as a region, or what stands in the way.
    pub(super) fn region(&self, cx: &Context) -> Result<MarkedRegion, String> {
        match &self.sheet {
            Some(sheet) if let Some(error) = sheet.errors.first() => {
                Err(format!("{} has an error: {}", sheet.title, error.message))
            }
            Some(sheet) if !self.marks.is_empty() => {
                Ok(MarkedRegion { sheet: sheet.clone(), marks: self.marks.clone(), passing: self.passing })
            }
            _ => Err(format!(
                "Mark a region first: {} marks a block, {} offers some",
                cx.key(Action::Mark),
                cx.key(Action::Regions)
            )),
        }
    }

    /// The extraction of the marks, or what stands in the way.
    pub(super) fn extraction(&self, cx: &Context) -> Result<Subject, String> {
        self.region(cx).map(|region| Subject::new(region.extraction()))
    }

    /// Has the preview worked out again if the region is another, and tells the Steps screen of that.
    pub(super) fn refresh_preview(&mut self, cx: &mut Context) {
        let region = self.region(cx);
        if !self.previewed.rekey(region.clone()) {
            return;
        }
        if let Ok(region) = region {
            let show = |this: &mut Self, _: &mut Context, preview| this.preview = Some(preview);
            cx.spawn_for(PREVIEW, "judging the region", move |_| Ok(Preview::of(&region)), show);
        } else {
            cx.jobs.cancel(PREVIEW);
            self.preview = None;
        }
        if self.shared.latest().is_none() {
            let subject = self.extraction(cx);
            cx.send(|steps: &mut Steps, cx| steps.follow(cx, ScreenId::of::<Self>(), subject));
        }
    }

    pub(super) fn switch_aggregate(&mut self, cx: &mut Context) {
        let (passing, how) = match self.passing {
            Passing::Pointers => (Passing::Aggregate, "in one struct"),
            Passing::Aggregate => (Passing::Pointers, "one by one"),
        };
        self.passing = passing;
        cx.say(format!("Inputs and outputs are passed {how}"));
    }

    pub(super) fn step_through_marks(&mut self, cx: &mut Context) {
        self.step_from(cx, None);
    }

    /// The same, from the phase with this name.
    pub(super) fn step_from(&mut self, cx: &mut Context, phase: Option<String>) {
        self.shared = Default::default();
        let (subject, arrival) = (self.extraction(cx), Arrival { value: self.value(), phase });
        cx.send(|steps: &mut Steps, cx| steps.start(cx, ScreenId::of::<Self>(), subject, arrival));
    }

    /// Moves to the function's first error, or to what the region is refused for.
    pub(super) fn go_to_fault(&mut self, cx: &mut Context) {
        let (Some(sheet), faults) = (self.sheet.clone(), self.faults()) else { return };
        match (sheet.errors.first(), faults.inst, faults.block) {
            (Some(error), ..) => self.code.go(sheet.listing.row_at(error.span.start)),
            (_, Some(inst), _) => self.go_to_inst(inst),
            (_, _, Some(block)) => self.go_to_block(block),
            _ => return cx.act(Action::Steps),
        }
        self.panes.focus = Pane::Code;
    }

    /// The errors, or else the preview, or else the remarks.
    pub(super) fn preview_text(&self, cx: &Context) -> PaneText {
        let Some(sheet) = &self.sheet else { return Default::default() };
        if !sheet.errors.is_empty() {
            return describe_errors(sheet, self.editor.is_some());
        }
        let remarks = self.describe_remarks(cx).filter(|_| self.preview.is_none());
        let mut text = remarks.unwrap_or_else(|| describe_marks(cx, sheet, self.preview.as_ref()));
        text.paragraphs.splice(..0, self.lost_marks.iter().map(|loss| warning(loss).hanging(2)));
        text
    }
}
