//! Why a region cannot be extracted.

use crate::analysis::Site;
use crate::ir::Function;
use crate::legality::{Reason, Violation};
use crate::syntax::Diagnostic;

/// A rule that a region breaks, and where.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{subject} {reason}")]
pub struct Refusal {
    /// The rule.
    pub reason: Reason,
    /// The instruction, edge or block at fault.
    pub site: Site,
    /// How the message names that.
    subject: String,
}

impl Refusal {
    pub(super) fn new(function: &Function, Violation { reason, site }: Violation) -> Self {
        let subject = match site {
            Site::Block(block) => function.local_text(block),
            Site::Edge(from, to) => {
                format!("the edge from {} to {}", function.local_text(from), function.local_text(to))
            }
            Site::Inst(inst) => {
                let (data, pool) = (&function[inst], function.pool());
                let block = function.local_text(function.block_of(inst));
                match data.callee_name(pool) {
                    Some(callee) => format!("the call of @{} in {block}", pool.spelling(callee)),
                    None if data.name == crate::ir::Name::None => format!("the `{}` in {block}", data.op.keyword()),
                    None => format!("{} in {block}", function.local_text(inst)),
                }
            }
        };
        Self { reason, site, subject }
    }

    /// The refusal with its place in the file. `function` is the one that was planned on.
    pub fn diagnostic(&self, function: &Function) -> Diagnostic {
        let help = self.reason.llvm_errs().map(Into::into);
        self.site.diagnostic(function, format!("cannot extract: {self}")).with_help(help)
    }
}
