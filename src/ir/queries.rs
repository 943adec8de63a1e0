//! Making names, types, constants, attributes and attachments in a pool, and the questions that they answer.

use std::borrow::Cow;

use super::{
    Attachment, Attachments, Attr, AttrValue, Attrs, Class, Const, ConstKind, Constant, Field, FloatLiteral,
    FunctionType, Lanes, Md, Name, Node, Notation, Op, Pool, Type, TypeKind, escape, unescape,
};

impl Pool {
    /// A name from text in [`escape`]d form. Empty text gives no name.
    pub fn name(&self, text: &str) -> Name {
        if text.is_empty() { Name::None } else { Name::Text(self.intern(text)) }
    }

    /// The name that a user means by `text`: with or without a sigil or quotes, or a number.
    pub fn name_from_user(&self, text: &str) -> Name {
        let bare = text.strip_prefix(['%', '@']).unwrap_or(text);
        match bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(quoted) => self.name(&escape(&unescape(quoted.as_bytes()))),
            None => bare.parse().map_or_else(|_| self.name(&escape(&unescape(bare.as_bytes()))), Name::Number),
        }
    }

    /// What a derived name is built on: the text, or nothing for an unnamed value.
    pub fn stem(&self, name: Name) -> &str {
        match name {
            Name::Text(symbol) => &self[symbol],
            Name::Number(_) | Name::None => "",
        }
    }

    /// The name without sigil or quotes: its text, or its number in the file.
    pub fn spelling(&self, name: Name) -> Cow<'_, str> {
        match name {
            Name::Number(number) => number.to_string().into(),
            Name::Text(_) | Name::None => self.stem(name).into(),
        }
    }
}

impl Type {
    /// Whether it is one of the integer types that most code uses, which need no look into the pool.
    #[inline]
    fn is_common_int(self) -> bool {
        matches!(self, Self::I1 | Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

impl Pool {
    /// A vector's element type, or the type itself.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Type {
        match ty {
            _ if ty.is_common_int() => ty,
            _ if let TypeKind::Vector { element, .. } = self[ty] => element,
            _ => ty,
        }
    }

    /// The length of `ty`, if it is a vector.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<Lanes> {
        match ty {
            _ if ty.is_common_int() => None,
            _ if let TypeKind::Vector { len, scalable, .. } = self[ty] => Some(Lanes { len, scalable }),
            _ => None,
        }
    }

    /// The class of a scalar, or of a vector's lanes.
    #[inline]
    pub fn class(&self, ty: Type) -> Class {
        match ty {
            Type::PTR => Class::Pointer,
            _ if ty.is_common_int() => Class::Int,
            _ => match self[self.scalar(ty)] {
                TypeKind::Int(_) => Class::Int,
                TypeKind::Byte(_) => Class::Byte,
                TypeKind::Float(_) => Class::Float,
                TypeKind::Pointer { .. } => Class::Pointer,
                _ => Class::Other,
            },
        }
    }

    /// Whether `ty` is of this class, and no vector.
    pub fn is_scalar(&self, ty: Type, class: Class) -> bool {
        self.class(ty) == class && self.lanes(ty).is_none()
    }

    /// The width of a number, or of each lane of a vector of numbers; 0 for other types.
    pub fn scalar_bits(&self, ty: Type) -> u64 {
        match self[self.scalar(ty)] {
            TypeKind::Int(bits) | TypeKind::Byte(bits) => bits.into(),
            TypeKind::Float(kind) => kind.bits().into(),
            _ => 0,
        }
    }

    /// `element`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&self, shape: Type, element: Type) -> Type {
        match self[shape] {
            TypeKind::Vector { len, scalable, .. } => self.intern(&TypeKind::Vector { len, element, scalable }),
            _ => element,
        }
    }

    /// The address space, if `ty` is a pointer.
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeKind::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// The parts of `ty`, if it is a function type.
    pub fn signature(&self, ty: Type) -> Option<FunctionType<'_>> {
        match &self[ty] {
            TypeKind::Function { ret, params, variadic } => {
                Some(FunctionType { ret: *ret, params, variadic: *variadic })
            }
            _ => None,
        }
    }
}

impl Pool {
    /// The constant of that type and value.
    pub fn constant(&self, ty: Type, kind: ConstKind) -> Const {
        self.intern(&Constant { ty, kind })
    }

    /// An integer constant, wrapped to the width of `ty`.
    pub fn int(&self, ty: Type, value: i128) -> Const {
        self.remembered_int(ty, value, || {
            let spare = match self[ty] {
                TypeKind::Int(bits) | TypeKind::Byte(bits) => 128_u32.saturating_sub(bits.max(1)),
                _ => 0,
            };
            self.constant(ty, ConstKind::Int((value << spare) >> spare))
        })
    }

    /// The constant of type `ty` whose bits are all zero.
    pub fn zero(&self, ty: Type) -> Const {
        match self[ty] {
            TypeKind::Int(_) | TypeKind::Byte(_) => self.int(ty, 0),
            TypeKind::Float(super::FloatKind::Float | super::FloatKind::Double) => {
                self.constant(ty, ConstKind::Float(FloatLiteral { bits: 0, notation: Notation::Llvm22 }))
            }
            _ => self.constant(ty, ConstKind::Zero),
        }
    }

    /// The number that `constant` is, or that all lanes of a vector are, as in the index of a struct's field.
    pub fn uniform_int(&self, constant: Const) -> Option<i128> {
        match &self[constant].kind {
            ConstKind::Int(number) => Some(*number),
            ConstKind::Zero => Some(0),
            kind @ (ConstKind::Aggregate(_) | ConstKind::Splat(_) | ConstKind::InRange(_)) => {
                let (&first, others) = kind.parts().split_first()?;
                self.uniform_int(first).filter(|_| others.iter().all(|&other| other == first))
            }
            _ => None,
        }
    }

    /// The global that `constant` is, seen through pointer bitcasts.
    pub fn global_name(&self, constant: Const) -> Option<Name> {
        match &self[constant].kind {
            ConstKind::Global(name) => Some(*name),
            ConstKind::Expression { op: Op::Cast(super::CastOp::BitCast), operands, .. } => {
                self.global_name(*operands.first()?)
            }
            _ => None,
        }
    }
}

impl Pool {
    /// The attribute that is just this keyword.
    pub fn keyword_attr(&self, keyword: &str) -> Attr {
        Attr::Keyword(self.intern(keyword), AttrValue::None)
    }

    /// The value of the keyword attribute `keyword`, if `attrs` has it.
    pub fn attr(&self, attrs: Attrs, keyword: &str) -> Option<AttrValue> {
        self[attrs].iter().find_map(|attr| match *attr {
            Attr::Keyword(key, value) if &self[key] == keyword => Some(value),
            _ => None,
        })
    }

    /// Whether `attrs` has the keyword attribute `keyword`.
    pub fn has_attr(&self, attrs: Attrs, keyword: &str) -> bool {
        attrs != Attrs::NONE && self.attr(attrs, keyword).is_some()
    }

    /// The value of the string attribute `key`, which is empty if it has none.
    pub fn string_attr(&self, attrs: Attrs, key: &str) -> Option<&str> {
        self[attrs].iter().find_map(|attr| match *attr {
            Attr::String(name, value) if &self[name] == key => Some(value.map_or("", |value| &self[value])),
            _ => None,
        })
    }

    /// The list of these attributes.
    pub fn attrs_of(&self, attrs: impl IntoIterator<Item = Attr>) -> Attrs {
        self.intern(attrs.into_iter().collect::<Vec<_>>().as_slice())
    }
}

impl Pool {
    /// The node attached as `!kind`.
    pub fn attachment(&self, attachments: Attachments, kind: &str) -> Option<Md> {
        self[attachments].iter().find(|attachment| &self[attachment.kind] == kind).map(|attachment| attachment.node)
    }

    /// The list of these attachments.
    pub fn attachments_of(&self, attachments: impl IntoIterator<Item = Attachment>) -> Attachments {
        self.intern(attachments.into_iter().collect::<Vec<_>>().as_slice())
    }
}

impl Node<'_> {
    /// The same node, no longer borrowed from the text, so that it can be added to the document that it came from.
    pub fn detached<'p>(&self, pool: &'p Pool) -> Node<'p> {
        let kept = |text: &str| &pool[pool.intern(text)];
        let detach = |field: &Field| match field {
            Field::Null => Field::Null,
            Field::Md(md) => Field::Md(*md),
            Field::Int(number) => Field::Int(*number),
            Field::String(text) => Field::String(text.to_string().into()),
            Field::Const(constant) => Field::Const(*constant),
            Field::Words(words) => Field::Words(words.to_string().into()),
        };
        let fields = self.fields.iter().map(|(label, field)| (kept(label), detach(field))).collect();
        Node { distinct: self.distinct, kind: kept(self.kind), fields }
    }
}
