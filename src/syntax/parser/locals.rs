//! Local names: defining them, using them, and settling the uses that come before their definition.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::local_names::{FIRST_FORWARD, LocalUse};
use super::state::error;
use super::{Outcome, Parser};
use crate::ir::{Block, Function, Name, Span, Type, Value};
use crate::syntax::lexer::Kind;
use crate::syntax::{Diagnostic, likely_meant};

/// How many undefined names in a function get a suggestion, which costs a search through all names.
const SUGGESTIONS: usize = 20;

impl Parser<'_> {
    /// Defines a local, and gives its name: the next number if it is written without one.
    #[inline]
    pub(super) fn define(&mut self, written: Name, value: Value, ty: Type, span: Span) -> Outcome<Name> {
        let next = self.locals.next_number;
        let name = if written == Name::None { Name::Number(next) } else { written };
        if let Name::Number(number) = name {
            if number < next && !self.context.is_excerpt {
                return Err(error(span, format!("%{number} is out of order: the next free number is {next}")));
            }
            self.locals.next_number = number.saturating_add(1);
            if number as usize == self.locals.numbered.len() {
                self.locals.numbered.push((value, ty));
                return Ok(name);
            }
        }
        match self.locals.others.insert(name, (value, ty)) {
            None => Ok(name),
            Some(_) => Err(error(span, format!("%{} is defined twice", self.pool.spelling(name)))),
        }
    }

    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Outcome<Value> {
        if self.token.kind != Kind::Local {
            return self.constant(ty).map(Value::Const);
        }
        let span = self.token.span;
        let name = self.name(Kind::Local, "a value")?;
        Ok(self.use_local(LocalUse { name, ty, span }))
    }

    #[inline]
    pub(super) fn use_local(&mut self, local: LocalUse) -> Value {
        self.line.uses.push(local);
        self.locals.resolve(local)
    }

    #[inline]
    pub(super) fn typed_value(&mut self) -> Outcome<(Type, Value)> {
        let ty = self.ty()?;
        Ok((ty, self.value(ty)?))
    }

    /// `label %name`.
    pub(super) fn label(&mut self) -> Outcome<Value> {
        self.expect_word("label")?;
        self.block_name()
    }

    pub(super) fn block_name(&mut self) -> Outcome<Value> {
        if self.token.kind == Kind::Local { self.value(Type::LABEL) } else { Err(self.expected("a block")) }
    }

    pub(super) fn settle_forward_uses(&mut self, function: &mut Function) -> Result<(), Vec<Diagnostic>> {
        let (mut errors, mut reported) = (Vec::new(), FxHashSet::default());
        let resolve = |&local: &LocalUse| match self.locals.get(local.name) {
            Some(&(value, ty)) if self.may_be_same(ty, local.ty) => value,
            found => {
                if reported.insert(local.name) {
                    errors.push(self.misuse(local, found.map(|found| found.1), errors.len() < SUGGESTIONS));
                }
                Value::Block(Block::new(0))
            }
        };
        let values: Vec<_> = self.locals.forward.iter().map(resolve).collect();
        for &inst in &self.locals.waiting {
            function.edit(inst, |data| {
                for operand in &mut data.operands {
                    let forward = operand.param().and_then(|param| param.index().checked_sub(FIRST_FORWARD));
                    *operand = forward.map_or(*operand, |forward| values[forward]);
                }
            });
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn misuse(&self, local: LocalUse, defined: Option<Type>, suggest: bool) -> Diagnostic {
        let name = self.pool.spelling(local.name);
        let is_block = local.ty == Type::LABEL;
        let message = match defined {
            Some(ty) => format!("%{name} has type {}, but is used as {}", self.type_text(ty), self.type_text(local.ty)),
            None if is_block => format!("there is no block %{name}"),
            None => format!("%{name} is not defined"),
        };
        let peers = self.locals.others.iter().filter(|(_, (_, ty))| (*ty == Type::LABEL) == is_block);
        let likely = || likely_meant(self.pool.stem(local.name), peers.map(|(&name, _)| self.pool.stem(name)));
        let help = (suggest && defined.is_none()).then(likely).flatten().map(|name| format!("did you mean %{name}?"));
        Diagnostic::new(local.span, message).with_help(help)
    }
}
