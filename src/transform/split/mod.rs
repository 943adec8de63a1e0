//! Hot/cold splitting as a transformation. Each sub-region that is extracted is a part, and so is each marked function.

mod flags;

use std::borrow::Borrow;

use self::flags::{opt_flags, our_flags};
use super::applied::{Applied, DropReason, Dropped};
use super::command::{Command, Program};
use super::interface::{Counterpart, Transform};
use crate::analysis::is_valid;
use crate::extract;
use crate::ir::Block;
use crate::progress::{Cancelled, Progress};
use crate::split::{self, Change, Children, Scope, Splitting};
use crate::syntax::{Document, Global, demangle};
use crate::trace::{Phase, Trace};
use crate::wording::counted;

const PASS: &str = "hotcoldsplit";

/// Carries out a [`Splitting`], which `S` owns, shares or borrows.
#[derive(Clone, Debug)]
pub struct Split<S> {
    splitting: S,
    scope: Scope,
    changes: Vec<Change>,
}

impl<S: Borrow<Splitting>> Split<S> {
    /// As much of the plan as lies in `scope`.
    pub fn new(splitting: S, scope: Scope) -> Self {
        Self { changes: splitting.borrow().changes_in(scope), splitting, scope }
    }

    /// What each part does.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Takes the interfaces out of a result, each with its sub-region.
    pub fn children(&self, applied: &mut Applied) -> Children {
        let is_applied = |&part: &usize| applied.dropped.binary_search_by_key(&part, |it| it.part).is_err();
        let sub_regions = (0..self.changes.len()).filter(is_applied).filter_map(|part| self.changes[part].sub_region());
        sub_regions.zip(applied.interfaces.drain(..)).collect()
    }

    fn splitting(&self) -> &Splitting {
        self.splitting.borrow()
    }

    fn command(&self, purpose: &'static str, name: &'static str, words: &[&str]) -> Command {
        let arguments = words.iter().map(|&word| word.into()).chain(our_flags(self.splitting().options())).collect();
        Command { purpose, program: Program::Batch(name), arguments }
    }

    /// The scope as a place for the command line: a function, or the line of a block's terminator.
    fn place(&self) -> Option<String> {
        let (splitting, document) = (self.splitting(), self.splitting().document());
        let line = |global, block: Block| {
            let function = document.function(global).ok()?;
            Some(document.line_of(function[function.terminator(block)?].origin.span()?.start).to_string())
        };
        match self.scope {
            Scope::Module => None,
            Scope::Function(global) => Some(document.name_text("@", document.name(global))),
            Scope::ColdBlock(id) => line(id.function, splitting[id].block),
            Scope::SubRegion(id) => line(id.function, splitting[id].blocks[0]),
        }
    }
}

impl<S: Borrow<Splitting> + Send + Sync> Transform for Split<S> {
    fn phases() -> Vec<Phase> {
        let is_nested = |inner: &Phase| !split::PHASES.contains(inner) && inner.name != "split-range";
        split::PHASES.into_iter().chain(extract::PHASES.into_iter().filter(is_nested)).collect()
    }

    fn title(&self) -> String {
        let document = self.input();
        let name = |global| demangle(&document.pool.spelling(document.name(global)));
        match self.scope {
            Scope::Module => "split the module's cold code".into(),
            Scope::Function(global) => format!("split the cold code of {}", name(global)),
            Scope::ColdBlock(id) => format!("split a cold region of {}", name(id.function)),
            Scope::SubRegion(id) => {
                format!("split {} from {}", counted(self.splitting()[id].blocks.len(), "cold block"), name(id.function))
            }
        }
    }

    fn input(&self) -> &Document {
        self.splitting().document()
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        self.changes.iter().map(|change| vec![change.function()]).collect()
    }

    /// A function of the scope counts even if nothing is done to it.
    fn hosts(&self) -> Vec<Global> {
        let mut hosts: Vec<_> =
            self.changes.iter().map(|change| change.function()).chain(self.scope.function()).collect();
        hosts.dedup();
        hosts
    }

    fn apply(&self, parts: &[usize], _: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
        let changes: Vec<_> = parts.iter().map(|&part| self.changes[part]).collect();
        let document = self.input();
        // The plan has judged all that it accepts. Only a scope of one sub-region can hold anything else.
        let reason = match self.scope {
            Scope::SubRegion(id) if !is_valid(document, id.function) => {
                DropReason::Impossible("the function is not valid IR".into())
            }
            _ => match self.splitting().rewrite(self.scope, &changes, trace) {
                Ok((document, interfaces)) => return Ok(Applied { interfaces, ..Applied::new(document) }),
                Err(refusal) => DropReason::refused(document, changes[0].function(), refusal),
            },
        };
        Ok(Applied { dropped: vec![Dropped { part: 0, reason }], ..Applied::new(document.clone()) })
    }

    /// The plan is made anew, as the command line would.
    fn on_slice(&self, slice: &Document, progress: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        Ok(Box::new(Split::new(Splitting::new(slice, self.splitting().options(), progress)?, Scope::Module)))
    }

    fn estimate(&self) -> Option<String> {
        let costs = || self.changes.iter().filter_map(|change| self.splitting()[change.sub_region()?].cost.as_ref());
        let (benefit, penalty): (i64, i64) = (costs().map(|it| it.benefit).sum(), costs().map(|it| it.penalty()).sum());
        costs().next().map(|_| format!("has a benefit of {benefit} and a penalty of {penalty}"))
    }

    fn command_line(&self) -> Option<Command> {
        match self.scope {
            Scope::Module => Some(self.command("Split the module", "split", &[])),
            Scope::Function(_) => {
                Some(self.command("Split the function", "split", &[&format!("--function={}", self.place()?)]))
            }
            Scope::ColdBlock(_) => None,
            Scope::SubRegion(_) => {
                Some(self.command("Split the sub-region", "split", &[&format!("--region={}", self.place()?)]))
            }
        }
    }

    fn commands(&self) -> Vec<Command> {
        let why = self.place().map(|place| self.command("Explain it", "why", &[&place, "--policy=split"]));
        let whole = (self.scope != Scope::Module).then(|| self.command("Split the module", "split", &[]));
        let arguments = opt_flags(self.splitting().options());
        let opt = Command { purpose: "Have LLVM split it", program: Program::Opt(PASS), arguments };
        [why, self.command_line(), whole, Some(opt)].into_iter().flatten().collect()
    }

    /// The pass cannot be asked for a part, so both sides split the whole module.
    fn counterpart(&self) -> Result<Counterpart<'_>, &'static str> {
        let (flags, ours) = (opt_flags(self.splitting().options()), Split::new(self.splitting(), Scope::Module));
        Ok(Counterpart { pass: PASS, flags, file_option: None, ours: Box::new(ours), hosts: self.hosts() })
    }
}
