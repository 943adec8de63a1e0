//! The options that decide what matches.

use crate::outline::{Options, Policy};
use crate::similar::Matching;

#[derive(clap::Args)]
#[command(next_help_heading = "Matching")]
pub struct MatchingArgs {
    /// Match no branches or phis, so that candidates stay inside one block
    #[arg(long)]
    no_branches: bool,
    /// Match no calls through pointers
    #[arg(long)]
    no_indirect_calls: bool,
    /// Match no calls of intrinsics
    #[arg(long)]
    no_intrinsics: bool,
    /// Match direct calls only if they call the same function
    #[arg(long)]
    calls_by_name: bool,
}

impl MatchingArgs {
    pub fn options(&self, policy: Policy) -> Options {
        let matching = Matching {
            branches: !self.no_branches,
            indirect_calls: !self.no_indirect_calls,
            intrinsics: !self.no_intrinsics,
            different_callees: !self.calls_by_name,
            ..Matching::default()
        };
        Options { policy, matching, ..Options::default() }
    }
}
