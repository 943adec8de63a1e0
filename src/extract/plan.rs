//! From a selection to a plan, and from a plan to a preview or the rewrite.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cold::Cold;
use super::done::Done;
use super::extraction::{Extraction, Passing, Settings, Slots};
use super::interface::Interface;
use super::parent::ParentFacts;
use super::refusal::Refusal;
use super::region::Region;
use super::{debug, eligibility};
use crate::analysis::{Site, is_valid, reached};
use crate::ir::{Block, Function, Inst, Span};
use crate::legality::Reason;
use crate::legality::{HostRules, Legality, Violation, require};
use crate::syntax::{Document, Global};
use crate::trace::Trace;

/// What a user asks to extract.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Selection {
    /// Whole blocks, in this order. If the first is not the header, the header is found and put first.
    Blocks(Vec<Block>),
    /// The real instructions from `first` to `last`, in layout order.
    Range { first: Inst, last: Inst },
}

impl Selection {
    /// The instructions that have some of their text among these bytes of the file, if there are any.
    pub fn of_text(function: &Function, bytes: Range<u32>) -> Option<Self> {
        let overlaps = |span: Span| span.start < bytes.end && bytes.start < span.end;
        let mut insts = function.all_insts().filter(|&inst| function[inst].origin.span().is_some_and(overlaps));
        let first = insts.next()?;
        Some(Self::Range { first, last: insts.last().unwrap_or(first) })
    }

    /// The same region as LLVM's tools want it listed: header first, and without the pads that they add themselves.
    pub fn for_llvm(self, function: &Function) -> Self {
        let listed = match self {
            Self::Blocks(listed) if !listed.is_empty() => listed,
            other => return other,
        };
        let invokes = listed.iter().filter_map(|&block| function.terminator(block)).map(|inst| &function[inst]);
        let pads: FxHashSet<_> = invokes.filter_map(|data| data.op.call().and(data.unwind_target())).collect();
        let Region { header, blocks, .. } = Region::of_listed(function, &listed);
        let listed = FxHashSet::from_iter(listed);
        let is_kept = |block: &Block| *block == header || listed.contains(block) && !pads.contains(block);
        Self::Blocks(blocks.into_iter().filter(is_kept).collect())
    }
}

/// An eligible selection. It holds for the function as it was when the plan was made.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) function: Global,
    selection: Selection,
    implied: Vec<Block>,
    pub(super) settings: Settings,
}

/// What an extraction made.
#[derive(Clone, Debug)]
pub struct Extracted {
    /// The new function.
    pub child: Global,
    /// Its final inputs, outputs and exits.
    pub interface: Interface,
    /// For each block that left the parent, what it is in the child.
    pub moved: FxHashMap<Block, Block>,
}

impl Plan {
    /// Judges a selection, and changes nothing.
    ///
    /// # Panics
    /// If the function does not parse. It should also pass the [verifier](crate::analysis::verify_module).
    pub fn new(document: &Document, function: Global, selection: Selection, passing: Passing) -> Result<Self, Refusal> {
        let parent = document.function(function).expect("only a function that parses has blocks to select");
        let rules = Legality::for_extraction(document);
        Self::judge(&rules, (function, parent), &ParentFacts::of(&rules, parent), selection, passing)
    }

    pub(super) fn judge(
        rules: &Legality,
        (function, original): (Global, &Arc<Function>),
        facts: &ParentFacts,
        selection: Selection,
        passing: Passing,
    ) -> Result<Self, Refusal> {
        let refuse = |violation| Refusal::new(original, violation);
        let document = rules.document;
        let mut parent = Arc::clone(original);
        let (region, implied) = match selection {
            Selection::Blocks(ref listed) if listed.is_empty() => {
                return Err(refuse(Violation { reason: Reason::Empty, site: Site::Block(Block::new(0)) }));
            }
            Selection::Blocks(ref listed) => {
                let (region, listed) = (Region::of_listed(original, listed), FxHashSet::from_iter(listed));
                let implied = region.blocks.iter().copied().filter(|block| !listed.contains(block)).collect();
                (region, implied)
            }
            Selection::Range { first, last } => {
                judge_cuts(rules.host_with(original, &facts.host), first, last).map_err(refuse)?;
                (Region::of_range(Arc::make_mut(&mut parent), first, last), Vec::new())
            }
        };
        let host = rules.host_with(&parent, &facts.host);
        let settings = Settings {
            passing,
            slots: Slots::of(&facts.host),
            may_sink: facts.allocas.candidates(&parent, &region),
            may_part_scopes: facts.may_declare_scopes,
            keeps_section: host.binds_section(),
            keeps_profile: true,
            spares_uniform_phis: false,
            cold: None,
        };
        let plan = Self { function, selection, implied, settings };
        let locate = |it: Violation| refuse(Violation { site: site_before_cuts(it.site, original, &parent), ..it });
        eligibility::judge(document, function, host, &region, passing).map_err(locate)?;
        match dead_block(&parent, facts, &region) {
            Some(dead) if !plan.gives_valid_ir(document) => {
                Err(locate(Violation { reason: Reason::DeadCode, site: Site::Block(dead) }))
            }
            _ => Ok(plan),
        }
    }

    /// The same extraction, as hot/cold splitting does it.
    pub(crate) fn of_cold_code(mut self, cold: Cold) -> Self {
        (self.settings.keeps_profile, self.settings.cold) = (false, Some(cold));
        self
    }

    /// The landing pads that were not selected, but must go with their `invoke`s.
    pub fn implied(&self) -> &[Block] {
        &self.implied
    }

    /// The interface that [`apply`](Self::apply) will give, found by running its first phases on a copy.
    pub fn preview(&self, document: &Document) -> Interface {
        let mut document = document.clone();
        let extraction = self.declare(&mut document, &mut Trace::off());
        Interface::of(&extraction, &document)
    }

    /// Rewrites `document`. Have [`Trace::check`] confirm the result before it is written.
    pub fn apply(&self, document: &mut Document, trace: &mut Trace) -> Extracted {
        let mut extraction = self.declare(document, trace);
        let interface = Interface::of(&extraction, document);
        extraction.build(document, trace);
        let fixed = debug::fix(&mut extraction, document);
        extraction.tell(document, trace, fixed);
        let blocks = extraction.region.blocks.iter();
        let moved = blocks.map(|&block| (block, extraction.moved_block(block))).collect();
        Extracted { child: extraction.commit(document), interface, moved }
    }

    /// Runs the phases up to the one that declares the child.
    fn declare(&self, document: &mut Document, trace: &mut Trace) -> Extraction {
        let mut extraction = self.begin(document.take_function(self.function));
        let reordered = matches!(&self.selection, Selection::Blocks(listed) if listed[0] != extraction.region.header);
        // The splitter has told of the region already.
        if self.settings.cold.is_none() {
            extraction.tell(document, trace, Done::Selected { implied: self.implied.clone(), reordered });
        }
        if let Selection::Range { first, last } = self.selection {
            let before = extraction.parent.block_capacity();
            extraction.region = Region::of_range(&mut extraction.parent, first, last);
            let made = (before..extraction.parent.block_capacity()).map(Block::new).collect();
            extraction.tell(document, trace, Done::SplitRange(made));
        }
        extraction.prepare(document, trace);
        let name = document.unique_name(&extraction.wanted_name());
        extraction.declare(document, name, trace);
        extraction
    }

    pub(super) fn begin(&self, parent: Function) -> Extraction {
        let region = match self.selection {
            Selection::Blocks(ref listed) => Region::of_listed(&parent, listed),
            Selection::Range { first, last } => Region::between(&parent, parent.block_of(first), parent.block_of(last)),
        };
        Extraction::new(self.function, parent, region, self.settings.clone())
    }

    fn gives_valid_ir(&self, document: &Document) -> bool {
        let mut document = document.clone();
        let child = self.apply(&mut document, &mut Trace::off()).child;
        let is_valid = |global| is_valid(&document, global);
        is_valid(self.function) && is_valid(child)
    }
}

/// Whether blocks may be split before `first` and after `last`.
fn judge_cuts(host: HostRules, first: Inst, last: Inst) -> Result<(), Violation> {
    let function = host.function;
    let is_in_order = function.all_insts().skip_while(|&inst| inst != first).any(|inst| inst == last);
    require(is_in_order, Reason::Empty, Site::Inst(first))?;
    let above = function.insts(function.block_of(first)).take_while(|&inst| inst != first).last();
    for (above, below) in [(above, Some(first)), (Some(last), function.next_real(last))] {
        let Some((above, below)) = above.zip(below) else { continue };
        require(!function[below].op.is_phi(), Reason::CutsPhis, Site::Inst(below))?;
        require(!function[below].op.is_pad(), Reason::HeaderIsPad, Site::Inst(below))?;
        if let Some(reason @ (Reason::MustTail | Reason::Deoptimize)) = host.obstacle(&function[above]) {
            return Err(Violation { reason, site: Site::Inst(above) });
        }
    }
    let mut below = function.insts(function.block_of(first)).skip_while(|&inst| inst != first);
    below.try_for_each(|inst| require(!host.is_anchored(inst), Reason::Anchored, Site::Inst(inst)))
}

/// A site in the function that was `cut` for a range, in terms of the `original`.
fn site_before_cuts(site: Site, original: &Function, cut: &Function) -> Site {
    let whole = |block| {
        let mut pieces = std::iter::successors(Some(block), |&block| cut.previous_block(block));
        pieces.find(|&block| original.contains_block(block)).unwrap_or(block)
    };
    match site {
        Site::Inst(inst) if original.contains(inst) => site,
        Site::Edge(from, to) => Site::Edge(whole(from), whole(to)),
        _ => Site::Block(whole(site.block(cut))),
    }
}

/// A block of the region that never runs. There, values need not be defined before they are used.
fn dead_block(function: &Function, facts: &ParentFacts, region: &Region) -> Option<Block> {
    let is_unknown = |block: &Block| !facts.reachable.contains(block);
    let above = reached([region.header], |block| function.predecessors(block).filter(move |_| is_unknown(&block)));
    if above.iter().all(is_unknown) {
        return Some(region.header);
    }
    let below = reached([region.header], |block| function.successors(block).filter(|&next| region.contains(next)));
    region.blocks.iter().copied().find(|block| !below.contains(block))
}
