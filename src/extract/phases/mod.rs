//! The order of an extraction's phases.
//!
//! The phases only read the document, so that the outliner can run them on many functions at once.

mod call_site;
mod child;
mod comdat;
mod lifetimes;
mod profile;
mod scopes;
mod sever;
mod sinking;

use rustc_hash::FxHashSet;

pub(super) use self::sinking::Allocas;
use super::done::Done;
use super::extraction::{Extraction, Sunk};
use super::{debug, glue, narration};
use crate::ir::{Inst, Name, Type, Value};
use crate::syntax::{Document, Global};
use crate::trace::Trace;

type PhaseFn = fn(&mut Extraction, &Document) -> Done;

impl Extraction {
    /// Gives the region one clean way in and out, and finds what passes through them.
    pub fn prepare(&mut self, document: &Document, trace: &mut Trace) {
        let phases: [PhaseFn; _] = [
            sever::split_returns,
            sever::sever_header,
            sever::number_exits,
            sever::sever_exits,
            delete_assumptions,
            sinking::choose,
            find_inputs_and_outputs,
            lifetimes::move_markers,
        ];
        self.run(&phases, document, trace);
    }

    /// The name that LLVM would give the child.
    pub fn wanted_name(&self) -> String {
        let pool = self.parent.pool();
        let header = Some(pool.stem(self.parent[self.region.header].name)).filter(|stem| !stem.is_empty());
        let suffix = self.settings.cold.as_ref().map(|cold| cold.suffix.as_str());
        glue::child_name(pool.stem(self.parent.header.name), suffix.or(header).unwrap_or("extracted"))
    }

    pub fn declare(&mut self, document: &Document, name: Name, trace: &mut Trace) {
        self.child.header.name = name;
        self.run(&[child::declare], document, trace);
    }

    /// Moves the region into the child, and calls that in its place.
    pub fn build(&mut self, document: &Document, trace: &mut Trace) {
        let phases: [PhaseFn; _] =
            [child::move_blocks, child::add_stubs, child::store_outputs, call_site::build, call_site::rewire];
        self.run(&phases, document, trace);
    }

    /// The last phase where the child is to be merged.
    pub fn drop_debug_info(&mut self, document: &Document, trace: &mut Trace) {
        self.run(&[debug::strip], document, trace);
    }

    /// Puts both functions in the document, and gives the child.
    pub fn commit(self, document: &mut Document) -> Global {
        document.set_function(self.global, self.parent);
        let child = document.add_function(self.child);
        glue::declare(document, self.declarations);
        child
    }

    fn run(&mut self, phases: &[PhaseFn], document: &Document, trace: &mut Trace) {
        for phase in phases {
            let done = phase(self, document);
            self.tell(document, trace, done);
        }
    }

    pub(super) fn tell(&self, document: &Document, trace: &mut Trace, done: Done) {
        trace.record(|| narration::step(self, document, done));
    }
}

/// An assumption may speak of values that are not worth passing, and dropping it only loses a fact.
fn delete_assumptions(extraction: &mut Extraction, document: &Document) -> Done {
    let Extraction { parent, region, .. } = extraction;
    let is_assumption = |&inst: &Inst| parent[inst].intrinsic(&document.pool) == Some("assume");
    let assumptions: Vec<_> = region.insts(parent).filter(is_assumption).collect();
    assumptions.iter().for_each(|&inst| parent.remove(inst));
    Done::DeletedAssumptions(assumptions.len())
}

fn find_inputs_and_outputs(extraction: &mut Extraction, document: &Document) -> Done {
    lifetimes::detach_markers(extraction, document);
    let Extraction { parent, region, sunk, inputs, outputs, .. } = extraction;
    let moving: FxHashSet<Inst> = sunk.iter().flat_map(Sunk::moving).collect();
    let mut seen: FxHashSet<Value> = moving.iter().map(|&inst| inst.into()).collect();
    for inst in region.insts(parent) {
        let operands = parent[inst].operands.iter().copied();
        inputs.extend(operands.filter(|&operand| region.lacks(parent, operand) && seen.insert(operand)));
        let is_outside = |user| !region.holds(parent, user) && !moving.contains(&user);
        if parent[inst].ty != Type::VOID && parent.users(inst).any(is_outside) {
            outputs.push(inst);
        }
    }
    Done::FoundInterface
}
