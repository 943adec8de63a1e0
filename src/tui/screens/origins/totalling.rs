//! Working out the totals aside, and again when the module changes.

use std::sync::Arc;

use super::state::{Origins, Results};
use crate::origins::Totals;
use crate::similar::Matching;
use crate::toolchain::source_texts;
use crate::tui::context::Context;
use crate::tui::jobs::{Control, Lane};

pub const TOTALS: Lane = Lane::new("totals").stoppable();

impl Origins {
    pub(super) fn refresh_totals(&mut self, cx: &mut Context) {
        let Some(document) = cx.document().filter(|_| cx.shows::<Self>()).cloned() else { return };
        let revision = cx.revision();
        if !self.asked.rekey(revision) {
            return;
        }
        let texts = source_texts(cx.options.file.as_deref());
        let work = move |control: &Control| {
            let totals = Totals::of(&document, Matching::default(), &texts, &control.progress())?;
            // Drawing must not wait for a file.
            totals.origins.iter().flat_map(|total| &total.origin.place).for_each(|place| _ = texts.get(&place.file));
            Ok(Arc::new(Results { revision, totals, texts }))
        };
        cx.spawn_for(TOTALS, "looking for repeats", work, |this: &mut Self, _, results| {
            (this.results, this.opened) = (Some(results), None);
        });
    }
}
