//! "Why was this not split?" for any block, cold or not.

use super::page::MOST_PARAGRAPHS;
use super::state::ColdRegions;
use crate::split::Splitting;
use crate::syntax::Document;
use crate::tui::context::Context;
use crate::tui::jobs::Lane;
use crate::tui::layers::Report;
use crate::tui::look::{Rich, Role};
use crate::tui::screens::explore::{Explore, Grain};
use crate::wording::counted;
use crate::workspace::names::readable;
use crate::workspace::{Excerpt, Place};

impl ColdRegions {
    /// Explains the code that the Explore screen points at.
    pub(super) fn why_here(cx: &mut Context) {
        cx.send(|explore: &mut Explore, cx| match explore.passage(Grain::Line) {
            Some(passage) => cx.send(|this: &mut Self, cx| this.answer(cx, |_| Ok(passage.excerpts))),
            None => cx.fail("There is no code here to ask about"),
        });
    }

    /// The same for a place that was typed.
    pub(super) fn why_at(&mut self, cx: &mut Context, text: &str) {
        match shlex::split(text).as_deref() {
            Some([word]) => match word.parse::<Place>() {
                Ok(place) => self.answer(cx, move |document| Ok(place.resolve(document)?)),
                Err(error) => cx.fail(error.to_string()),
            },
            _ => cx.fail("Name one place: the split policy compares none"),
        }
    }

    fn answer(
        &mut self,
        cx: &mut Context,
        place: impl FnOnce(&Document) -> anyhow::Result<Vec<Excerpt>> + Send + 'static,
    ) {
        self.with_results(cx, |_, cx, results| {
            let explain = move |_: &_| Ok(report(&results.splitting, &place(results.splitting.document())?));
            cx.spawn(Lane::QUERY, "explaining", explain, |cx, report| cx.open(report));
        });
    }
}

fn report(splitting: &Splitting, excerpts: &[Excerpt]) -> Report {
    let (mut report, mut count) = (Report::new("Why · split policy"), 0);
    for same in excerpts.chunk_by(|one, next| one.global == next.global) {
        let global = same[0].global;
        let (Ok(function), Some(explainer)) = (splitting.document().function(global), splitting.explain(global)) else {
            report.say("This function does not parse.");
            continue;
        };
        let mut blocks: Vec<_> = same.iter().flat_map(|excerpt| excerpt.blocks(function)).collect();
        blocks.dedup();
        let paragraphs = explainer.answer(&blocks);
        let room = MOST_PARAGRAPHS.saturating_sub(count);
        count += paragraphs.len();
        for paragraph in paragraphs.take(room) {
            report.heading(readable(&paragraph.heading));
            let first = paragraph.block.and_then(|block| function.insts(block).next());
            report.link(move |cx| cx.send(move |explore: &mut Explore, cx| explore.jump_to_code(cx, global, first)));
            paragraph.lines.iter().for_each(|line| report.item("  ".into(), readable(line)));
        }
    }
    if count > MOST_PARAGRAPHS {
        report.say(Rich::new(Role::Dim, format!("and {}", counted(count - MOST_PARAGRAPHS, "more paragraph"))));
    }
    report
}
