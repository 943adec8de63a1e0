//! Constants.

use super::instruction::Opcode;
use super::state::{ascii, error};
use super::{Mention, Outcome, Parser};
use crate::ir::{Const, ConstKind, Constant, Pointers, Span, Type, TypeKind, unescape};
use crate::syntax::float;
use crate::syntax::lexer::{Kind, decimal};

pub(super) fn is_constant_word(word: &[u8]) -> bool {
    match word {
        b"true" | b"false" | b"null" | b"none" | b"undef" | b"poison" | b"zeroinitializer" | b"c" | b"asm" => true,
        b"blockaddress" | b"splat" | b"ptrauth" | b"dso_local_equivalent" | b"no_cfi" => true,
        [b'u' | b's', b'0', b'x', ..] => true,
        _ => Opcode::of(word).is_some(),
    }
}

/// A constant as it is written, before it meets its type. A callee's type is known only after the arguments.
pub(super) enum Literal<'a> {
    /// One whose kind tells which types it can have.
    Untyped(ConstKind),
    /// One that has a type of its own, such as `true` or an expression.
    Typed(Constant),
    Float(&'a str),
    Null,
    Array(Vec<Const>),
    Vector(Vec<Const>),
    Struct(Vec<Const>),
}

impl<'a> Parser<'a> {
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
        let literal = self.literal()?;
        let span = self.since(first);
        self.give_type(literal, ty, span)
            .ok_or_else(|| error(span, format!("this is not a constant of type {}", self.type_text(ty))))
    }

    /// The one form of the `literal` at `span` as a constant of type `ty`, if it can be one.
    pub(super) fn give_type(&mut self, literal: Literal, ty: Type, span: Span) -> Option<Const> {
        let module = &self.context.module;
        let kind = match (literal, module.structure(ty)) {
            (_, TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. }) => return None,
            (Literal::Untyped(kind), _) => self.can_have_type(&kind, ty).then_some(kind)?,
            (Literal::Typed(constant), _) => self.may_be_same(constant.ty, ty).then_some(constant.kind)?,
            (Literal::Null, TypeKind::Pointer { .. }) => ConstKind::Zero,
            (Literal::Float(text), &TypeKind::Float(kind)) => {
                // Typed pointers were gone long before LLVM 23.
                let rounded = || float::read_llvm23(text, kind).filter(|_| module.dialect.pointers != Pointers::Typed);
                ConstKind::Float(float::read_llvm22(text, kind).or_else(rounded)?)
            }
            (Literal::Array(parts), &TypeKind::Array { len, .. }) => {
                self.fill(&parts, ty, len).then_some(ConstKind::Aggregate(parts))?
            }
            (Literal::Vector(parts), &TypeKind::Vector { len, scalable: false, .. }) => {
                self.fill(&parts, ty, len.into()).then_some(ConstKind::Aggregate(parts))?
            }
            (Literal::Struct(parts), TypeKind::Struct { fields, packed: false }) => {
                self.fill(&parts, ty, fields.len() as u64).then_some(ConstKind::Aggregate(parts))?
            }
            // A type that is never defined is reported where it is named.
            (Literal::Struct(parts), TypeKind::Named(_)) => ConstKind::Aggregate(parts),
            _ => return None,
        };
        Some(match kind {
            ConstKind::Int(value) => self.pool.int(ty, value),
            ConstKind::Zero => self.pool.zero(ty),
            ConstKind::Global(name) | ConstKind::DsoLocalEquivalent(name) | ConstKind::NoCfi(name) => {
                self.mention(Mention::Global(name, Some(ty)), span);
                self.pool.constant(ty, kind)
            }
            _ => self.pool.constant(ty, kind),
        })
    }

    fn can_have_type(&self, kind: &ConstKind, ty: Type) -> bool {
        match (kind, self.context.module.structure(ty)) {
            (ConstKind::Zero | ConstKind::Undef | ConstKind::Poison, _) => true,
            (ConstKind::Int(_) | ConstKind::WideInt(_), shape) => matches!(shape, TypeKind::Int(_) | TypeKind::Byte(_)),
            (ConstKind::Packed(parts), TypeKind::Struct { fields, packed: true }) => {
                self.fill(parts, ty, fields.len() as u64)
            }
            (ConstKind::Packed(_), shape) => matches!(shape, TypeKind::Named(_)),
            (&ConstKind::Bytes(text), &TypeKind::Array { len, element }) => {
                matches!(self.pool[element], TypeKind::Int(8) | TypeKind::Byte(8))
                    && unescape(self.pool[text].as_bytes()).len() as u64 == len
            }
            (&ConstKind::Splat(lane), &TypeKind::Vector { element, .. }) => self.pool[lane].ty == element,
            (ConstKind::Bytes(_) | ConstKind::Splat(_), _) => false,
            // All others are addresses.
            (_, shape) => matches!(shape, TypeKind::Pointer { .. }),
        }
    }

    /// Whether `parts` are the `len` members of the aggregate or vector `ty`.
    fn fill(&self, parts: &[Const], ty: Type, len: u64) -> bool {
        let fits =
            |(index, &part): (usize, &Const)| self.context.module.member(ty, Some(index)) == Some(self.pool[part].ty);
        parts.len() as u64 == len && parts.iter().enumerate().all(fits)
    }

    pub(super) fn literal(&mut self) -> Outcome<Literal<'a>> {
        let text = self.slice();
        let wide = || ConstKind::WideInt(self.pool.intern(ascii(text)));
        let typed = |ty, kind| Literal::Typed(Constant { ty, kind });
        let simple = match (self.token.kind, text) {
            (Kind::Int, _) => Literal::Untyped(ascii(text).parse().map_or_else(|_| wide(), ConstKind::Int)),
            (Kind::Global, _) => return self.global_name().map(|name| Literal::Untyped(ConstKind::Global(name))),
            (Kind::Float, _) => Literal::Float(ascii(text)),
            (Kind::Word, b"true") => typed(Type::I1, ConstKind::Int(1)),
            (Kind::Word, b"false") => typed(Type::I1, ConstKind::Int(0)),
            (Kind::Word, b"none") => typed(Type::TOKEN, ConstKind::Zero),
            (Kind::Word, b"null") => Literal::Null,
            (Kind::Word, b"zeroinitializer") => Literal::Untyped(ConstKind::Zero),
            (Kind::Word, b"undef") => Literal::Untyped(ConstKind::Undef),
            (Kind::Word, b"poison") => Literal::Untyped(ConstKind::Poison),
            (Kind::Word, [b'u' | b's', b'0', b'x', ..]) => Literal::Untyped(wide()),
            (Kind::Local, _) => return Err(error(self.token.span, "a register cannot be part of a constant")),
            _ => return self.nested(Self::compound_literal),
        };
        self.advance();
        Ok(simple)
    }

    fn compound_literal(&mut self) -> Outcome<Literal<'a>> {
        let parts = |parser: &mut Self, brackets| parser.collect(brackets, Self::typed_constant);
        let word = self.word();
        match self.token.kind {
            Kind::Mark(b'[') => return parts(self, b"[]").map(Literal::Array),
            Kind::Mark(b'{') => return parts(self, b"{}").map(Literal::Struct),
            Kind::Mark(b'<') if self.lexer.peek().kind != Kind::Mark(b'{') => {
                return parts(self, b"<>").map(Literal::Vector);
            }
            Kind::Mark(b'<') => {}
            _ if let Some(opcode) = Opcode::of(word) => return self.expression(opcode).map(Literal::Typed),
            _ if is_constant_word(word) && word != b"asm" => {}
            _ => return Err(self.expected("a value")),
        }
        self.advance();
        Ok(Literal::Untyped(match word {
            b"c" => ConstKind::Bytes(self.string()?),
            b"splat" => ConstKind::Splat(self.parenthesised(Self::typed_constant)?),
            b"ptrauth" => ConstKind::PtrAuth(parts(self, b"()")?),
            b"dso_local_equivalent" => ConstKind::DsoLocalEquivalent(self.global_name()?),
            b"no_cfi" => ConstKind::NoCfi(self.global_name()?),
            b"blockaddress" => self.parenthesised(Self::block_address)?,
            _ => {
                let fields = parts(self, b"{}")?;
                self.expect(b'>').map(|()| ConstKind::Packed(fields))?
            }
        }))
    }

    fn block_address(&mut self) -> Outcome<ConstKind> {
        let span = self.token.span;
        let function = self.global_name()?;
        self.mention(Mention::Global(function, None), span);
        self.expect(b',')?;
        Ok(ConstKind::BlockAddress { function, block: self.name(Kind::Local, "a block")? })
    }

    pub(super) fn inline_assembly(&mut self) -> Outcome<ConstKind> {
        self.expect_word("asm")?;
        let mut text = String::new();
        while let b"sideeffect" | b"alignstack" | b"inteldialect" | b"unwind" = self.word() {
            text.extend([ascii(self.word()), " "]);
            self.advance();
        }
        let code = self.string()?;
        self.expect(b',')?;
        let constraints = self.string()?;
        text.extend(["\"", &self.pool[code], "\", \"", &self.pool[constraints], "\""]);
        Ok(ConstKind::Asm(self.pool.intern(text.as_str())))
    }
}
