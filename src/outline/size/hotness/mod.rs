//! Which blocks run so often that a call there would cost more time than its bytes are worth.
//!
//! A [`profile`] says so where the module has one. Elsewhere we estimate each block's *interval*: how many instructions
//! the program executes between two runs of it, while it is in the loop that repeats the block most quickly. A call adds
//! about 5 instructions, so at an interval of 250 it slows that loop by 2%, and at a shorter one the block is hot.
//!
//! Intervals need no trip counts, which no one can guess. They start at the [`loops`] of each function, and are carried
//! through [`calls`]:
//!
//! ```text
//! for (…) { a(); if (…) b(); }     20 instructions in a trip          interval  20
//! void a() { … }                   30 more                            interval  50
//! void b() { … c(); }              60 more, in about every other trip interval  88
//! void c() { … }                   400 more                           interval 488: not hot
//! ```
//!
//! A call runs as often as its region is entered. So a loop that is estimated to be hot may still be shared whole, with its
//! constants in place and compiled for speed. What a profile marks stays, since a shared function has no profile.

mod calls;
mod loops;
mod profile;

use rayon::prelude::*;

use self::loops::FunctionIntervals;
use self::profile::Coverage;
use crate::ir::{Block, Function};
use crate::outline::input::{Context, Costs};
use crate::parallel::largest_first;

/// How many instructions a call adds, with its return and the moves of its arguments and results.
const INSTRUCTIONS_PER_CALL: f32 = 5.0;

/// The hot blocks of one function.
#[derive(Clone, Default)]
pub struct HotBlocks {
    pub profiled: Vec<Block>,
    pub estimated: Vec<Block>,
}

/// For each body of the sequence.
pub fn hot_blocks(context: Context) -> Vec<HotBlocks> {
    let (document, bodies, slowdown) = (context.document, context.sequence.bodies(), context.options.slowdown);
    let Some(share) = slowdown.share() else { return vec![HotBlocks::default(); bodies.len()] };
    let least_count = profile::least_hot_count(document, share);
    let profiled: Vec<_> =
        bodies.par_iter().map(|it| profile::hot_blocks(document, &it.function, least_count)).collect();
    let is_guessed = |index: usize| {
        context.options.costs == Costs::Counted
            && match profiled[index].coverage {
                Coverage::Whole => false,
                Coverage::Partial => true,
                Coverage::None => wants_speed(&bodies[index].function),
            }
    };
    let mut guessed = vec![Vec::new(); bodies.len()];
    if (0..bodies.len()).any(is_guessed) {
        let limit = INSTRUCTIONS_PER_CALL / share;
        let mut functions = Vec::from_iter(bodies.iter().map(|_| FunctionIntervals::default()));
        largest_first(bodies.iter().zip(&mut functions), |(body, _)| body.insts().len())
            .for_each(|(body, out)| *out = FunctionIntervals::of(document, body));
        let entries = calls::entry_intervals(context, &functions, limit);
        for index in (0..bodies.len()).filter(|&index| is_guessed(index)) {
            let is_hot = |block: &Block| functions[index].interval(*block, entries[index]) < limit;
            guessed[index].extend(bodies[index].function.blocks().filter(is_hot));
        }
    }
    profiled
        .into_iter()
        .zip(guessed)
        .map(|(profiled, estimated)| HotBlocks { profiled: profiled.blocks, estimated })
        .collect()
}

/// For each body of the sequence, whether it is compiled for speed or has a block that a profile marks.
pub fn hot_functions(Context { document, sequence, options, .. }: Context) -> Vec<bool> {
    let least_count = options.slowdown.share().map(|share| profile::least_hot_count(document, share));
    let is_hot =
        |function, count| wants_speed(function) || !profile::hot_blocks(document, function, count).blocks.is_empty();
    sequence.bodies().par_iter().map(|body| least_count.is_some_and(|count| is_hot(&body.function, count))).collect()
}

fn wants_speed(function: &Function) -> bool {
    !["optsize", "minsize", "cold"].iter().any(|keyword| function.pool().has_attr(function.header.attrs, keyword))
}
