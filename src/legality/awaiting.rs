//! Code that only compiles or links once the optimiser has carried constants to it.

use rustc_hash::FxHashSet;

use super::Legality;
use super::summaries::{CallFacts, Callee};
use crate::facts::attributes::Effects;
use crate::facts::library::KnownName;
use crate::ir::{Function, InstData};
use crate::syntax::Global;

impl Legality<'_> {
    /// Whether a call compiles, links or checks what it should only once the optimiser has carried constants to it.
    pub(super) fn awaits_constants(&self, call: CallFacts, data: &InstData) -> bool {
        let arguments = data.arguments(&self.document.pool);
        match call.callee {
            Callee::Assembly(text) => {
                let mut operands = input_constraints(&self.document.pool[text]).zip(arguments);
                operands.any(|(constraint, argument)| argument.is_register() && !takes_register(constraint))
            }
            Callee::Declared(KnownName::Resolved) => true,
            _ if call.effects.contains(Effects::MUST_VANISH) => true,
            _ => call.inspects_arguments() && arguments.iter().any(|argument| argument.is_register()),
        }
    }

    /// Whether the optimiser may inline the callee.
    pub(super) fn may_inline(&self, call: CallFacts) -> bool {
        matches!(call.callee, Callee::Defined(callee) if self.is_inlinable(callee))
    }

    fn is_inlinable(&self, global: Global) -> bool {
        self.document.header(global).is_some_and(|header| !self.document.pool.has_attr(header.attrs, "noinline"))
    }

    /// Whether `function` may inline one that awaits constants. The first question takes a walk over the whole module.
    pub(super) fn inlines_awaiting_code(&self, function: &Function) -> bool {
        let inliners = self.known.awaiting_inliners.get_or_init(|| {
            let document = self.document;
            let awaits = |function: &Function| {
                let mut insts = function.all_insts().map(|inst| &function[inst]);
                insts.any(|data| self.call(data).is_some_and(|call| self.awaits_constants(call, data)))
            };
            let mut open: Vec<_> =
                document.definitions().filter(|&it| document.function(it).is_ok_and(|it| awaits(it))).collect();
            let mut inliners = FxHashSet::default();
            while let Some(callee) = open.pop() {
                let callers = self.callers(document.name(callee)).iter().filter(|_| self.is_inlinable(callee));
                open.extend(callers.filter(|&&caller| inliners.insert(document.name(caller))));
            }
            inliners
        });
        inliners.contains(&function.header.name)
    }
}

/// The constraints of inline assembly that take an argument each. `text` is all that follows the word `asm`.
fn input_constraints(text: &str) -> impl Iterator<Item = &str> {
    let constraints = text.rsplit('"').nth(1).unwrap_or_default().split(',');
    constraints.filter(|it| !it.starts_with(['~', '!']) && (!it.starts_with('=') || it.contains('*')))
}

/// Whether a constraint names a register, a class of them, memory or another operand, on all the common targets.
fn takes_register(constraint: &str) -> bool {
    constraint.contains(|letter: char| letter.is_ascii_digit() || "{*abcdfghklmpqrtuvwxyADQRVX".contains(letter))
}
