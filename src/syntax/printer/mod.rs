//! The model as text, spelled as LLVM spells it.

mod comments;
mod function;
mod instruction;
mod out;

use cranelift_entity::{EntityRef, SecondaryMap};

pub(super) use self::comments::comment_after;
use self::out::Out;
pub(super) use self::out::{group_text, node_text};
use super::Document;
use crate::ir::{Block, Function, Inst, Name, Type, Value};

/// How unnamed values get their numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Numbering {
    /// From 0 and without gaps, as LLVM demands.
    Compact,
    /// As in the file, with higher numbers for new values. For reading only: a value keeps its number through edits.
    AsInFile,
}

/// How much of an instruction or a header is shown.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Detail {
    /// Everything.
    Full,
    /// No attributes and no metadata attachments.
    Plain,
}

/// Prints the parts of one function. Making one takes a walk over the function.
#[derive(Clone)]
pub struct Printer<'a> {
    document: &'a Document,
    function: &'a Function,
    numbers: std::sync::Arc<Numbers>,
    detail: Detail,
}

#[derive(Default)]
struct Numbers {
    params: Vec<Option<u32>>,
    blocks: SecondaryMap<Block, Option<u32>>,
    insts: SecondaryMap<Inst, Option<u32>>,
}

impl Numbers {
    fn of(function: &Function, numbering: Numbering) -> Self {
        let body = function.blocks().flat_map(|block| {
            let results = function.insts_and_records(block).filter(|&inst| function[inst].ty != Type::VOID);
            std::iter::once(Value::from(block)).chain(results.map(Value::from))
        });
        let locals = function.params().map(Value::from).chain(body);
        let kept = |value| match (function.name_of(value), numbering) {
            (Name::Number(number), Numbering::AsInFile) => Some(number),
            _ => None,
        };
        let mut next = match numbering {
            Numbering::Compact => 0,
            Numbering::AsInFile => locals.clone().filter_map(kept).max().map_or(0, |last| last.wrapping_add(1)),
        };
        let mut numbers = Self { params: vec![None; function.header.params.len()], ..Self::default() };
        numbers.insts.resize(function.inst_capacity());
        locals.filter(|&value| !matches!(function.name_of(value), Name::Text(_))).for_each(|value| {
            let number = kept(value).unwrap_or_else(|| {
                next = next.wrapping_add(1);
                next.wrapping_sub(1)
            });
            match value {
                Value::Param(param) => numbers.params[param.index()] = Some(number),
                Value::Block(block) => numbers.blocks[block] = Some(number),
                Value::Inst(inst) => numbers.insts[inst] = Some(number),
                Value::Const(_) | Value::Md(_) => {}
            }
        });
        numbers
    }
}

impl<'a> Printer<'a> {
    /// A printer of everything in `function`, which need not be in the document.
    pub fn new(document: &'a Document, function: &'a Function, numbering: Numbering) -> Self {
        Self { document, function, numbers: Numbers::of(function, numbering).into(), detail: Detail::Full }
    }

    /// The same printer with another level of detail.
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// The name or number that a parameter, instruction or block is printed with.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> Name {
        let value = value.into();
        let number = match value {
            Value::Param(param) => self.numbers.params.get(param.index()).copied().flatten(),
            Value::Block(block) => self.numbers.blocks[block],
            Value::Inst(inst) => self.numbers.insts[inst],
            Value::Const(_) | Value::Md(_) => None,
        };
        number.map_or_else(|| self.function.name_of(value), Name::Number)
    }

    /// An operand without its type: `%x`, `@f` or `7`.
    pub fn value(&self, value: impl Into<Value>) -> String {
        self.text(|out| self.write_value(out, value.into()))
    }

    /// An operand with its type.
    pub fn typed_value(&self, value: impl Into<Value>) -> String {
        self.text(|out| self.write_typed(out, value.into()))
    }

    /// A block's name without `%` or `:`. An unnamed entry block has one too.
    pub fn label(&self, block: Block) -> String {
        self.text(|out| _ = out.name("", self.name(block)))
    }

    /// An instruction without its indent. A `switch`, an `invoke` or a `landingpad` takes several lines.
    pub fn inst(&self, inst: Inst) -> String {
        self.text(|out| self.write_inst(out, inst))
    }

    /// The `declare` line, or the `define` line with its brace.
    pub fn header(&self) -> String {
        self.text(|out| self.write_header(out))
    }

    fn text(&self, write: impl FnOnce(&mut Out)) -> String {
        let mut out = Out::new(&self.document.pool);
        write(&mut out);
        out.finish()
    }

    #[inline]
    fn write_value(&self, out: &mut Out, value: Value) {
        match value {
            Value::Const(constant) => out.constant(constant),
            Value::Md(md) => out.md(md),
            _ => out.name("%", self.name(value)),
        };
    }

    #[inline]
    fn write_typed(&self, out: &mut Out, value: Value) {
        out.ty(self.function.type_of(value)).put(" ");
        self.write_value(out, value);
    }
}
