//! What the rounds of the `llvm` policy share.

use std::sync::OnceLock;

use super::tables::Tables;
use crate::outline::input::Context;
use crate::similar::{Candidate, Window};

/// The module, with each function's tables made on first use.
pub struct Planner<'a> {
    pub context: Context<'a>,
    tables: Vec<OnceLock<Tables>>,
}

impl<'a> Planner<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self { context, tables: context.sequence.bodies().iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn window(&self, candidate: Candidate) -> Window<'a> {
        self.context.sequence.window(candidate)
    }

    pub fn tables(&self, candidate: Candidate) -> &Tables {
        let tables = &self.tables[self.context.sequence.owner(candidate.start)];
        tables.get_or_init(|| Tables::new(self.context, self.window(candidate).body))
    }
}
