//! Extraction as a transformation. Each region is a part.

mod commands;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::applied::{Applied, DropReason, Dropped};
use super::command::Command;
use super::interface::{Counterpart, FileOption, Transform};
use crate::extract::{Batch, Extracted, PHASES, Passing, Selection};
use crate::ir::{Block, Inst, unescape};
use crate::progress::{Cancelled, Progress};
use crate::syntax::{Document, Global, demangle};
use crate::trace::{Phase, Trace};
use crate::wording::counted;

/// Extracts regions, one after another.
#[derive(Clone, Debug)]
pub struct Extract {
    /// The module.
    pub document: Document,
    /// Each with its function, which must pass the verifier. They need not be eligible.
    pub regions: Vec<(Global, Selection)>,
    /// How values get to the new functions and back.
    pub passing: Passing,
}

impl Extract {
    /// The extraction of one region.
    pub fn new(document: &Document, function: Global, selection: Selection, passing: Passing) -> Self {
        Self { document: document.clone(), regions: vec![(function, selection)], passing }
    }

    /// The region, if there is just one.
    fn only(&self) -> Option<commands::OneRegion<'_>> {
        let [(global, selection)] = self.regions.as_slice() else { return None };
        commands::OneRegion::new(&self.document, *global, selection, self.passing)
    }
}

impl Transform for Extract {
    fn phases() -> Vec<Phase> {
        PHASES.into()
    }

    fn title(&self) -> String {
        let [(global, selection)] = self.regions.as_slice() else {
            return format!("extract {}", counted(self.regions.len(), "region"));
        };
        let extent = match *selection {
            Selection::Blocks(ref blocks) => counted(blocks.len(), "block"),
            Selection::Range { first, last } => {
                let insts = self.document.function(*global).into_iter().flat_map(|function| function.all_insts());
                counted(insts.filter(|inst| (first..=last).contains(inst)).count(), "instruction")
            }
        };
        format!("extract {extent} of {}", demangle(&self.document.pool.spelling(self.document.name(*global))))
    }

    fn input(&self) -> &Document {
        &self.document
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        self.regions.iter().map(|&(global, _)| vec![global]).collect()
    }

    fn apply(&self, parts: &[usize], _: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
        let (mut applied, mut extractor) = (Applied::new(self.document.clone()), Extractor::default());
        for &part in parts {
            let (global, selection) = self.regions[part].clone();
            match extractor.extract(&mut applied.document, global, selection, self.passing, trace) {
                Ok(extracted) => applied.interfaces.push(extracted.interface),
                Err(reason) => applied.dropped.push(Dropped { part, reason: *reason }),
            }
        }
        Ok(applied)
    }

    /// Blocks and instructions have the same ids in both modules, since both were just parsed.
    fn on_slice(&self, slice: &Document, _: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        let moved = |(global, selection): &(Global, Selection)| {
            let ordered =
                self.document.function(*global).into_iter().fold(selection.clone(), |all, it| all.for_llvm(it));
            (slice.sliced(&self.document, *global), ordered)
        };
        Ok(Box::new(Self { document: slice.clone(), regions: self.regions.iter().map(moved).collect(), ..*self }))
    }

    fn ranges(&self) -> Vec<(Global, RangeInclusive<Inst>)> {
        let range = |(global, selection): &(Global, Selection)| match *selection {
            Selection::Range { first, last } => Some((*global, first..=last)),
            Selection::Blocks(_) => None,
        };
        self.regions.iter().filter_map(range).collect()
    }

    fn command_line(&self) -> Option<Command> {
        Some(self.only()?.extract())
    }

    fn commands(&self) -> Vec<Command> {
        let all = |it: commands::OneRegion| [Some(it.extract()), it.explore(), it.llvm_extract()];
        self.only().into_iter().flat_map(all).flatten().collect()
    }

    fn blocks_file(&self) -> Option<String> {
        self.only()?.blocks_file()
    }

    /// The pass is given that function alone. It finds blocks only by name, so an unnamed `%7` is first named `bb7`.
    fn counterpart(&self) -> Result<Counterpart<'_>, &'static str> {
        let region = self.only().ok_or("opt is asked for one region at a time")?;
        let blocks = region.blocks().ok_or("opt extracts only whole blocks; mark blocks in place of a range")?;
        let (global, mut named) = (self.regions[0].0, self.document.clone());
        let names = commands::name_blocks(&mut named, global, blocks);
        let line = format!("{} {}\n", named.pool.spelling(named.name(global)), names.join(";"));
        let slice = Document::open(named.slice(&[global]));
        let parent = slice.sliced(&self.document, global);
        Ok(Counterpart {
            pass: "extract-blocks",
            flags: Vec::from_iter((self.passing == Passing::Aggregate).then(|| "-aggregate-extracted-args".into())),
            file_option: Some(FileOption {
                prefix: "-extract-blocks-file=",
                content: unescape(line.as_bytes()).to_vec(),
            }),
            ours: Box::new(Self::new(&slice, parent, Selection::Blocks(blocks.into()), self.passing)),
            hosts: vec![parent],
        })
    }
}

/// What one extraction leaves for the next.
#[derive(Default)]
struct Extractor {
    batch: Batch,
    /// Where the blocks that left their functions are now.
    homes: FxHashMap<(Global, Block), (Global, Block)>,
}

impl Extractor {
    fn extract(
        &mut self,
        document: &mut Document,
        global: Global,
        selection: Selection,
        passing: Passing,
        trace: &mut Trace,
    ) -> Result<Extracted, Box<DropReason>> {
        let (global, selection) = self.follow(document, global, selection)?;
        let plan = self.batch.plan(document, global, selection, passing);
        let plan = plan.map_err(|refusal| DropReason::refused(document, global, refusal))?;
        let extracted = plan.apply(document, trace);
        self.homes.extend(extracted.moved.iter().map(|(&old, &new)| ((global, old), (extracted.child, new))));
        Ok(extracted)
    }

    /// A block that is named again is extracted from the function that it has moved to.
    fn follow(
        &self,
        document: &Document,
        global: Global,
        selection: Selection,
    ) -> Result<(Global, Selection), Box<DropReason>> {
        let Selection::Blocks(blocks) = selection else { return Ok((global, selection)) };
        let home = |&block| std::iter::successors(Some((global, block)), |at| self.homes.get(at).copied()).last();
        let (owners, blocks): (Vec<_>, _) = blocks.iter().filter_map(home).unzip();
        if owners.iter().any(|&owner| owner != owners[0]) {
            let name = document.name_text("@", document.name(global));
            let why =
                format!("the blocks of a region of {name} are in different functions since an earlier extraction");
            return Err(DropReason::Impossible(why).into());
        }
        Ok((owners.first().copied().unwrap_or(global), Selection::Blocks(blocks)))
    }
}
