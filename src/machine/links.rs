//! Which lines of assembly belong to which instructions of the IR.
//!
//! `llc` does not say that. It gives each line a debug location, and lines belong to the instructions that have the
//! same one. Without debug info, they belong to the block that its comments name.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;

use super::assembly::{AsmFunction, AsmLine, LineKind};
use super::location::{Location, Position};
use crate::analysis::Sources;
use crate::ir::{Function, Inst, Name};
use crate::syntax::{Document, Global};

/// What lines and instructions that belong together have in common.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Origin {
    Location(Location),
    Block(Arc<str>),
}

impl Origin {
    /// The first instruction of a function that has this origin. A location need not have all its inlined calls.
    pub fn first_inst(&self, document: &Document, global: Global) -> Option<Inst> {
        let (function, mut sources) = (document.function(global).ok()?, Sources::new(document));
        function.all_insts().filter(|&inst| !function[inst].op.is_debug()).find(|&inst| match self {
            Self::Location(wanted) => location(&mut sources, function, inst, wanted.len()).as_ref() == Some(wanted),
            Self::Block(wanted) => block_name(document, function, inst) == Some(wanted),
        })
    }
}

/// The `depth` innermost positions of an instruction.
fn location(sources: &mut Sources, function: &Function, inst: Inst, depth: usize) -> Option<Location> {
    Some(sources.chain(function[inst].location?).iter().take(depth).map(Position::of).collect())
}

fn block_name<'a>(document: &'a Document, function: &Function, inst: Inst) -> Option<&'a str> {
    if let Name::Text(name) = function.name_of(function.block_of(inst)) { Some(&document.pool[name]) } else { None }
}

/// The origins in one function.
#[derive(Default)]
pub struct Links {
    insts: SecondaryMap<Inst, Option<Origin>>,
    has_locations: bool,
}

impl Links {
    pub fn new(document: &Document, function: &Function, assembly: &AsmFunction) -> Self {
        // Before LLVM told the inlined calls, all copies of an inlined line had one location.
        let depth = assembly.lines.iter().filter_map(|line| Some(line.location.as_ref()?.len())).max();
        let (mut insts, mut sources) = (SecondaryMap::new(), Sources::new(document));
        for inst in function.all_insts() {
            insts[inst] = match depth {
                Some(depth) => location(&mut sources, function, inst, depth).map(Origin::Location),
                None => block_name(document, function, inst).map(|name| Origin::Block(name.into())),
            };
        }
        Self { insts, has_locations: depth.is_some() }
    }

    /// Whether lines belong to instructions, and not just to blocks.
    pub fn has_locations(&self) -> bool {
        self.has_locations
    }

    pub fn of_inst(&self, inst: Inst) -> Option<&Origin> {
        self.insts[inst].as_ref()
    }

    pub fn of_line(&self, line: &AsmLine) -> Option<Origin> {
        match line.kind {
            LineKind::Instruction if self.has_locations => line.location.clone().map(Origin::Location),
            LineKind::Instruction | LineKind::Block if !self.has_locations => line.block.clone().map(Origin::Block),
            _ => None,
        }
    }
}
