//! The state of one extraction, which the phases fill.

use rustc_hash::FxHashMap;

use super::cold::Cold;
use super::done::Departure;
use super::glue;
use super::region::Region;
use crate::ir::{Block, Const, Function, Header, Inst, InstData, Name, Type, Value};
use crate::legality::HostFacts;
use crate::syntax::Global;

/// How values pass between the two functions.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Passing {
    /// A parameter for each input, and a pointer for each output.
    #[default]
    Pointers,
    /// One pointer to a struct of all inputs and outputs.
    Aggregate,
}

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
    /// Whether an exit's phi stays whole if it takes one value on all edges from the region. LLVM severs it all the same.
    pub spares_uniform_phis: bool,
    /// What differs if the region is cold code.
    pub cold: Option<Cold>,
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
    pub(super) restarts: Vec<Restart>,
    /// It has no name until it is declared.
    pub child: Function,
    /// How often each exit is taken, if there is a profile.
    pub(super) exit_flows: Option<Vec<f64>>,
    /// What each input, instruction, block and exit of the parent is in the child.
    pub moved: FxHashMap<Value, Value>,
    /// The parent's new block, `codeRepl`.
    pub(super) place: Option<Block>,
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

/// An alloca that moves, with what of its life is told outside the region.
#[derive(Clone, Debug)]
pub(super) struct Sunk {
    pub alloca: Inst,
    /// Casts that only its markers use.
    pub casts: Vec<Inst>,
    pub start: Option<Inst>,
    pub end: Option<Inst>,
}

impl Sunk {
    /// All instructions outside the region that go with it.
    pub fn moving(&self) -> impl Iterator<Item = Inst> + '_ {
        std::iter::once(self.alloca).chain(self.casts.iter().copied()).chain(self.start).chain(self.end)
    }
}

/// A `lifetime.start` that the region lost, and that is repeated before the call.
pub(super) struct Restart {
    pub start: InstData,
    pub alloca: Inst,
}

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
