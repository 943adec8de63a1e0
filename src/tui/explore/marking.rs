//! The keys that mark blocks and ranges.

use std::iter::successors;

use anyhow::Context;

use super::Pane;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::extract::{self, Suggestion};
use crate::ir::{Block, Function};
use crate::trace::counted;
use crate::tui::app::App;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker};
use crate::tui::look::Rich;
use crate::workspace::{KeptMarks, Marks, Region, Sheet};

impl App {
    /// Replaces the marks of the function in view.
    pub(in crate::tui) fn set_marks(&mut self, marks: Marks) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        self.keep_marks(&sheet, marks.kept(&sheet));
        (self.explore.marks, self.explore.lost_marks, self.explore.anchor) = (marks, None, None);
        self.marks_changed();
    }

    pub(super) fn keep_marks(&mut self, sheet: &Sheet, marks: KeptMarks) {
        if let Some(module) = &mut self.module {
            module.history.marks().insert(sheet.symbol.clone(), marks);
        }
    }

    /// Takes up the marks that were kept for the function in view.
    pub(super) fn recall_marks(&mut self) {
        let (Some(module), Some(sheet)) = (&mut self.module, &self.explore.sheet) else { return };
        let found = module.history.marks().get(&sheet.symbol).map(|marks| marks.find(sheet));
        ((self.explore.marks, self.explore.lost_marks), self.explore.anchor) = (found.unwrap_or_default(), None);
        self.marks_changed();
    }

    pub(super) fn toggle_mark(&mut self) {
        let (mut marks, Some(block)) = (self.explore.marks.clone(), self.explore.block()) else {
            return self.say("The cursor is in no block");
        };
        if self.explore.anchor.take().is_none() {
            // The box of a folded loop stands for all its blocks.
            let drawing = self.explore.graph.drawing().filter(|_| self.explore.panes.focus == Pane::Graph);
            let shown_as = |block| drawing.and_then(|drawing| drawing.shown_as(block)).unwrap_or(block);
            let blocks = self.explore.sheet.iter().flat_map(|sheet| sheet.blocks());
            marks.toggle(&Vec::from_iter(blocks.filter(|&other| shown_as(other) == shown_as(block))));
            self.set_marks(marks);
        }
    }

    pub(super) fn toggle_range(&mut self) {
        if self.explore.anchor.take().is_none() {
            (self.explore.anchor, self.explore.panes.focus) = (Some(self.explore.code.row()), Pane::Code);
            self.extend_range();
        }
    }

    /// Lets the range that is being marked reach to the cursor.
    pub(super) fn extend_range(&mut self) {
        let (Some(anchor), Some(sheet)) = (self.explore.anchor, &self.explore.sheet) else { return };
        self.set_marks(Marks::between(sheet, anchor, self.explore.code.row()));
        self.explore.anchor = Some(anchor);
    }

    /// Marks the blocks that `find` picks, given the cursor's block, or says why it picks none.
    fn mark_found(&mut self, find: impl FnOnce(&Function, Block) -> Result<Vec<Block>, &'static str> + Send + 'static) {
        let function = self.explore.sheet.as_ref().and_then(|sheet| sheet.function.clone());
        let Some((function, block)) = function.zip(self.explore.block()) else {
            return self.say("The cursor is in no block");
        };
        self.spawn(
            Lane::Marks,
            "finding the region",
            move |_| Ok(find(&function, block)),
            |app, found| match found {
                Ok(blocks) => app.set_marks(blocks.into_iter().collect()),
                Err(reason) => app.say(reason),
            },
        );
    }

    fn marked_blocks(&self) -> Vec<Block> {
        self.explore.sheet.iter().flat_map(|sheet| self.explore.marks.blocks(&sheet.listing)).collect()
    }

    /// Marks the innermost loop at the cursor, or the loop around the one that is marked.
    pub(super) fn mark_loop(&mut self) {
        let marked = self.marked_blocks();
        self.mark_found(move |function, block| {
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

    pub(super) fn mark_subtree(&mut self) {
        self.mark_found(|function, block| Ok(extract::dominated_by(function, block)));
    }

    /// Marks the smallest region with one way in that holds the cursor's block and the marks.
    pub(super) fn mark_smallest(&mut self) {
        let mut blocks = self.marked_blocks();
        self.mark_found(move |function, block| {
            blocks.extend(Some(block).filter(|block| !blocks.contains(block)));
            Ok(extract::region_around(function, &blocks))
        });
    }

    pub(super) fn pick_region(&mut self) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        let list = move |_: &_| {
            let item = |Suggestion { kind, blocks }| {
                let label = Rich::from(format!("{:24} ", sheet.listing.label(blocks[0]))).dim(kind.to_string());
                Item::new(label, counted(blocks.len(), "block"), blocks)
            };
            Ok(sheet
                .function
                .iter()
                .flat_map(|function| extract::suggestions(&sheet.document, function))
                .map(item)
                .collect())
        };
        self.spawn(Lane::Query, "looking for regions", list, |app, items: Vec<Item<Vec<Block>>>| {
            if items.is_empty() {
                return app.say("This function has no loops and no cold paths");
            }
            app.open(Picker::new("Regions", items, |app, blocks| {
                app.note_jump();
                app.explore.go_to_block(blocks[0]);
                app.mark_on_arrival(blocks.into_iter().collect());
            }));
        });
    }

    pub(super) fn mend(&mut self) {
        let (old, region) = match self.region() {
            Ok(region) => (self.marked_blocks(), region),
            Err(reason) => return self.say(reason),
        };
        let search = move |_: &_| {
            anyhow::ensure!(region.plan().is_err(), "The region is eligible as it is");
            let new = extract::mend(&region.sheet.document, region.sheet.global, &old, region.passing);
            let Some(new) = new else {
                let marks = region.eligible_part().context("No eligible region is near these marks")?;
                return Ok((
                    format!("Mended: trimmed to {}", Region { marks: marks.clone(), ..region }.extent()),
                    marks,
                ));
            };
            let kept = new.iter().filter(|block| old.binary_search(block).is_ok()).count();
            let said = format!("Mended: {} added, {} dropped", counted(new.len() - kept, "block"), old.len() - kept);
            Ok((said, new.into_iter().collect()))
        };
        self.spawn(Lane::Marks, "mending the region", search, |app, (said, marks)| {
            app.set_marks(marks);
            app.say(said);
        });
    }
}
