//! Which funclet each block runs in. A call must name its funclet, or the code generator removes it.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Function, Inst, Op};

const PERSONALITIES: &[&str] = &[
    "__CxxFrameHandler3",
    "__C_specific_handler",
    "_except_handler3",
    "_except_handler4",
    "__gxx_wasm_personality_v0",
    "ProcessCLRException",
];

/// Whether the personality of `function` handles exceptions in funclets.
pub fn has_funclets(function: &Function) -> bool {
    let personality = function.header.personality.and_then(|personality| function.pool().global_name(personality));
    personality.is_some_and(|name| PERSONALITIES.contains(&function.pool().stem(name)))
}

/// Where a block runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Funclet {
    /// In the function itself.
    Body,
    /// In the funclet that this pad opens.
    Of(Inst),
    /// In more than one, so that no new call can stand there.
    Several,
}

/// The funclet of each block of one function.
#[derive(Clone, Debug)]
pub struct Funclets(SecondaryMap<Block, Option<Funclet>>);

impl Funclets {
    /// This costs nothing for a function whose personality has no funclets.
    pub fn of(function: &Function) -> Self {
        let mut found = SecondaryMap::<Block, Option<Funclet>>::new();
        let entry = function.entry().filter(|_| has_funclets(function));
        let parent = |inst: Inst| function[inst].operands.first()?.inst();
        let mut open: Vec<_> = entry.map(|entry| (entry, Funclet::Body)).into_iter().collect();
        while let Some((block, from)) = open.pop() {
            let here = match function.pad(block).map(|pad| (pad, function[pad].op)) {
                Some((_, Op::LandingPad { .. })) => Funclet::Body,
                Some((pad, _)) => Funclet::Of(pad),
                None if found[block].is_some_and(|known| known != from) => Funclet::Several,
                None => from,
            };
            if found[block].replace(here) != Some(here) {
                // A `catchret` leaves its handler for the funclet around that handler's `catchswitch`.
                let leaving = function.terminator(block).filter(|&branch| function[branch].op == Op::CatchRet);
                let next = leaving
                    .map_or(here, |it| parent(it).and_then(parent).and_then(parent).map_or(Funclet::Body, Funclet::Of));
                open.extend(function.successors(block).map(|successor| (successor, next)));
            }
        }
        Self(found)
    }

    /// Where `block` runs.
    pub fn at(&self, block: Block) -> Funclet {
        self.0[block].unwrap_or(Funclet::Body)
    }
}
