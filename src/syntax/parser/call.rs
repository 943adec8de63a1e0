//! Calls, and debug records in both of their spellings.

use smallvec::SmallVec;

use super::attributes::Place;
use super::constant::Literal;
use super::instruction::CallKind;
use super::local_names::LocalUse;
use super::state::{ascii, error};
use super::types::Role;
use super::{Outcome, Parser};
use crate::ir::{
    Bundle, CallData, ConstKind, DebugKind, DebugRecord, FunctionType, InstData, Op, Operands, Span, Tail, Type,
    TypeKind, Value,
};
use crate::syntax::lexer::Kind;

/// The arguments of a call or a debug record.
#[derive(Default)]
struct Arguments {
    operands: Operands,
    /// One for each argument. Those of a `!DIArgList` count as one.
    types: SmallVec<[Type; 8]>,
    arg_list: bool,
}

struct CallTypes {
    result: Type,
    function: Type,
}

impl Arguments {
    fn fit(&self, kind: DebugKind) -> bool {
        let has_location = kind != DebugKind::Label;
        self.types.len() == kind.fixed_operands() + usize::from(has_location)
            && self.types.iter().all(|&ty| ty == Type::METADATA)
            && (has_location || !self.arg_list)
    }
}

/// A callee comes before the arguments that decide its type.
enum Callee<'a> {
    Local(crate::ir::Name),
    Constant(Literal<'a>),
}

impl Parser<'_> {
    pub(super) fn call(&mut self, kind: CallKind, tail: Option<Tail>) -> Outcome<InstData> {
        let flags = self.flags();
        let mut call = CallData { tail, convention: self.convention()?, ..CallData::plain(Type::VOID, 0) };
        call.ret_attrs = self.attrs(Place::Value)?;
        let space = self.address_space()?.unwrap_or(self.context.module.data_layout.program_space);
        let written = self.ty()?;
        let span = self.token.span;
        let callee = match self.token.kind {
            Kind::Local => Callee::Local(self.name(Kind::Local, "a callee")?),
            _ if self.word() == b"asm" => Callee::Constant(Literal::Untyped(self.inline_assembly()?)),
            _ => Callee::Constant(self.literal()?),
        };
        let mut arguments = Arguments::default();
        self.list(b"()", |parser| parser.argument(&mut arguments, &mut call))?;
        let CallTypes { result: ty, function: function_type } = self.call_types(written, &arguments.types, span)?;
        call.function_type = function_type;
        call.fn_attrs = self.attrs(Place::Call)?;

        if let Some(debug) = self
            .debug_intrinsic(&callee)
            .filter(|&debug| kind == CallKind::Call && ty == Type::VOID && arguments.fit(debug))
        {
            let record =
                DebugRecord { kind: debug, arg_list: arguments.arg_list, intrinsic: Some(self.pool.intern(&call)) };
            return Ok(InstData::new(Op::Debug(record), Type::VOID, arguments.operands));
        }
        if arguments.arg_list {
            return Err(error(span, "only a debug intrinsic takes a !DIArgList"));
        }
        let mut operands = arguments.operands;
        if self.at(b'[') {
            call.bundles = self.collect(b"[]", |parser| parser.bundle(&mut operands))?;
        }
        let op = self.targets(kind, &mut operands)?(self.pool.intern(&call));
        let pointer = self.context.module.pointer_to(function_type, space);
        operands.push(match callee {
            Callee::Local(name) => self.use_local(LocalUse { name, ty: pointer, span }),
            Callee::Constant(literal) => {
                let callee = self.give_type(literal, pointer, span);
                callee
                    .ok_or_else(|| error(span, format!("this cannot be called as {}", self.type_text(pointer))))?
                    .into()
            }
        });
        Ok(InstData { flags, operands, ..InstData::new(op, ty, []) })
    }

    fn argument(&mut self, arguments: &mut Arguments, call: &mut CallData) -> Outcome<()> {
        // A `musttail` call passes on the variable arguments.
        if self.take_if(self.token.kind == Kind::Dots) {
            return Ok(());
        }
        let ty = self.ty()?;
        call.arg_attrs.push(self.attrs(Place::Value)?);
        if ty == Type::METADATA {
            return self.metadata_argument(arguments);
        }
        arguments.types.push(ty);
        self.value(ty).map(|value| arguments.operands.push(value))
    }

    fn metadata_argument(&mut self, arguments: &mut Arguments) -> Outcome<()> {
        let is_first = arguments.types.is_empty();
        arguments.types.push(Type::METADATA);
        if self.take_if(is_first && self.slice() == b"!DIArgList") {
            arguments.arg_list = true;
            return self.list(b"()", |parser| parser.operand(&mut arguments.operands).map(drop));
        }
        self.metadata_or_value().map(|value| arguments.operands.push(value))
    }

    pub(super) fn metadata_or_value(&mut self) -> Outcome<Value> {
        Ok(if self.at_md() { self.md()?.into() } else { self.typed_value()?.1 })
    }

    /// A call spells out either type, and the other follows from it.
    fn call_types(&self, written: Type, arguments: &[Type], span: Span) -> Outcome<CallTypes> {
        let Some(FunctionType { ret, params, variadic }) = self.pool.signature(written) else {
            self.allow(written, Role::Result, span)?;
            let function_type = TypeKind::Function { ret: written, params: arguments.to_vec(), variadic: false };
            return Ok(CallTypes { result: written, function: self.pool.intern(&function_type) });
        };
        if arguments == params || variadic && arguments.starts_with(params) {
            return Ok(CallTypes { result: ret, function: written });
        }
        Err(error(span, format!("the arguments do not fit the type {}", self.type_text(written))))
    }

    fn debug_intrinsic(&self, callee: &Callee) -> Option<DebugKind> {
        let &Callee::Constant(Literal::Untyped(ConstKind::Global(name))) = callee else { return None };
        self.pool.stem(name).strip_prefix("llvm.dbg.")?.parse().ok()
    }

    fn bundle(&mut self, operands: &mut Operands) -> Outcome<Bundle> {
        let (tag, before) = (self.string()?, operands.len());
        self.list(b"()", |parser| parser.pad_argument(operands))?;
        Ok(Bundle { tag, len: (operands.len() - before) as u32 })
    }

    /// An operand of a bundle or a pad, which may be metadata.
    pub(super) fn pad_argument(&mut self, operands: &mut Operands) -> Outcome<()> {
        if self.eat_word("metadata") {
            return self.metadata_or_value().map(|value| operands.push(value));
        }
        self.operand(operands).map(drop)
    }

    fn targets(&mut self, kind: CallKind, operands: &mut Operands) -> Outcome<fn(crate::ir::Call) -> Op> {
        if kind == CallKind::Call {
            return Ok(Op::Call);
        }
        self.expect_word("to")?;
        operands.push(self.label()?);
        if kind == CallKind::CallBr {
            self.labels(operands)?;
            return Ok(Op::CallBr);
        }
        self.expect_word("unwind")?;
        operands.push(self.label()?);
        Ok(Op::Invoke)
    }

    pub(super) fn debug_record(&mut self) -> Outcome<InstData> {
        let kind = ascii(self.slice()).strip_prefix("#dbg_").and_then(|kind| kind.parse().ok());
        let kind = kind.ok_or_else(|| self.expected("a debug record"))?;
        let first = self.advance();
        let mut arguments = Arguments::default();
        let mut location = None;
        self.list(b"()", |parser| {
            if arguments.fit(kind) && location.is_none() {
                return parser.md().map(|md| location = Some(md));
            }
            parser.metadata_argument(&mut arguments)
        })?;
        if location.is_none() || !arguments.fit(kind) {
            return Err(error(self.since(first), "this debug record has the wrong number of operands"));
        }
        let op = Op::Debug(DebugRecord { kind, arg_list: arguments.arg_list, intrinsic: None });
        Ok(InstData { operands: arguments.operands, location, ..InstData::new(op, Type::VOID, []) })
    }
}
