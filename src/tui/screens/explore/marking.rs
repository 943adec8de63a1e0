//! The keys that mark blocks and ranges.

use std::iter::successors;

use anyhow::Context as _;

use super::state::{Explore, Pane};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::extract;
use crate::ir::{Block, Function};
use crate::split::suggest::{Suggestion, suggestions};
use crate::tui::context::{Context, on};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::tui::look::Rich;
use crate::wording::counted;
use crate::workspace::{MarkedRegion, Marks};

const MARKS: Lane = Lane::new("marks").holding_input().stoppable();

impl Explore {
    pub(super) fn toggle_mark(&mut self, cx: &mut Context) {
        let (mut marks, Some(block)) = (self.marks.clone(), self.block()) else {
            return cx.say("The cursor is in no block");
        };
        if self.anchor.take().is_none() {
            // The box of a folded loop stands for all its blocks.
            let drawing = self.graph.drawing().filter(|_| self.panes.focus == Pane::Graph);
            let shown_as = |block| drawing.and_then(|drawing| drawing.shown_as(block)).unwrap_or(block);
            let blocks = self.sheet.iter().flat_map(|sheet| sheet.blocks());
            marks.toggle(&Vec::from_iter(blocks.filter(|&other| shown_as(other) == shown_as(block))));
            self.set_marks(cx, marks);
        }
    }

    pub(super) fn toggle_range(&mut self, cx: &mut Context) {
        if self.anchor.take().is_none() {
            (self.anchor, self.panes.focus) = (Some(self.code.row()), Pane::Code);
            self.extend_range(cx);
        }
    }

    /// Lets the range that is being marked reach to the cursor.
    pub(super) fn extend_range(&mut self, cx: &mut Context) {
        let (Some(anchor), Some(sheet)) = (self.anchor, &self.sheet) else { return };
        self.set_marks(cx, Marks::between(sheet, anchor, self.code.row()));
        self.anchor = Some(anchor);
    }

    /// Marks the blocks that `find` picks, given the cursor's block, or says why it picks none.
    fn mark_found(
        &mut self,
        cx: &mut Context,
        find: impl FnOnce(&Function, Block) -> Result<Vec<Block>, &'static str> + Send + 'static,
    ) {
        let function = self.sheet.as_ref().and_then(|sheet| sheet.function.clone());
        let Some((function, block)) = function.zip(self.block()) else {
            return cx.say("The cursor is in no block");
        };
        let work = move |_: &_| Ok(find(&function, block));
        cx.spawn_for(MARKS, "finding the region", work, |this: &mut Self, cx, found| match found {
            Ok(blocks) => this.set_marks(cx, blocks.into_iter().collect()),
            Err(reason) => cx.say(reason),
        });
    }

    fn marked_blocks(&self) -> Vec<Block> {
        self.sheet.iter().flat_map(|sheet| self.marks.blocks(&sheet.listing)).collect()
    }

    /// Marks the innermost loop at the cursor, or the loop around the one that is marked.
    pub(super) fn mark_loop(&mut self, cx: &mut Context) {
        let marked = self.marked_blocks();
        self.mark_found(cx, move |function, block| {
            let cfg = Cfg::of(function);
            let loops = Loops::of(&cfg, &Dominators::of(&cfg));
            let nest: Vec<_> = successors(loops.innermost(block), |&this| loops.parent(this)).collect();
            let is_marked = |&this: &_| {
                loops.blocks(this).len() == marked.len() && marked.iter().all(|&it| loops.contains(this, it))
            };
            let next = nest.get(nest.iter().position(is_marked).map_or(0, |index| index + 1));
            let reason = if nest.is_empty() { "This block is in no loop" } else { "No loop lies around this one" };
            Ok(loops.blocks(*next.ok_or(reason)?).to_vec())
        });
    }

    pub(super) fn mark_subtree(&mut self, cx: &mut Context) {
        self.mark_found(cx, |function, block| Ok(extract::dominated_by(function, block)));
    }

    /// Marks the smallest region with one way in that holds the cursor's block and the marks.
    pub(super) fn mark_smallest(&mut self, cx: &mut Context) {
        let mut blocks = self.marked_blocks();
        self.mark_found(cx, move |function, block| {
            blocks.extend(Some(block).filter(|block| !blocks.contains(block)));
            Ok(extract::region_around(function, &blocks))
        });
    }

    pub(super) fn pick_region(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        let list = move |_: &_| {
            let item = |Suggestion { kind, blocks }| {
                let label = Rich::from(format!("{:24} ", sheet.listing.label(blocks[0]))).dim(kind.to_string());
                Item::new(label, counted(blocks.len(), "block"), blocks)
            };
            Ok(suggestions(&sheet.document, sheet.global).into_iter().map(item).collect())
        };
        cx.spawn(Lane::QUERY, "looking for regions", list, |cx, items: Vec<Item<Vec<Block>>>| {
            if items.is_empty() {
                return cx.say("This function has no loops and no cold paths");
            }
            let mark = |this: &mut Self, cx: &mut Context, blocks: Vec<Block>| {
                this.note_jump();
                this.go_to_block(blocks[0]);
                this.mark_on_arrival(cx, blocks.into_iter().collect());
            };
            cx.open(Picker::new("Regions", items, on(mark)));
        });
    }

    pub(super) fn mend(&mut self, cx: &mut Context) {
        let (old, region) = match self.region(cx) {
            Ok(region) => (self.marked_blocks(), region),
            Err(reason) => return cx.say(reason),
        };
        let search = move |_: &_| {
            anyhow::ensure!(region.plan().is_err(), "The region is eligible as it is");
            let new = extract::mend(&region.sheet.document, region.sheet.global, &old, region.passing);
            let Some(new) = new else {
                let marks = region.eligible_part().context("No eligible region is near these marks")?;
                let extent = MarkedRegion { marks: marks.clone(), ..region }.extent();
                return Ok((format!("Made eligible: trimmed to {extent}"), marks));
            };
            let kept = new.iter().filter(|block| old.binary_search(block).is_ok()).count();
            let said =
                format!("Made eligible: {} added, {} dropped", counted(new.len() - kept, "block"), old.len() - kept);
            Ok((said, new.into_iter().collect()))
        };
        cx.spawn_for(MARKS, "looking for an eligible region", search, |this: &mut Self, cx, (said, marks)| {
            this.set_marks(cx, marks);
            cx.say(said);
        });
    }
}
