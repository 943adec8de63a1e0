//! Constants.

use super::instruction::Opcode;
use super::{Kind, Outcome, Parser, ascii, decimal, error};
use crate::ir::{Const, ConstKind, FloatKind, FloatLiteral, Op, Type, TypeKind};

pub(super) fn is_constant_word(word: &[u8]) -> bool {
    match word {
        b"true" | b"false" | b"null" | b"none" | b"undef" | b"poison" | b"zeroinitializer" | b"c" | b"asm" => true,
        b"blockaddress" | b"splat" | b"ptrauth" | b"dso_local_equivalent" | b"no_cfi" => true,
        [b'u' | b's', b'0', b'x', ..] => true,
        _ => Opcode::of(word).is_some(),
    }
}

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Outcome<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Outcome<Const> {
        let first = self.token;
        if let (Kind::Int, Type::I8 | Type::I32 | Type::I64) = (first.kind, ty)
            && let Some(number) = decimal(self.slice())
        {
            self.advance();
            return Ok(self.pool.int(ty, number.into()));
        }
        let kind = self.constant_kind()?;
        self.give_type(kind, ty)
            .ok_or_else(|| error(self.since(first), format!("this is not a constant of type {}", self.type_text(ty))))
    }

    /// The one form of `kind` as a constant of type `ty`, if it can be one.
    pub(super) fn give_type(&self, kind: ConstKind, ty: Type) -> Option<Const> {
        let module = &self.context.module;
        let fit = |parts: &[Const]| {
            let fits = |(index, &part): (usize, &Const)| module.member(ty, Some(index)) == Some(self.pool[part].ty);
            parts.iter().enumerate().all(fits)
        };
        let valid = match (&kind, module.structure(ty)) {
            (_, TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. }) => false,
            (&ConstKind::Int(value), TypeKind::Int(_)) => return Some(self.pool.int(ty, value)),
            (ConstKind::Zero, _) => return Some(self.pool.zero(ty)),
            (ConstKind::Int(_) | ConstKind::WideInt(_), shape) => matches!(shape, TypeKind::Int(_)),
            (&ConstKind::Float(FloatLiteral::Bits(bits)), TypeKind::Float(FloatKind::Float)) => {
                let value = f64::from_bits(bits);
                value.is_nan() || f64::from(value as f32) == value
            }
            (ConstKind::Float(_), shape) => matches!(shape, TypeKind::Float(_)),
            (ConstKind::Global(_) | ConstKind::BlockAddress { .. }, shape) => matches!(shape, TypeKind::Pointer { .. }),
            (ConstKind::Aggregate(parts), &TypeKind::Array { len, .. }) => parts.len() as u64 == len && fit(parts),
            (ConstKind::Aggregate(parts), &TypeKind::Vector { len, .. }) => parts.len() == len as usize && fit(parts),
            (ConstKind::Aggregate(parts), TypeKind::Struct { fields, packed: false })
            | (ConstKind::Packed(parts), TypeKind::Struct { fields, packed: true }) => {
                parts.len() == fields.len() && fit(parts)
            }
            (ConstKind::Aggregate(_) | ConstKind::Packed(_), shape) => matches!(shape, TypeKind::Named(_)),
            (&ConstKind::Bytes(text), &TypeKind::Array { len, element }) => {
                element == Type::I8 && crate::ir::unescape(self.pool[text].as_bytes()).len() as u64 == len
            }
            (ConstKind::Bytes(_), _) => false,
            _ => true,
        };
        valid.then(|| self.pool.constant(ty, kind))
    }

    pub(super) fn constant_kind(&mut self) -> Outcome<ConstKind> {
        let text = self.slice();
        let spelled = || self.pool.intern(ascii(text));
        let simple = match (self.token.kind, text) {
            (Kind::Int, _) => ascii(text).parse().map_or_else(|_| ConstKind::WideInt(spelled()), ConstKind::Int),
            (Kind::Global, _) => return self.global_name().map(ConstKind::Global),
            (Kind::Float, _) => {
                let bits = match ascii(text).strip_prefix("0x") {
                    Some(hex) => u64::from_str_radix(hex, 16).ok(),
                    None => ascii(text).parse().ok().map(f64::to_bits),
                };
                ConstKind::Float(bits.map_or_else(|| FloatLiteral::Spelled(spelled()), FloatLiteral::Bits))
            }
            (Kind::Word, b"true") => ConstKind::Int(1),
            (Kind::Word, b"false") => ConstKind::Int(0),
            (Kind::Word, b"null" | b"none" | b"zeroinitializer") => ConstKind::Zero,
            (Kind::Word, b"undef") => ConstKind::Undef,
            (Kind::Word, b"poison") => ConstKind::Poison,
            (Kind::Word, [b'u' | b's', b'0', b'x', ..]) => ConstKind::WideInt(spelled()),
            (Kind::Local, _) => return Err(error(self.token.span, "a register cannot be part of a constant")),
            _ => return self.nested(Self::compound_constant),
        };
        self.advance();
        Ok(simple)
    }

    fn compound_constant(&mut self) -> Outcome<ConstKind> {
        let aggregate =
            |parser: &mut Self, brackets| parser.collect(brackets, Self::typed_constant).map(ConstKind::Aggregate);
        let word = self.word();
        match self.token.kind {
            Kind::Mark(b'[') => return aggregate(self, b"[]"),
            Kind::Mark(b'{') => return aggregate(self, b"{}"),
            Kind::Mark(b'<') if self.lexer.peek().kind != Kind::Mark(b'{') => return aggregate(self, b"<>"),
            Kind::Mark(b'<') => {}
            _ if is_constant_word(word) => {}
            _ => return Err(self.expected("a value")),
        }
        let first = self.advance();
        match word {
            b"" => {
                let fields = self.collect(b"{}", Self::typed_constant)?;
                self.expect(b'>').map(|()| ConstKind::Packed(fields))
            }
            b"c" => self.string().map(ConstKind::Bytes),
            b"asm" => self.inline_assembly(),
            b"splat" => self.parenthesised(Self::typed_constant).map(ConstKind::Splat),
            b"ptrauth" => self.collect(b"()", Self::typed_constant).map(ConstKind::PtrAuth),
            b"dso_local_equivalent" => self.global_name().map(ConstKind::DsoLocalEquivalent),
            b"no_cfi" => self.global_name().map(ConstKind::NoCfi),
            b"blockaddress" => self.parenthesised(|parser| {
                let function = parser.global_name()?;
                parser.expect(b',')?;
                Ok(ConstKind::BlockAddress { function, block: parser.name(Kind::Local, "a block")? })
            }),
            _ => self
                .expression(Opcode::of(word))?
                .ok_or_else(|| error(first.span, "expected a value, found an instruction")),
        }
    }

    fn inline_assembly(&mut self) -> Outcome<ConstKind> {
        let mut text = String::new();
        while self.token.kind == Kind::Word {
            text.extend([ascii(self.word()), " "]);
            self.advance();
        }
        let code = self.string()?;
        self.expect(b',')?;
        let constraints = self.string()?;
        text.extend(["\"", &self.pool[code], "\", \"", &self.pool[constraints], "\""]);
        Ok(ConstKind::Asm(self.pool.intern(text.as_str())))
    }

    fn expression(&mut self, opcode: Option<Opcode>) -> Outcome<Option<ConstKind>> {
        let flags = self.flags();
        let in_range = (self.word() == b"inrange").then(|| self.spelled()).transpose()?;
        let no_indices = self.pool.intern(&[0_u32; 0][..]);
        let mut op = match opcode {
            Some(Opcode::Plain(op @ (Op::Binary(_) | Op::Cast(_) | Op::FNeg | Op::Select))) => op,
            Some(Opcode::Plain(op @ (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector))) => op,
            Some(Opcode::ICmp) => Op::ICmp(self.keyword("a predicate")?),
            Some(Opcode::FCmp) => Op::FCmp(self.keyword("a predicate")?),
            Some(Opcode::GetElementPtr) => Op::GetElementPtr { source: Type::VOID },
            Some(Opcode::ExtractValue) => Op::ExtractValue(no_indices),
            Some(Opcode::InsertValue) => Op::InsertValue(no_indices),
            _ => return Ok(None),
        };
        let (mut operands, mut indices) = (Vec::new(), Vec::<u32>::new());
        self.list(b"()", |parser| {
            match &mut op {
                Op::GetElementPtr { source } if *source == Type::VOID => *source = parser.ty()?,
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
                parser.ty()?;
            }
            Ok(())
        })?;
        if let Op::ExtractValue(list) | Op::InsertValue(list) = &mut op {
            *list = self.pool.intern(indices.as_slice());
        }
        Ok(Some(ConstKind::Expression { op, flags, in_range, operands }))
    }
}
