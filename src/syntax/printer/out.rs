//! The text of all that means the same in every function: names, types, constants, attributes and metadata.

use crate::ir::{
    Attr, AttrValue, Attrs, Const, ConstKind, Field, Flags, Md, Module, Name, Node, Op, Pool, Symbol, Type, TypeKind,
};
use crate::syntax::float;
use crate::syntax::lexer::is_name_byte;

/// Most lines are no longer than this.
const USUAL_LINE: usize = 96;

/// Text under construction. It is bytes, since comments are copied into it as they are.
pub(super) struct Out<'a> {
    pub pool: &'a Pool,
    pub bytes: Vec<u8>,
    newline: &'static str,
}

impl Module {
    /// A type as it is written.
    pub fn type_text(&self, ty: Type) -> String {
        Out::text(&self.pool, |out| out.ty(ty))
    }

    /// A constant as it is written, without its type.
    pub fn constant_text(&self, constant: Const) -> String {
        Out::text(&self.pool, |out| out.constant(constant))
    }

    /// A name after `sigil`, in quotes if it needs them.
    pub fn name_text(&self, sigil: &str, name: Name) -> String {
        Out::text(&self.pool, |out| out.name(sigil, name))
    }

    /// An attribute as it is written.
    pub fn attr_text(&self, attr: Attr) -> String {
        Out::text(&self.pool, |out| out.attr(attr))
    }

    /// A metadata node as it is written after the `=`.
    pub fn node_text(&self, node: &Node) -> String {
        node_text(&self.pool, node)
    }
}

pub(in crate::syntax) fn node_text(pool: &Pool, node: &Node) -> String {
    Out::text(pool, |out| out.node(node))
}

pub(in crate::syntax) fn group_text(pool: &Pool, number: u32, attrs: Attrs) -> String {
    Out::text(pool, |out| {
        out.put("attributes #").number(number).put(" = {");
        for &attr in &pool[attrs] {
            match attr {
                Attr::Keyword(key, AttrValue::Int(value)) => out.put(" ").symbol(key).put("=").number(value),
                Attr::MissingGroup(_) => continue,
                _ => out.put(" ").attr(attr),
            };
        }
        out.put(" }")
    })
}

impl<'a> Out<'a> {
    pub fn new(pool: &'a Pool) -> Self {
        Self::with_newline(pool, "\n")
    }

    pub fn with_newline(pool: &'a Pool, newline: &'static str) -> Self {
        Self { pool, bytes: Vec::new(), newline }
    }

    fn text(pool: &'a Pool, write: impl FnOnce(&mut Self) -> &mut Self) -> String {
        let mut out = Self::new(pool);
        out.bytes.reserve(USUAL_LINE);
        write(&mut out);
        out.finish()
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.bytes).expect("only comments can be other than UTF-8")
    }

    #[inline]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.bytes.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    pub fn put_if(&mut self, wanted: bool, text: &str) -> &mut Self {
        if wanted { self.put(text) } else { self }
    }

    pub fn newline(&mut self) -> &mut Self {
        self.put(self.newline)
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    pub fn symbol(&mut self, symbol: Symbol) -> &mut Self {
        self.put(&self.pool[symbol])
    }

    pub fn quoted(&mut self, symbol: Symbol) -> &mut Self {
        self.put("\"").symbol(symbol).put("\"")
    }

    /// Writes each item, with commas between them.
    #[inline]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(self.put_if(index > 0, ", "), item);
        }
        self
    }

    /// A space and `addrspace(N)`, unless `space` is the `usual` one.
    pub fn space(&mut self, space: u32, usual: u32) -> &mut Self {
        if space == usual { self } else { self.put(" addrspace(").number(space).put(")") }
    }

    #[inline]
    pub fn name(&mut self, sigil: &str, name: Name) -> &mut Self {
        self.put(sigil);
        match name {
            Name::Number(number) => self.number(number),
            Name::Text(symbol) => {
                let text = self.pool[symbol].as_bytes();
                let bare = text.iter().all(|&byte| is_name_byte(byte) && byte != b'$');
                if bare && !text.first().is_none_or(u8::is_ascii_digit) {
                    self.symbol(symbol)
                } else {
                    self.quoted(symbol)
                }
            }
            Name::None => self.put("\"\""),
        }
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        match ty {
            Type::PTR => self.put("ptr"),
            Type::I32 => self.put("i32"),
            Type::I64 => self.put("i64"),
            _ => self.any_type(ty),
        }
    }

    fn any_type(&mut self, ty: Type) -> &mut Self {
        let types = |out: &mut Self, types: &[Type]| _ = out.list(types, |out, &ty| _ = out.ty(ty));
        match self.pool[ty] {
            TypeKind::Void => self.put("void"),
            TypeKind::Label => self.put("label"),
            TypeKind::Metadata => self.put("metadata"),
            TypeKind::Token => self.put("token"),
            TypeKind::Int(bits) => self.put("i").number(bits),
            TypeKind::Byte(bits) => self.put("b").number(bits),
            TypeKind::Float(kind) => self.put(kind.into()),
            TypeKind::Pointer { space, pointee: None } => self.put("ptr").space(space, 0),
            TypeKind::Pointer { space, pointee: Some(pointee) } => self.ty(pointee).space(space, 0).put("*"),
            TypeKind::Array { len, element } => self.put("[").number(len).put(" x ").ty(element).put("]"),
            TypeKind::Vector { len, element, scalable } => {
                self.put("<").put_if(scalable, "vscale x ").number(len).put(" x ").ty(element).put(">")
            }
            TypeKind::Struct { ref fields, packed } => self.braces(packed, fields.is_empty(), |out| types(out, fields)),
            TypeKind::Named(name) => self.name("%", name),
            TypeKind::Function { ret, ref params, variadic } => {
                types(self.ty(ret).put(" ("), params);
                self.put_if(variadic && !params.is_empty(), ", ").put_if(variadic, "...").put(")")
            }
            TypeKind::Target(spelled) => self.symbol(spelled),
        }
    }

    fn braces(&mut self, packed: bool, empty: bool, inside: impl FnOnce(&mut Self)) -> &mut Self {
        inside(self.put_if(packed, "<").put("{").put_if(!empty, " "));
        self.put_if(!empty, " ").put("}").put_if(packed, ">")
    }

    pub fn typed_constant(&mut self, constant: Const) -> &mut Self {
        self.put_if(matches!(self.pool[constant].kind, ConstKind::InRange(_)), "inrange ");
        self.ty(self.pool[constant].ty).put(" ").constant(constant)
    }

    fn constants(&mut self, constants: &[Const]) -> &mut Self {
        self.list(constants, |out, &constant| _ = out.typed_constant(constant))
    }

    pub fn constant(&mut self, constant: Const) -> &mut Self {
        let ty = self.pool[constant].ty;
        match self.pool[constant].kind {
            ConstKind::Int(value) if ty == Type::I1 => self.put(if value == 0 { "false" } else { "true" }),
            ConstKind::Int(value) if let Ok(small) = i64::try_from(value) => self.number(small),
            ConstKind::Int(value) => self.number(value),
            ConstKind::WideInt(spelled) => self.symbol(spelled),
            ConstKind::Float(literal) => match self.pool[ty] {
                TypeKind::Float(kind) => self.put(&float::text(literal, kind)),
                _ => unreachable!("a floating-point constant has a floating-point type"),
            },
            ConstKind::Zero => self.put(match self.pool[ty] {
                TypeKind::Pointer { .. } => "null",
                TypeKind::Token => "none",
                _ => "zeroinitializer",
            }),
            ConstKind::Undef => self.put("undef"),
            ConstKind::Poison => self.put("poison"),
            ConstKind::Global(name) => self.name("@", name),
            ConstKind::BlockAddress { function, block } => {
                self.name("blockaddress(@", function).name(", %", block).put(")")
            }
            ConstKind::Aggregate(ref parts) => match self.pool[ty] {
                TypeKind::Array { .. } => self.put("[").constants(parts).put("]"),
                TypeKind::Vector { .. } => self.put("<").constants(parts).put(">"),
                _ => self.braces(false, parts.is_empty(), |out| _ = out.constants(parts)),
            },
            ConstKind::Packed(ref parts) => self.braces(true, parts.is_empty(), |out| _ = out.constants(parts)),
            ConstKind::Bytes(text) => self.put("c").quoted(text),
            ConstKind::Expression { op, flags, in_range, ref operands } => {
                self.expression(op, flags, in_range, operands, ty)
            }
            ConstKind::InRange(index) => self.constant(index),
            ConstKind::Splat(lane) => self.put("splat (").typed_constant(lane).put(")"),
            ConstKind::PtrAuth(ref parts) => self.put("ptrauth (").constants(parts).put(")"),
            ConstKind::DsoLocalEquivalent(name) => self.name("dso_local_equivalent @", name),
            ConstKind::NoCfi(name) => self.name("no_cfi @", name),
            ConstKind::Asm(spelled) => self.put("asm ").symbol(spelled),
        }
    }

    fn expression(
        &mut self,
        op: Op,
        flags: Flags,
        in_range: Option<Symbol>,
        operands: &[Const],
        ty: Type,
    ) -> &mut Self {
        self.opcode(op, flags);
        if let Some(in_range) = in_range {
            self.put(" ").symbol(in_range);
        }
        self.put(" (");
        if let Op::GetElementPtr { source } = op {
            self.ty(source).put(", ");
        }
        self.constants(operands).after_operands(op, ty).put(")")
    }

    /// The keyword, the flags and a comparison's predicate.
    #[inline]
    pub fn opcode(&mut self, op: Op, mut flags: Flags) -> &mut Self {
        self.put(op.keyword());
        for (flag, keyword) in if flags.is_empty() { &[][..] } else { &Flags::KEYWORDS } {
            if flags.contains(*flag) {
                flags.remove(*flag);
                self.put(" ").put(keyword);
            }
        }
        if let Op::ICmp(predicate) | Op::FCmp(predicate) = op { self.put(" ").put(predicate.into()) } else { self }
    }

    /// The type that a conversion gives, or the indices into an aggregate.
    pub fn after_operands(&mut self, op: Op, ty: Type) -> &mut Self {
        match op {
            Op::Cast(_) => self.put(" to ").ty(ty),
            Op::VaArg => self.put(", ").ty(ty),
            Op::ExtractValue(indices) | Op::InsertValue(indices) => {
                let pool = self.pool;
                self.put(", ").list(&pool[indices], |out, &index| _ = out.number(index))
            }
            _ => self,
        }
    }

    /// Each attribute after a space.
    pub fn attrs(&mut self, attrs: Attrs) -> &mut Self {
        let pool = self.pool;
        pool[attrs].iter().fold(self, |out, &attr| out.put(" ").attr(attr))
    }

    fn attr(&mut self, attr: Attr) -> &mut Self {
        match attr {
            Attr::Keyword(key, AttrValue::None) => self.symbol(key),
            Attr::Keyword(key, AttrValue::Int(value)) if &self.pool[key] == "align" => self.put("align ").number(value),
            Attr::Keyword(key, AttrValue::Int(value)) => self.symbol(key).put("(").number(value).put(")"),
            Attr::Keyword(key, AttrValue::Type(ty)) => self.symbol(key).put("(").ty(ty).put(")"),
            Attr::Keyword(key, AttrValue::Other(inside)) => self.symbol(key).put("(").symbol(inside).put(")"),
            Attr::String(key, None) => self.quoted(key),
            Attr::String(key, Some(value)) => self.quoted(key).put("=").quoted(value),
            Attr::MissingGroup(number) => self.put("#").number(number),
        }
    }

    #[inline]
    pub fn md(&mut self, md: Md) -> &mut Self {
        match md {
            Md::Node(number) => self.put("!").number(number),
            Md::Inline(spelled) => self.symbol(spelled),
        }
    }

    fn node(&mut self, node: &Node) -> &mut Self {
        let tuple = node.kind.is_empty();
        self.put_if(node.distinct, "distinct ").put("!").put(node.kind).put(if tuple { "{" } else { "(" });
        self.list(&node.fields, |out, (label, field)| {
            out.put(label).put_if(!label.is_empty(), ": ");
            match field {
                Field::Null => out.put("null"),
                Field::Md(md) => out.md(*md),
                Field::Int(number) => out.number(*number),
                Field::String(text) => out.put_if(tuple, "!").put("\"").put(text).put("\""),
                Field::Const(constant) => out.typed_constant(*constant),
                Field::Words(words) => out.put(words),
            };
        });
        self.put(if tuple { "}" } else { ")" })
    }
}
