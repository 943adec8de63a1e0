//! The `size` policy: outline the groups that save the most bytes of machine code.
//!
//! Sharing a piece of code saves its size in every place but one, and costs a call in each place and one new function.
//! Whether that pays turns on details: how long the piece is, which of its constants become parameters, and which other
//! pieces want the same instructions. The policy settles these in three steps.
//!
//! 1. [`encoder`] writes the module as one string, the [`encoding`], whose equal substrings can share code.
//! 2. [`growth`] finds the substrings that repeat, and keeps each as a *group* at the length that gains most.
//! 3. [`selection`] gives each instruction to one group at most. [`findings`] turns that into plans and fates.
//!
//! Say that twelve functions contain the following, eight with `@a` and four with `@b`:
//!
//! ```text
//! %n = load i32, ptr %p
//! call void @report(ptr @a, i32 %n)
//! ```
//!
//! Growth starts at all loads of an `i32`, and splits off the twelve that such a call follows. At the first argument
//! they differ in a constant, which gives three groups: the eight, the four, and all twelve with one more parameter. A
//! call of the third must still load the address, so it saves little in each place. Selection gives the eight places to
//! the first group, and the other four to the second if they pay for a function of their own.
//!
//! All amounts come from one cost model, [`estimate`]. It [`counts`] *items* of machine code, whose sizes
//! [`cost`](crate::cost) knows. Time has no price: what [`hotness`] finds stays where it is.
//!
//! On request, growth and selection record the [`history`] of one group, which the steps show.
//!
//! A wrong estimate only costs bytes. What keeps the result right is in [`tokens`], the encoding's tags, [`outputs`]
//! and the rules of legality. No order depends on the number of threads. After a change, measure the bytes saved and
//! the time as `docs/performance.md` tells.

mod counts;
mod encoder;
mod encoding;
mod estimate;
mod findings;
mod growth;
pub mod history;
mod hotness;
mod model;
mod names;
mod outputs;
mod red_zone;
mod selection;
mod tally;
mod tokens;

use std::sync::Arc;

pub use self::encoder::host_barrier;
use self::history::GroupHistory;
pub use self::hotness::hot_functions;
use self::model::Model;
pub use self::names::source_words;
use self::selection::GroupSelection;
pub use self::tally::Tally;
pub use self::tokens::{Extent, SizeTokens};
use super::findings::Finding;
use super::input::{Context, Costs, ExcludedCode, Options};
use crate::legality::Legality;
use crate::progress::{Cancelled, Progress};
use crate::similar::{Candidate, Matching, Sequence};
use crate::syntax::Document;
use crate::targets::Bytes;

pub fn decide(context: Context) -> Result<Vec<Finding>, Cancelled> {
    run(context, None, |selection| selection.findings())
}

pub fn tally(context: Context) -> Result<Tally, Cancelled> {
    run(context, None, |selection| selection.tally())
}

/// Decides once more, and records what happens to the finding with this `id`. The operands of `regions` are told too.
pub fn history(context: Context, id: usize, regions: &[Candidate]) -> Result<GroupHistory, Cancelled> {
    run(context, Some(id), |selection| {
        let (model, group) = (selection.model, &selection.groups[id]);
        let competitors = selection.groups.partition_point(|group| group.gain > Bytes::ZERO);
        let shown = group.members.iter().filter(|member| regions.contains(&selection.region(id, member)));
        GroupHistory {
            operands: shown.map(|it| (selection.region(id, it), model.operands(it.start, group.shape.len))).collect(),
            stages: growth::stages(model, group),
            rank: (id < competitors).then_some(id),
            competitors,
            is_forced: selection.is_forced[id],
            events: selection.events,
        }
    })
}

fn run<T>(context: Context, watched: Option<usize>, read: impl FnOnce(GroupSelection) -> T) -> Result<T, Cancelled> {
    let costs = context.rules.target.costs();
    let costs = if context.options.costs == Costs::Ignored { costs.sharing_all() } else { costs };
    let model = Model { context, encoding: &encoder::encode(context, &costs), costs: &costs };
    Ok(read(GroupSelection::run(model, growth::groups(model)?, watched)?))
}

/// Runs `plan` on the tokens for sharing that keeps code in one function with its frame and its exceptions.
pub fn with_whole_functions<T>(
    document: &Document,
    options: &Options,
    progress: &Progress,
    plan: impl FnOnce(Context) -> T,
) -> T {
    let rules = Arc::new(Legality::for_outlining(document));
    let matching = Matching { different_callees: false, ..Matching::default() };
    let tokens = &SizeTokens::new(rules.clone(), matching, Extent::Functions);
    let sequence = &Sequence::new(document, tokens);
    let excluded = &ExcludedCode::of(document, sequence, options);
    plan(Context { document, options, rules: &rules, tokens, sequence, excluded, progress })
}
