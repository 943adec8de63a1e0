//! The regions of a function that are worth a look: its loops, and what its cold blocks dominate.

use super::findings::Cause;
use super::splitting::cold_causes;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, Op};
use crate::syntax::{Document, Global};

/// A region worth a look. It may yet be refused.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct Suggestion {
    pub kind: SuggestionKind,
    /// The header, then the others in layout order.
    pub blocks: Vec<Block>,
}

/// Why a region is offered.
#[derive(Clone, Copy, PartialEq, Eq, Debug, strum::Display)]
#[allow(missing_docs)]
pub enum SuggestionKind {
    #[strum(to_string = "loop at depth {depth}")]
    Loop { depth: u32 },
    #[strum(to_string = "cold: calls a cold function")]
    ColdCall,
    #[strum(to_string = "cold: never returns")]
    DeadEnd,
    #[strum(to_string = "cold: rarely taken")]
    RareEdge,
    /// It ends in a call such as `exit`, which splitting does not take for cold.
    #[strum(to_string = "never returns")]
    NoReturn,
}

/// The loops and the cold paths of a function, by the place of their headers.
pub fn suggestions(document: &Document, global: Global) -> Vec<Suggestion> {
    let Ok(function) = document.function(global) else { return Vec::new() };
    let cfg = Cfg::of(function);
    let dominators = Dominators::of(&cfg);
    let (loops, causes) = (Loops::of(&cfg, &dominators), cold_causes(document, global, function));
    let mut places = cranelift_entity::SecondaryMap::new();
    function.blocks().enumerate().for_each(|(place, block)| places[block] = place);
    let suggest = |kind, blocks: &[Block]| {
        let mut blocks = blocks.to_vec();
        blocks[1..].sort_unstable_by_key(|&block| places[block]);
        Suggestion { kind, blocks }
    };
    let as_loop = |this| suggest(SuggestionKind::Loop { depth: loops.depth(loops.header(this)) }, loops.blocks(this));
    let mut found: Vec<_> = loops.all().map(as_loop).collect();
    let mut rest = dominators.preorder().get(1..).unwrap_or_default();
    while let Some(&block) = rest.first() {
        let ends_dead = function.terminator(block).is_some_and(|inst| function[inst].op == Op::Unreachable);
        let kind = causes[block].and_then(kind_of).or(ends_dead.then_some(SuggestionKind::NoReturn));
        let kind = kind.filter(|_| function.pad(block).is_none());
        let cold = kind.map(|kind| suggest(kind, dominators.subtree(block)));
        rest = &rest[cold.as_ref().map_or(1, |cold| cold.blocks.len())..];
        found.extend(cold);
    }
    found.sort_by_key(|suggestion| places[suggestion.blocks[0]]);
    found
}

fn kind_of(cause: Cause) -> Option<SuggestionKind> {
    match cause {
        Cause::ColdCall(_) | Cause::MarkedCallee(_) => Some(SuggestionKind::ColdCall),
        Cause::Unreachable => Some(SuggestionKind::DeadEnd),
        Cause::UnlikelyEdge(_) | Cause::Count { .. } => Some(SuggestionKind::RareEdge),
        Cause::Pad | Cause::Resume | Cause::HotJoin(_) => None,
    }
}
