//! Instructions that allocate, address and access memory.

use smallvec::SmallVec;

use super::instruction::Opcode;
use super::{Outcome, Parser};
use crate::ir::{Access, Op, Operands, Type, TypeKind};

impl Parser<'_> {
    #[inline]
    pub(super) fn element_pointer(&mut self, operands: &mut Operands) -> Outcome<(Op, Type)> {
        let source = self.ty()?;
        self.expect(b',')?;
        let base = self.operand(operands)?;
        let mut types = SmallVec::<[Type; 4]>::new();
        while self.eat_inner_comma() {
            types.push(self.operand(operands)?);
        }
        let op = Op::GetElementPtr { source };
        if base == Type::PTR && types.iter().all(|&ty| self.pool.lanes(ty).is_none()) {
            return Ok((op, base));
        }
        // What is wrong with it is left to the verifier, so that the function can still be shown.
        let indices = types.into_iter().zip(operands[1..].iter().copied());
        let ty = self.context.module.element_pointer(source, base, indices).unwrap_or_else(|_| {
            let space = self.pool.address_space(base).unwrap_or(0);
            self.pool.shaped_like(base, self.pool.intern(&TypeKind::Pointer { space, pointee: None }))
        });
        Ok((op, ty))
    }

    pub(super) fn alloca(&mut self, operands: &mut Operands) -> Outcome<(Op, Type)> {
        let (inalloca, swifterror) = (self.eat_word("inalloca"), self.eat_word("swifterror"));
        let allocated = self.ty()?;
        let (mut align, mut space) = (None, 0);
        while self.eat_inner_comma() {
            if self.eat_word("align") {
                align = Some(self.align()?);
            } else if let Some(written) = self.address_space()? {
                space = written;
            } else {
                self.operand(operands)?;
            }
        }
        Ok((Op::Alloca { allocated, align, inalloca, swifterror }, self.context.module.pointer_to(allocated, space)))
    }

    #[inline]
    pub(super) fn memory_access(&mut self, opcode: Opcode, operands: &mut Operands) -> Outcome<(Op, Type)> {
        let (atomic, weak) = (self.eat_word("atomic"), self.eat_word("weak"));
        let mut access = Access { volatile: self.eat_word("volatile"), ..Access::default() };
        let is_rmw = matches!(opcode, Opcode::AtomicRmw);
        let elementwise = is_rmw && self.eat_word("elementwise");
        let operation = is_rmw.then(|| self.keyword("an atomic operation")).transpose()?;
        let ty = match opcode {
            Opcode::Load => {
                let ty = self.ty()?;
                self.expect(b',')?;
                self.operand(operands).map(|_| ty)?
            }
            Opcode::Store => self.operands::<2>(operands).map(|_| Type::VOID)?,
            Opcode::AtomicRmw => self.operands::<2>(operands)?[1],
            Opcode::CmpXchg => {
                let fields = vec![self.operands::<3>(operands)?[1], Type::I1];
                self.pool.intern(&TypeKind::Struct { fields, packed: false })
            }
            _ => Type::VOID,
        };
        if atomic || !matches!(opcode, Opcode::Load | Opcode::Store) {
            access.sync_scope = self.eat_word("syncscope").then(|| self.parenthesised(Self::string)).transpose()?;
            access.ordering = Some(self.keyword("an atomic ordering")?);
        }
        let failure = matches!(opcode, Opcode::CmpXchg).then(|| self.keyword("an atomic ordering")).transpose()?;
        if self.eat_inner_comma() {
            self.expect_word("align")?;
            access.align = Some(self.align()?);
        }
        let op = match (opcode, operation, failure) {
            (_, Some(operation), _) => Op::AtomicRmw { access, operation, elementwise },
            (_, _, Some(failure)) => Op::CmpXchg { access, failure, weak },
            (Opcode::Load, ..) => Op::Load(access),
            (Opcode::Store, ..) => Op::Store(access),
            _ => Op::Fence(access),
        };
        Ok((op, ty))
    }
}
