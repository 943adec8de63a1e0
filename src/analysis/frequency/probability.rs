//! The chance of each edge.

use cranelift_entity::SecondaryMap;

use super::comparisons::{self_defeating_targets, weights_of_comparison};
use super::estimates::{Estimates, Weight};
use super::profile::branch_weights;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::{Block, Function};
use crate::syntax::Document;

/// The edges out of each block, each with its target and its chance.
pub type Chances = SecondaryMap<Block, Vec<(Block, f64)>>;

/// LLVM keeps a probability as a whole number of these parts, and gives each edge at least one when it propagates.
const PARTS: f64 = (1_u32 << 31) as f64;

/// How many trips a loop is taken to make before it leaves by one exit.
const TRIPS: u32 = 31;

/// The chances by branch weights alone.
pub fn by_weights(document: &Document, function: &Function, cfg: &Cfg) -> Chances {
    chances(function, cfg, |block| shares(&stated_weights(document, function, cfg, block)?))
}

/// The chances by the first of LLVM's sources that speaks of a branch.
pub fn with_heuristics(
    document: &Document,
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    loops: &Loops,
) -> Chances {
    let estimates = Estimates::of(document, function, cfg, dominators, loops);
    let by_profile = |block| {
        let weights = stated_weights(document, function, cfg, block)?;
        let is_dead = |&to: &Block| estimates.edge(block, to) == Some(Weight::UNREACHABLE);
        Some(without_dead_ends(&weights, &Vec::from_iter(cfg.successors(block).iter().map(is_dead))))
    };
    let by_estimates = |block| {
        let unlikely = self_defeating_targets(function, loops, block);
        let weigh = |&to: &Block| {
            let divisors = [estimates.leaves_loop(block, to).then_some(TRIPS), unlikely.contains(&to).then_some(2)];
            let divide = |weight: Option<Weight>, by| Some(weight.unwrap_or(Weight::USUAL).divided(by));
            divisors.into_iter().flatten().fold(estimates.edge(block, to), divide)
        };
        let weights: Vec<_> = cfg.successors(block).iter().map(weigh).collect();
        weights.iter().find(|weight| weight.is_some())?;
        shares(&Vec::from_iter(weights.into_iter().map(|weight| weight.unwrap_or(Weight::USUAL).0.into())))
    };
    chances(function, cfg, |block| {
        let found = by_profile(block)
            .or_else(|| by_estimates(block))
            .or_else(|| shares(&weights_of_comparison(function, block)?))?;
        let parts: Vec<_> = found.iter().map(|share| ((share * PARTS).round() as u64).max(1)).collect();
        shares(&parts)
    })
}

/// Asks `of_branch` about each block with several edges. Where it has no answer, they are equally likely.
fn chances(function: &Function, cfg: &Cfg, of_branch: impl Fn(Block) -> Option<Vec<f64>>) -> Chances {
    let mut chances = Chances::with_capacity(cfg.capacity());
    for block in function.blocks() {
        let targets = cfg.successors(block);
        let found = (targets.len() > 1).then(|| of_branch(block)).flatten();
        let found = found.unwrap_or_else(|| vec![1.0 / targets.len() as f64; targets.len()]);
        chances[block] = targets.iter().copied().zip(found).collect();
    }
    chances
}

fn stated_weights(document: &Document, function: &Function, cfg: &Cfg, block: Block) -> Option<Vec<u64>> {
    branch_weights(document, function, block).filter(|weights| weights.len() == cfg.successors(block).len())
}

/// Each weight as a share of all, unless all are zero.
fn shares(weights: &[u64]) -> Option<Vec<f64>> {
    let total: f64 = weights.iter().map(|&weight| weight as f64).sum();
    (total > 0.0).then(|| weights.iter().map(|&weight| weight as f64 / total).collect())
}

/// The shares of `weights`, where an edge that can only end in `unreachable` gets nothing, whatever its weight.
fn without_dead_ends(weights: &[u64], is_dead: &[bool]) -> Vec<f64> {
    let of_live = |weight: &dyn Fn(usize) -> u64| {
        shares(&Vec::from_iter((0..weights.len()).map(|edge| if is_dead[edge] { 0 } else { weight(edge) })))
    };
    (of_live(&|edge| weights[edge]).or_else(|| of_live(&|_| 1)))
        .unwrap_or_else(|| vec![1.0 / weights.len() as f64; weights.len()])
}
