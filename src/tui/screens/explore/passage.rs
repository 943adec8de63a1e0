//! The code that a question is about, when the user names none.

use super::state::{Explore, Pane};
use crate::ir::{Block, Function, Inst};
use crate::workspace::{Excerpt, Marks, Sheet};

/// Some code of one function.
#[derive(Clone, PartialEq, Eq)]
pub struct Passage {
    /// Its parts, in layout order.
    pub excerpts: Vec<Excerpt>,
    /// What a message calls it.
    pub name: String,
}

/// How much code the cursor stands for when it is on an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    /// The instruction, or its source line if that shows.
    Line,
    /// Its block, as one instruction is too little to compare.
    Block,
}

impl Explore {
    /// The marks, or else what the cursor of the focused pane is on. The entry block stands for its function.
    pub fn passage(&self, grain: Grain) -> Option<Passage> {
        let sheet = self.sheet.as_ref()?;
        let (function, title) = (sheet.function.as_ref()?, &sheet.title);
        let focus = self.panes.focus;
        let inst = self.inst().filter(|_| focus == Pane::Code && grain == Grain::Line);
        let block = self.block().filter(|&block| focus != Pane::Functions && Some(block) != function.entry());
        let passage = |insts: &mut dyn Iterator<Item = Inst>, name| {
            Some(Passage { excerpts: vec![Excerpt::spanning(sheet.global, insts)?], name })
        };
        let insts_of = |block: &Block| function.insts(*block);
        match (&self.marks, inst, block) {
            (&Marks::Range(first, last), ..) => {
                passage(&mut [first, last].into_iter(), format!("the range in {title}"))
            }
            (Marks::Blocks(blocks), ..) if !blocks.is_empty() => {
                passage(&mut blocks.iter().flat_map(insts_of), format!("the marks in {title}"))
            }
            _ if focus == Pane::Source || inst.is_some_and(|inst| self.source.insts().contains(&inst)) => {
                self.source_line(sheet, function)
            }
            (_, Some(inst), _) => passage(&mut [inst].into_iter(), format!("an instruction of {title}")),
            (.., Some(block)) => {
                passage(&mut insts_of(&block), format!("block {} of {title}", sheet.listing.label(block)))
            }
            _ => passage(&mut function.all_insts(), format!("the function {title}")),
        }
    }

    fn source_line(&self, sheet: &Sheet, function: &Function) -> Option<Passage> {
        let runs = self.source.insts().chunk_by(|&one, &next| function.block_of(one) == function.block_of(next));
        let excerpts: Vec<_> = runs.filter_map(|run| Excerpt::spanning(sheet.global, run.iter().copied())).collect();
        let name = self.source.name().filter(|_| !excerpts.is_empty())?;
        Some(Passage { excerpts, name })
    }
}
