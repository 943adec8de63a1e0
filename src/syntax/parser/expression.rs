//! Constant expressions. Their operands decide their type, which must then be the one that is written before them.

use super::instruction::Opcode;
use super::state::error;
use super::{Outcome, Parser};
use crate::ir::{Const, ConstKind, Constant, Op, Type, Value};
use crate::syntax::lexer::Kind;

impl Parser<'_> {
    /// An expression, from its opcode on.
    pub(super) fn expression(&mut self, opcode: Opcode) -> Outcome<Constant> {
        let first = self.advance();
        let flags = self.flags();
        let in_range = (self.word() == b"inrange").then(|| self.spelled()).transpose()?;
        let no_indices = || self.pool.intern(&[0_u32; 0][..]);
        let mut op = match opcode {
            Opcode::Plain(op @ (Op::Binary(_) | Op::Cast(_) | Op::FNeg | Op::Select)) => op,
            Opcode::Plain(op @ (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector)) => op,
            Opcode::ICmp => Op::ICmp(self.keyword("a predicate")?),
            Opcode::FCmp => Op::FCmp(self.keyword("a predicate")?),
            Opcode::GetElementPtr => Op::GetElementPtr { source: Type::VOID },
            Opcode::ExtractValue => Op::ExtractValue(no_indices()),
            Opcode::InsertValue => Op::InsertValue(no_indices()),
            _ => return Err(error(first.span, "expected a value, found an instruction")),
        };
        let (mut operands, mut indices, mut target) = (Vec::new(), Vec::<u32>::new(), Type::VOID);
        self.list(b"()", |parser| {
            match &mut op {
                Op::GetElementPtr { source } if *source == Type::VOID => {
                    *source = parser.ty()?;
                    return if parser.at(b',') { Ok(()) } else { Err(parser.expected("`,`")) };
                }
                Op::ExtractValue(_) | Op::InsertValue(_) if parser.token.kind == Kind::Int => {
                    indices.push(parser.number()?)
                }
                _ if parser.eat_word("inrange") => {
                    let index = parser.typed_constant()?;
                    operands.push(parser.pool.constant(parser.pool[index].ty, ConstKind::InRange(index)));
                }
                _ => operands.push(parser.typed_constant()?),
            }
            if matches!(op, Op::Cast(_)) {
                parser.expect_word("to")?;
                target = parser.ty()?;
            }
            Ok(())
        })?;
        if let Op::ExtractValue(list) | Op::InsertValue(list) = &mut op {
            *list = self.pool.intern(indices.as_slice());
        }
        let ty = self
            .expression_type(op, &operands, target)
            .ok_or_else(|| error(self.since(first), format!("the operands of this {} do not fit it", op.keyword())))?;
        Ok(Constant { ty, kind: ConstKind::Expression { op, flags, in_range, operands } })
    }

    /// What `op` gives for these operands, if it takes them. `target` is the type after a cast's `to`.
    fn expression_type(&self, op: Op, operands: &[Const], target: Type) -> Option<Type> {
        let (module, pool) = (&self.context.module, self.pool);
        let types: smallvec::SmallVec<[_; 4]> = operands.iter().map(|&operand| pool[operand].ty).collect();
        match (op, &types[..]) {
            (Op::Cast(cast), &[from]) => module.can_cast(cast, from, target).then_some(target),
            (Op::GetElementPtr { source }, &[base, ..]) => {
                let indices = operands[1..].iter().map(|&index| (pool[index].ty, Value::Const(index)));
                module
                    .element_pointer(source, base, indices)
                    .ok()
                    .filter(|_| operands.len() == 1 || module.is_sized(source))
            }
            (Op::Binary(_), &[left, right]) | (Op::Select, &[_, left, right]) => (left == right).then_some(left),
            (Op::ICmp(_) | Op::FCmp(_), &[left, right]) => (left == right).then(|| pool.shaped_like(left, Type::I1)),
            (Op::FNeg, &[ty]) | (Op::InsertElement, &[ty, _, _]) | (Op::InsertValue(_), &[ty, _]) => Some(ty),
            (Op::ExtractElement, &[vector, _]) => Some(pool.scalar(vector)),
            (Op::ShuffleVector, &[vector, _, mask]) => Some(pool.shaped_like(mask, pool.scalar(vector))),
            (Op::ExtractValue(indices), &[aggregate]) => module.nested_member(aggregate, indices),
            _ => None,
        }
    }
}
