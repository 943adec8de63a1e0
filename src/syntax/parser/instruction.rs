//! Instructions other than calls and those on memory.

use super::spelling::misspelt_opcode;
use super::state::{ascii, error};
use super::{Outcome, Parser};
use crate::ir::{Flags, Indices, InstData, Op, Operands, Span, Tail, Type, TypeKind};

/// What an instruction's first word says. The details that its [`Op`] holds come later in the text.
#[derive(Clone, Copy)]
pub(super) enum Opcode {
    /// One that has no details.
    Plain(Op),
    Call(CallKind),
    Tail(Tail),
    CatchSwitch,
    ICmp,
    FCmp,
    Alloca,
    Load,
    Store,
    Fence,
    CmpXchg,
    AtomicRmw,
    GetElementPtr,
    ExtractValue,
    InsertValue,
    LandingPad,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CallKind {
    Call,
    Invoke,
    CallBr,
}

impl Opcode {
    #[inline]
    pub fn of(word: &[u8]) -> Option<Self> {
        Some(match word {
            b"call" => Self::Call(CallKind::Call),
            b"invoke" => Self::Call(CallKind::Invoke),
            b"callbr" => Self::Call(CallKind::CallBr),
            b"tail" | b"musttail" | b"notail" => Self::Tail(ascii(word).parse().ok()?),
            b"catchswitch" => Self::CatchSwitch,
            b"icmp" => Self::ICmp,
            b"fcmp" => Self::FCmp,
            b"alloca" => Self::Alloca,
            b"load" => Self::Load,
            b"store" => Self::Store,
            b"fence" => Self::Fence,
            b"cmpxchg" => Self::CmpXchg,
            b"atomicrmw" => Self::AtomicRmw,
            b"getelementptr" => Self::GetElementPtr,
            b"extractvalue" => Self::ExtractValue,
            b"insertvalue" => Self::InsertValue,
            b"landingpad" => Self::LandingPad,
            b"ret" => Self::Plain(Op::Ret),
            b"br" => Self::Plain(Op::Br),
            b"switch" => Self::Plain(Op::Switch),
            b"indirectbr" => Self::Plain(Op::IndirectBr),
            b"resume" => Self::Plain(Op::Resume),
            b"unreachable" => Self::Plain(Op::Unreachable),
            b"cleanupret" => Self::Plain(Op::CleanupRet),
            b"catchret" => Self::Plain(Op::CatchRet),
            b"fneg" => Self::Plain(Op::FNeg),
            b"extractelement" => Self::Plain(Op::ExtractElement),
            b"insertelement" => Self::Plain(Op::InsertElement),
            b"shufflevector" => Self::Plain(Op::ShuffleVector),
            b"phi" => Self::Plain(Op::Phi),
            b"select" => Self::Plain(Op::Select),
            b"freeze" => Self::Plain(Op::Freeze),
            b"va_arg" => Self::Plain(Op::VaArg),
            b"catchpad" => Self::Plain(Op::CatchPad),
            b"cleanuppad" => Self::Plain(Op::CleanupPad),
            _ => {
                let word = ascii(word);
                Self::Plain(word.parse().map(Op::Binary).or_else(|_| word.parse().map(Op::Cast)).ok()?)
            }
        })
    }
}

impl Parser<'_> {
    pub(super) fn instruction(&mut self) -> Outcome<InstData> {
        let opcode = Opcode::of(self.word()).ok_or_else(|| {
            let help = misspelt_opcode(ascii(self.word())).map(|likely| format!("did you mean `{likely}`?"));
            self.expected("an instruction").with_help(help)
        })?;
        let first = self.advance();
        let mut data = match opcode {
            Opcode::Call(kind) => self.call(kind, None)?,
            Opcode::Tail(tail) => self.expect_word("call").and_then(|()| self.call(CallKind::Call, Some(tail)))?,
            _ => {
                let mut data = InstData::new(Op::Unreachable, Type::VOID, []);
                data.flags = self.flags();
                (data.op, data.ty) = self.operation(opcode, &mut data.operands, first.span)?;
                data
            }
        };
        (data.location, data.attachments) = self.attachments(Some(b','))?;
        Ok(data)
    }

    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        // Mostly a type follows at once.
        while !matches!(self.word(), b"" | b"ptr" | b"label" | [b'i', b'0'..=b'9', ..])
            && let Some(flag) = Flags::of_keyword(self.word())
        {
            flags |= flag;
            self.advance();
        }
        flags
    }

    /// Reads a typed operand, and gives its type.
    #[inline]
    pub(super) fn operand(&mut self, operands: &mut Operands) -> Outcome<Type> {
        let (ty, value) = self.typed_value()?;
        operands.push(value);
        Ok(ty)
    }

    /// Reads typed operands with commas between them, and gives their types.
    #[inline]
    pub(super) fn operands<const N: usize>(&mut self, operands: &mut Operands) -> Outcome<[Type; N]> {
        let mut types = [Type::VOID; N];
        for (index, ty) in types.iter_mut().enumerate() {
            if index > 0 {
                self.expect(b',')?;
            }
            *ty = self.operand(operands)?;
        }
        Ok(types)
    }

    /// `T a, b`.
    #[inline]
    fn pair(&mut self, operands: &mut Operands) -> Outcome<Type> {
        let ty = self.operand(operands)?;
        self.expect(b',')?;
        operands.push(self.value(ty)?);
        Ok(ty)
    }

    pub(super) fn labels(&mut self, operands: &mut Operands) -> Outcome<()> {
        self.list(b"[]", |parser| parser.label().map(|label| operands.push(label)))
    }

    #[inline]
    fn operation(&mut self, opcode: Opcode, operands: &mut Operands, span: Span) -> Outcome<(Op, Type)> {
        Ok(match opcode {
            Opcode::Plain(op) if op.is_terminator() => (op, self.terminator(op, operands).map(|()| Type::VOID)?),
            Opcode::Plain(op) => (op, self.plain_result(op, operands)?),
            Opcode::ICmp | Opcode::FCmp => {
                let predicate = self.keyword("a predicate")?;
                let op = if matches!(opcode, Opcode::ICmp) { Op::ICmp(predicate) } else { Op::FCmp(predicate) };
                (op, self.pool.shaped_like(self.pair(operands)?, Type::I1))
            }
            Opcode::GetElementPtr => self.element_pointer(operands)?,
            Opcode::Alloca => self.alloca(operands)?,
            Opcode::ExtractValue => {
                let aggregate = self.operand(operands)?;
                let indices = self.indices()?;
                let ty = self.context.module.nested_member(aggregate, indices);
                (
                    Op::ExtractValue(indices),
                    ty.ok_or_else(|| error(span, format!("{} has no such member", self.type_text(aggregate))))?,
                )
            }
            Opcode::InsertValue => {
                let [ty, _] = self.operands(operands)?;
                (Op::InsertValue(self.indices()?), ty)
            }
            Opcode::LandingPad => {
                let (ty, cleanup) = (self.ty()?, self.eat_word("cleanup"));
                while let clause @ (b"catch" | b"filter") = self.word() {
                    self.clause(clause == b"filter", operands)?;
                }
                (Op::LandingPad { cleanup }, ty)
            }
            Opcode::CatchSwitch => {
                self.pad(operands, "within")?;
                self.labels(operands)?;
                (Op::CatchSwitch { unwinds: self.unwind_target(operands)? }, Type::TOKEN)
            }
            _ => self.memory_access(opcode, operands)?,
        })
    }

    /// A clause of a `landingpad`. Its keyword is not kept, since its type tells it.
    fn clause(&mut self, is_filter: bool, operands: &mut Operands) -> Outcome<()> {
        let first = self.advance();
        let clause = self.typed_constant()?;
        operands.push(clause.into());
        match (is_filter, &self.pool[self.pool[clause].ty]) {
            (true, TypeKind::Array { .. }) | (false, TypeKind::Pointer { .. }) => Ok(()),
            _ => Err(error(self.since(first), "`catch` takes a pointer, and `filter` an array")),
        }
    }

    fn terminator(&mut self, op: Op, operands: &mut Operands) -> Outcome<()> {
        match op {
            Op::Ret => match self.ty()? {
                Type::VOID => {}
                ty => operands.push(self.value(ty)?),
            },
            Op::Br if self.word() == b"label" => operands.push(self.label()?),
            Op::Br => {
                self.operand(operands)?;
                self.next_label(operands)?;
                self.next_label(operands)?;
            }
            Op::Switch => {
                self.operand(operands)?;
                self.next_label(operands)?;
                self.expect(b'[')?;
                while !self.eat(b']') {
                    operands.push(self.typed_constant()?.into());
                    self.next_label(operands)?;
                }
            }
            Op::IndirectBr => {
                self.operand(operands)?;
                self.expect(b',')?;
                self.labels(operands)?;
            }
            Op::Resume => _ = self.operand(operands)?,
            Op::CleanupRet => {
                self.pad(operands, "from")?;
                self.unwind_target(operands)?;
            }
            Op::CatchRet => {
                self.pad(operands, "from")?;
                self.expect_word("to")?;
                operands.push(self.label()?);
            }
            _ => {}
        }
        Ok(())
    }

    fn next_label(&mut self, operands: &mut Operands) -> Outcome<()> {
        self.expect(b',')?;
        self.label().map(|label| operands.push(label))
    }

    fn pad(&mut self, operands: &mut Operands, preposition: &str) -> Outcome<()> {
        self.expect_word(preposition)?;
        self.value(Type::TOKEN).map(|pad| operands.push(pad))
    }

    /// Reads `unwind label %x` or `unwind to caller`, and says whether it was the first.
    fn unwind_target(&mut self, operands: &mut Operands) -> Outcome<bool> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            return self.expect_word("caller").map(|()| false);
        }
        operands.push(self.label()?);
        Ok(true)
    }

    #[inline]
    fn plain_result(&mut self, op: Op, operands: &mut Operands) -> Outcome<Type> {
        Ok(match op {
            Op::Binary(_) => self.pair(operands)?,
            Op::Cast(_) => self.operand(operands).and_then(|_| self.expect_word("to")).and_then(|()| self.ty())?,
            Op::VaArg => self.operand(operands).and_then(|_| self.expect(b',')).and_then(|()| self.ty())?,
            Op::Select => self.operands::<3>(operands)?[1],
            Op::InsertElement => self.operands::<3>(operands)?[0],
            Op::ExtractElement => self.pool.scalar(self.operands::<2>(operands)?[0]),
            Op::ShuffleVector => {
                let [vector, _, mask] = self.operands(operands)?;
                self.pool.shaped_like(mask, self.pool.scalar(vector))
            }
            Op::Phi => self.phi(operands)?,
            Op::CatchPad | Op::CleanupPad => {
                self.pad(operands, "within")?;
                self.list(b"[]", |parser| parser.pad_argument(operands))?;
                Type::TOKEN
            }
            _ => self.operand(operands)?,
        })
    }

    fn phi(&mut self, operands: &mut Operands) -> Outcome<Type> {
        let ty = self.ty()?;
        let mut more = self.at(b'[');
        while more {
            self.expect(b'[')?;
            operands.push(self.value(ty)?);
            self.expect(b',')?;
            operands.push(self.block_name()?);
            self.expect(b']')?;
            more = self.eat_inner_comma();
        }
        Ok(ty)
    }

    fn indices(&mut self) -> Outcome<Indices> {
        self.expect(b',')?;
        let mut indices = vec![self.number::<u32>()?];
        while self.eat_inner_comma() {
            indices.push(self.number()?);
        }
        Ok(self.pool.intern(indices.as_slice()))
    }
}
