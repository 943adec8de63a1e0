//! Function bodies.

use cranelift_entity::EntityRef;

use super::state::error;
use super::{Outcome, Parser};
use crate::ir::{Block, Function, Inst, Name, Origin, Param, Position, Span, Type};
use crate::syntax::lexer::Kind;
use crate::syntax::{Diagnostic, lexer};

impl Parser<'_> {
    /// A whole function. A block without a terminator is left to the verifier, so that the graph can still be drawn.
    pub fn function(&mut self) -> Result<Function, Vec<Diagnostic>> {
        let mut function = self.unsettled_function().map_err(|error| vec![*error])?;
        if self.context.is_excerpt {
            self.stand_in_for_the_rest(&mut function);
        }
        self.settle_forward_uses(&mut function).map(|()| function)
    }

    fn unsettled_function(&mut self) -> Outcome<Function> {
        let pool = self.context.module.pool.clone();
        if self.word() == b"declare" {
            return Ok(Function::new(pool, self.declaration()?));
        }
        let mut header = self.header()?;
        let span = header.origin.span().unwrap_or_default();
        let lines = memchr::memchr_iter(b'\n', &self.lexer.text[self.taken..]).count();
        self.locals.reserve(lines + header.params.len(), header.params.first().map_or(Name::None, |param| param.name));
        for (index, param) in header.params.iter_mut().enumerate() {
            param.name = self.define(param.name, Param::new(index).into(), param.ty, span)?;
        }
        let mut function = Function::with_capacity(pool, header, lines);
        let mut open = None;
        while !self.at(b'}') {
            if self.eat_word("uselistorder") {
                self.use_list_order()?;
            } else if let Some(block) = open.filter(|_| self.token.kind != Kind::Label) {
                let inst = self.statement(&mut function, block)?;
                open = open.filter(|_| !function[inst].op.is_terminator());
            } else {
                open = Some(self.block(&mut function)?);
            }
        }
        if function.entry().is_none() {
            return Err(error(self.token.span, "a function needs at least one block"));
        }
        self.advance();
        self.finish().map(|()| function)
    }

    fn block(&mut self, function: &mut Function) -> Outcome<Block> {
        let (text, mut span) = (self.slice(), self.token.span);
        let written = if self.take_if(self.token.kind == Kind::Label) {
            lexer::name(self.pool, &text[..text.len() - 1])
        } else {
            span.end = span.start;
            Name::None
        };
        let name = self.define(written, Block::new(function.block_capacity()).into(), Type::LABEL, span)?;
        Ok(function.add_block_unchecked(name, Origin::Source(span), None))
    }

    #[inline]
    fn statement(&mut self, function: &mut Function, block: Block) -> Outcome<Inst> {
        let first = self.token;
        let mut written = Name::None;
        if first.kind == Kind::Local {
            written = self.name(Kind::Local, "a name")?;
            self.expect(b'=')?;
        }
        let mut data = self.instruction_or_record()?;
        let inst = Inst::new(function.inst_capacity());
        let span: Span = self.since(first);
        if data.ty != Type::VOID {
            let place = if written == Name::None { span } else { first.span };
            data.name = self.define(written, inst.into(), data.ty, place)?;
        } else if written != Name::None {
            return Err(error(first.span, "this instruction has no result to name"));
        }
        data.origin = Origin::Source(span);
        self.locals.claim_forward_uses(inst);
        Ok(function.insert_unchecked(Position::End(block), data))
    }

    /// The order of a use list is no part of what a function means.
    fn use_list_order(&mut self) -> Outcome<()> {
        self.typed_value()?;
        self.expect(b',')?;
        self.collect(b"{}", Self::number::<u32>).map(drop)
    }
}
