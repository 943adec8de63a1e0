//! The rules of instructions that allocate, address and access memory.

use super::operations::{Rules, orderings};
use super::problem::{Outcome, require};
use crate::ir::{Access, BadAddress, Class, Op, RmwOp, Type, TypeKind};

impl Rules<'_> {
    pub(super) fn alloca(&self, allocated: Type) -> Outcome {
        self.sized(allocated)?;
        require(self.data.operands.is_empty() || self.is_integer(self.operand(0)), "the count must be an integer")
    }

    fn sized(&self, ty: Type) -> Outcome {
        if self.document.is_sized(ty) { Ok(()) } else { Err(format!("{} has no size", self.document.type_text(ty))) }
    }

    pub(super) fn access(&self, access: Access, pointer: Type, accessed: Type) -> Outcome {
        match pointer {
            Type::PTR => {}
            _ if let TypeKind::Pointer { pointee, .. } = self.document.pool[pointer] => {
                self.same("what is accessed", accessed, pointee.unwrap_or(accessed))?;
            }
            _ => return Err("an address must be a pointer".into()),
        }
        self.sized(accessed)?;
        if access.ordering.is_some() { self.atomic(access, accessed) } else { Ok(()) }
    }

    fn atomic(&self, access: Access, accessed: Type) -> Outcome {
        let (pool, op) = (&self.document.pool, self.data.op);
        orderings(op)?;
        let (class, lanes) = (pool.class(accessed), pool.lanes(accessed));
        let is_allowed = match op {
            _ if class == Class::Other || lanes.is_some_and(|lanes| lanes.scalable) => false,
            Op::CmpXchg { .. } => matches!(class, Class::Int | Class::Pointer) && lanes.is_none(),
            Op::AtomicRmw { elementwise: true, .. } if lanes.is_none() => false,
            Op::AtomicRmw { operation: RmwOp::Xchg, elementwise, .. } => {
                class != Class::Byte && (elementwise || lanes.is_none())
            }
            Op::AtomicRmw { operation, .. } => class == if operation.is_float() { Class::Float } else { Class::Int },
            _ => require(access.align.is_some(), "an atomic access needs an alignment").map(|()| true)?,
        };
        if !is_allowed {
            return Err(format!("this atomic operation cannot work on {}", self.document.type_text(accessed)));
        }
        let bits = self.document.bits_of(accessed);
        require(
            bits >= 8 && bits.is_power_of_two(),
            "the size of an atomic access must be a power of two, and a byte at least",
        )
    }

    pub(super) fn element_pointer(&self, source: Type) -> Outcome {
        let text = |ty| self.document.type_text(ty);
        let indices = self.data.operands.iter().skip(1).map(|&index| (self.function.type_of(index), index));
        self.document.element_pointer(source, self.operand(0), indices).map_err(|fault| match fault {
            BadAddress::Base => "an address must be a pointer".into(),
            BadAddress::Pointee(pointee) => {
                format!("this indexes {}, but its address points to {}", text(source), text(pointee))
            }
            BadAddress::NotInteger(index) => format!("index {index} must be an integer"),
            BadAddress::Lanes(index) => format!("index {index} is a vector of another length than those before it"),
            BadAddress::NotField(index) => {
                format!("index {index} picks a field of a struct, so it must be a constant i32")
            }
            BadAddress::NoMember(index, outer) => format!("index {index} picks no member of {}", text(outer)),
        })?;
        self.sized(source)
    }
}
