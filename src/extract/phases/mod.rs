//! The state of one extraction, and the order of its phases.
//!
//! The phases only read the document, so that the outliner can run them on many functions at once.

mod call_site;
mod child;
mod comdat;
pub(crate) mod glue;
mod lifetimes;
mod profile;
mod scopes;
mod sever;
mod sinking;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::call_site::line_zero;
pub(super) use self::scopes::declares_scopes;
pub(super) use self::sinking::Allocas;
use self::sinking::Sunk;
use super::narration::{self, Departure, Done};
use super::{Passing, Region, debug};
use crate::ir::{Block, Const, Function, Header, Inst, InstData, Name, Op, Type, Value};
use crate::legality::HostFacts;
use crate::syntax::{Document, Global};
use crate::trace::Trace;

/// What the phases are to do beyond moving the code. By default the child takes nothing else along.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub passing: Passing,
    pub slots: Slots,
    /// The allocas that might move into the child, in layout order.
    pub may_sink: Vec<Inst>,
    /// Whether alias scopes need a look, as they may be declared on one side and used on the other.
    pub may_part_scopes: bool,
    /// Whether the child goes into the parent's section.
    pub keeps_section: bool,
    /// Whether the child gets its share of the parent's profile.
    pub keeps_profile: bool,
}

/// Whether the parent's new slots get lifetime markers.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) enum Slots {
    #[default]
    Marked,
    /// With markers, a slot could take the place of a local that is read after a `longjmp`.
    Unmarked,
}

impl Slots {
    pub fn of(parent: &HostFacts) -> Self {
        if parent.returns_twice { Self::Unmarked } else { Self::Marked }
    }
}

/// One extraction under way. Each field is filled by one phase, in this order.
pub(crate) struct Extraction {
    pub global: Global,
    pub parent: Function,
    pub region: Region,
    pub(super) settings: Settings,
    pub exits: Vec<Block>,
    pub(super) sunk: Vec<Sunk>,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Inst>,
    /// The starts of lives that the region lost, and the allocas that they are for.
    restarts: Vec<(InstData, Inst)>,
    /// It has no name until it is declared.
    pub child: Function,
    /// How often each exit is taken, if there is a profile.
    exit_flows: Option<Vec<f64>>,
    /// What each input, instruction, block and exit of the parent is in the child.
    pub moved: FxHashMap<Value, Value>,
    /// The parent's new block, `codeRepl`.
    place: Option<Block>,
    pub stubs: Vec<Block>,
    /// The child's stores of the outputs.
    pub stores: Vec<Inst>,
    pub site: Option<CallSite>,
    /// The intrinsics that new code calls.
    pub declarations: Vec<Header>,
    pub(super) departures: Vec<Departure>,
}

/// The call of the child.
#[derive(Clone, Debug)]
pub(crate) struct CallSite {
    pub block: Block,
    pub call: Inst,
    /// For each output, the load that stands for it.
    pub reloads: Vec<Inst>,
}

type PhaseFn = fn(&mut Extraction, &Document) -> Done;

impl Extraction {
    pub fn new(global: Global, parent: Function, region: Region, settings: Settings) -> Self {
        let child = Function::new(parent.pool().clone(), Header::new(Name::None, Type::VOID));
        let (exits, sunk, inputs, outputs, restarts, exit_flows) = Default::default();
        let (moved, place, stubs, stores, site, declarations, departures) = Default::default();
        #[rustfmt::skip]
        let extraction = Self {
            global, parent, region, settings, exits, sunk, inputs, outputs, restarts,
            child, exit_flows, moved, place, stubs, stores, site, declarations, departures,
        };
        extraction
    }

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
        let parent = pool.stem(self.parent.header.name);
        // Only intrinsics may start with `llvm.`.
        format!("{parent}{}{}", if parent == "llvm" { '_' } else { '.' }, header.unwrap_or("extracted"))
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

    /// What the child returns for the exit with this index, if there are several.
    pub fn exit_code(&self, index: usize) -> Option<Const> {
        glue::exit_code(self.parent.pool(), index, self.exits.len())
    }

    pub fn moved_block(&self, block: Block) -> Block {
        self.moved[&block.into()].block().expect("a block moves to a block")
    }

    pub fn moved_inst(&self, inst: Inst) -> Inst {
        self.moved[&inst.into()].inst().expect("an instruction moves to an instruction")
    }

    /// Whether `object` has lost all its lifetime markers, so that it must not get any.
    pub fn has_unmarked(&self, object: Value) -> bool {
        self.departures.iter().any(|it| matches!(*it, Departure::LiveOnEntry(alloca) if object == alloca.into()))
    }

    /// The call, once it is built.
    pub fn site(&self) -> &CallSite {
        self.site.as_ref().expect("the call is built")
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

/// Whether the region holds an instruction with this operation.
fn has_op(extraction: &Extraction, wanted: Op) -> bool {
    extraction.region.insts(&extraction.parent).any(|inst| extraction.parent[inst].op == wanted)
}
