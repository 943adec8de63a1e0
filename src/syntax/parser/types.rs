//! Types.

use super::{Kind, Mention, Outcome, Parser, ascii, decimal, error};
use crate::ir::{FloatKind, Type, TypeKind};

const WIDEST_INTEGER: u64 = 1 << 23;

pub(super) fn is_type_word(word: &[u8]) -> bool {
    match word {
        [b'i', digits @ ..] => decimal(digits).is_some(),
        b"ptr" | b"void" | b"label" | b"metadata" | b"token" | b"target" | b"x86_amx" | b"x86_mmx" => true,
        _ => ascii(word).parse::<FloatKind>().is_ok(),
    }
}

impl Parser<'_> {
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
            if self.at(b'(') {
                ty = self.function_type(ty)?;
                continue;
            }
            let space = self.address_space()?;
            ty = match space {
                Some(space) if ty == Type::PTR => self.pool.intern(&TypeKind::Pointer { space, pointee: None }),
                _ => self.expect(b'*').map(|()| self.context.module.pointer_to(ty, space.unwrap_or(0)))?,
            };
        }
        Ok(ty)
    }

    fn function_type(&mut self, ret: Type) -> Outcome<Type> {
        let (mut params, mut variadic) = (Vec::new(), false);
        self.list(b"()", |parser| {
            variadic = parser.take_if(parser.token.kind == Kind::Dots);
            if variadic { Ok(()) } else { parser.ty().map(|ty| params.push(ty)) }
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
            b"{" => TypeKind::Struct { fields: self.collect(b"{}", Self::ty)?, packed: false },
            b"[" => {
                self.advance();
                let (len, element) = self.length_and_element(b']')?;
                TypeKind::Array { len, element }
            }
            b"<" => self.vector_or_packed()?,
            b"target" | b"x86_amx" | b"x86_mmx" => TypeKind::Target(self.spelled()?),
            b"metadata" => return self.expect_word("metadata").map(|()| Type::METADATA),
            b"token" => return self.expect_word("token").map(|()| Type::TOKEN),
            [b'i', digits @ ..] => {
                self.advance();
                let bits = decimal(digits).filter(|bits| (1..=WIDEST_INTEGER).contains(bits));
                TypeKind::Int(bits.ok_or_else(|| error(span, "no integer has this width"))? as u32)
            }
            _ => TypeKind::Float(self.keyword("a type")?),
        };
        Ok(self.pool.intern(&kind))
    }

    fn vector_or_packed(&mut self) -> Outcome<TypeKind> {
        self.advance();
        if self.at(b'{') {
            let fields = self.collect(b"{}", Self::ty)?;
            return self.expect(b'>').map(|()| TypeKind::Struct { fields, packed: true });
        }
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let (len, element) = self.length_and_element(b'>')?;
        Ok(TypeKind::Vector { len, element, scalable })
    }

    fn length_and_element<T: TryFrom<u64>>(&mut self, close: u8) -> Outcome<(T, Type)> {
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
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
