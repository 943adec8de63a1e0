//! Types.

use super::state::{ascii, error};
use super::{Mention, Outcome, Parser};
use crate::ir::{FloatKind, Span, Type, TypeKind};
use crate::syntax::lexer::{Kind, decimal};

const WIDEST_INTEGER: u64 = 1 << 23;

pub(super) fn is_type_word(word: &[u8]) -> bool {
    match word {
        [b'i' | b'b', b'0'..=b'9', ..] => true,
        b"ptr" | b"void" | b"label" | b"metadata" | b"token" | b"target" | b"x86_amx" | b"x86_mmx" => true,
        _ => ascii(word).parse::<FloatKind>().is_ok(),
    }
}

/// A place that not every type may stand in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Result,
    Parameter,
    /// Of an array or a struct.
    Member,
    Lane,
    Pointee,
    Variable,
}

impl Role {
    fn admits(self, kind: &TypeKind) -> bool {
        match kind {
            TypeKind::Int(_)
            | TypeKind::Byte(_)
            | TypeKind::Float(_)
            | TypeKind::Pointer { .. }
            | TypeKind::Target(_) => true,
            TypeKind::Array { .. } | TypeKind::Vector { .. } | TypeKind::Struct { .. } | TypeKind::Named(_) => {
                self != Self::Lane
            }
            TypeKind::Void => self == Self::Result,
            TypeKind::Token => matches!(self, Self::Result | Self::Parameter),
            TypeKind::Label | TypeKind::Metadata => self == Self::Parameter,
            TypeKind::Function { .. } => self == Self::Pointee,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Result => "be returned",
            Self::Parameter => "be a parameter",
            Self::Member => "be a member of an array or a struct",
            Self::Lane => "be an element of a vector",
            Self::Pointee => "be pointed to; use i8* or ptr",
            Self::Variable => "be the type of a variable",
        }
    }
}

impl Parser<'_> {
    /// A type that may stand in this place.
    pub(super) fn type_as(&mut self, role: Role) -> Outcome<Type> {
        let first = self.token;
        let ty = self.ty()?;
        self.allow(ty, role, self.since(first)).map(|()| ty)
    }

    #[inline]
    pub(super) fn allow(&self, ty: Type, role: Role, span: Span) -> Outcome<()> {
        if matches!(ty, Type::I32 | Type::I64 | Type::PTR) || role.admits(&self.pool[ty]) {
            return Ok(());
        }
        Err(error(span, format!("{} cannot {}", self.type_text(ty), role.description())))
    }

    pub(super) fn at_type(&self) -> bool {
        matches!(self.token.kind, Kind::Local | Kind::Mark(b'[' | b'<' | b'{')) || is_type_word(self.word())
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Outcome<Type> {
        let common = match self.word() {
            b"ptr" => Type::PTR,
            b"i32" => Type::I32,
            b"i64" => Type::I64,
            b"i8" => Type::I8,
            b"i1" => Type::I1,
            b"i16" => Type::I16,
            b"void" => Type::VOID,
            b"label" => Type::LABEL,
            _ => return self.nested(|parser| parser.rare_type().and_then(|ty| parser.with_suffixes(ty))),
        };
        self.advance();
        if self.at_suffix() { self.nested(|parser| parser.with_suffixes(common)) } else { Ok(common) }
    }

    #[inline]
    fn at_suffix(&self) -> bool {
        self.at(b'*') || self.at(b'(') || self.word() == b"addrspace"
    }

    fn with_suffixes(&mut self, mut ty: Type) -> Outcome<Type> {
        while self.at_suffix() {
            self.descend()?;
            let span = self.token.span;
            if self.at(b'(') {
                self.allow(ty, Role::Result, span)?;
                ty = self.function_type(ty)?;
                continue;
            }
            let space = self.address_space()?;
            ty = match space {
                Some(space) if ty == Type::PTR => self.pool.intern(&TypeKind::Pointer { space, pointee: None }),
                None if ty == Type::PTR && self.lexer.text[..self.taken].ends_with(b"ptr") => {
                    return Err(error(span, "ptr takes no `*`: it may point to a pointer as it is"));
                }
                _ => {
                    self.expect(b'*')?;
                    self.allow(ty, Role::Pointee, span)?;
                    self.context.module.pointer_to(ty, space.unwrap_or(0))
                }
            };
        }
        Ok(ty)
    }

    fn function_type(&mut self, ret: Type) -> Outcome<Type> {
        let (mut params, mut variadic) = (Vec::new(), false);
        self.list(b"()", |parser| {
            variadic = parser.take_if(parser.token.kind == Kind::Dots);
            if variadic { Ok(()) } else { parser.type_as(Role::Parameter).map(|ty| params.push(ty)) }
        })?;
        Ok(self.pool.intern(&TypeKind::Function { ret, params, variadic }))
    }

    fn rare_type(&mut self) -> Outcome<Type> {
        let span = self.token.span;
        let kind = match self.slice() {
            _ if !self.at_type() => return Err(self.expected("a type")),
            [b'%', ..] => {
                let name = self.name(Kind::Local, "a type")?;
                if let Some(&ty) = self.context.aliases.get(&name) {
                    return Ok(ty);
                }
                self.mention(Mention::Type(name), span);
                TypeKind::Named(name)
            }
            b"{" => TypeKind::Struct { fields: self.fields()?, packed: false },
            b"[" => {
                self.advance();
                let (len, element) = self.length_and_element(Role::Member, b']')?;
                TypeKind::Array { len, element }
            }
            b"<" => self.vector_or_packed()?,
            b"target" | b"x86_amx" | b"x86_mmx" => TypeKind::Target(self.spelled()?),
            b"metadata" => return self.expect_word("metadata").map(|()| Type::METADATA),
            b"token" => return self.expect_word("token").map(|()| Type::TOKEN),
            [letter @ (b'i' | b'b'), digits @ ..] if decimal(digits).is_some() => {
                self.advance();
                let bits = decimal(digits).filter(|bits| (1..=WIDEST_INTEGER).contains(bits));
                let bits = bits.ok_or_else(|| error(span, "no integer has this width"))? as u32;
                if *letter == b'i' { TypeKind::Int(bits) } else { TypeKind::Byte(bits) }
            }
            _ => TypeKind::Float(self.keyword("a type")?),
        };
        Ok(self.pool.intern(&kind))
    }

    fn fields(&mut self) -> Outcome<Vec<Type>> {
        self.collect(b"{}", |parser| parser.type_as(Role::Member))
    }

    fn vector_or_packed(&mut self) -> Outcome<TypeKind> {
        self.advance();
        if self.at(b'{') {
            let fields = self.fields()?;
            return self.expect(b'>').map(|()| TypeKind::Struct { fields, packed: true });
        }
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let span = self.token.span;
        let (len, element) = self.length_and_element(Role::Lane, b'>')?;
        if len == 0 {
            return Err(error(span, "a vector needs at least one element"));
        }
        Ok(TypeKind::Vector { len, element, scalable })
    }

    fn length_and_element<T: TryFrom<u64>>(&mut self, role: Role, close: u8) -> Outcome<(T, Type)> {
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.type_as(role)?;
        self.expect(close).map(|()| (len, element))
    }

    /// `addrspace(N)`, if it stands here.
    pub(super) fn address_space(&mut self) -> Outcome<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        let layout = &self.context.module.data_layout;
        self.parenthesised(|parser| {
            let space = match parser.slice() {
                b"\"A\"" => layout.alloca_space,
                b"\"G\"" => layout.global_space,
                b"\"P\"" => layout.program_space,
                _ => return parser.number().map(Some),
            };
            parser.advance();
            Ok(Some(space))
        })
    }
}
