//! How often each block runs, as LLVM 22 reckons it.
//!
//! `probability` gives each edge its chance, from branch weights or else from `estimates` and `comparisons`.
//! `propagation` turns the chances into frequencies.

mod comparisons;
mod components;
mod estimates;
mod probability;
mod profile;
mod propagation;

use cranelift_entity::SecondaryMap;

use self::probability::Chances;
pub use self::profile::{branch_weights, entry_count};
use super::{Cfg, Dominators, Loops};
use crate::ir::{Block, Function};
use crate::syntax::Document;

/// How often LLVM takes an endless loop to repeat.
const LLVM_ENDLESS_TRIPS: f64 = 4096.0;

/// The same where only weights count. A loop that a profile never saw end is as hot as can be.
const PROFILED_ENDLESS_TRIPS: f64 = 1e9;

/// The runs of each block and edge, for one call of the function.
pub struct Frequencies {
    runs: SecondaryMap<Block, f64>,
    chances: Chances,
}

impl Frequencies {
    /// LLVM's frequencies: by branch weights, and by its static heuristics where there are none.
    pub fn of(document: &Document, function: &Function) -> Self {
        let cfg = Cfg::of(function);
        let dominators = Dominators::of(&cfg);
        let loops = Loops::of(&cfg, &dominators);
        Self::given(document, function, &cfg, &dominators, &loops)
    }

    /// The same for a caller that has the other analyses already.
    pub fn given(document: &Document, function: &Function, cfg: &Cfg, dominators: &Dominators, loops: &Loops) -> Self {
        let chances = probability::with_heuristics(document, function, cfg, dominators, loops);
        Self { runs: propagation::runs(cfg, loops, &chances, LLVM_ENDLESS_TRIPS), chances }
    }

    /// The frequencies with no guesses: edges without weights are equally likely.
    pub fn by_weights(document: &Document, function: &Function) -> Self {
        let cfg = Cfg::of(function);
        let loops = Loops::of(&cfg, &Dominators::of(&cfg));
        let chances = probability::by_weights(document, function, &cfg);
        Self { runs: propagation::runs(&cfg, &loops, &chances, PROFILED_ENDLESS_TRIPS), chances }
    }

    /// How often `block` runs.
    pub fn runs(&self, block: Block) -> f64 {
        self.runs[block]
    }

    /// How often `block` runs in this many calls.
    pub fn count(&self, block: Block, calls: u64) -> u64 {
        (calls as f64 * self.runs[block]).round() as u64
    }

    /// How often each edge out of `from` is taken.
    pub fn edges(&self, from: Block) -> impl Iterator<Item = (Block, f64)> + '_ {
        self.chances[from].iter().map(move |&(to, chance)| (to, self.runs[from] * chance))
    }
}
