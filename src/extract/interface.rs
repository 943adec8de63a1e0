//! What passes between the two functions, for people and for `--report`.

use std::cell::LazyCell;

use serde::Serialize;

use super::done::Departure;
use super::extraction::Extraction;
use crate::ir::{Block, Inst, Name, Value};
use crate::legality::{Legality, is_tail_call};
use crate::syntax::{Detail, Document, Numbering, Printer};
use crate::trace::LlvmError;

/// The final inputs, outputs and exits, in LLVM's order.
///
/// Ids are those of the parent. A phi or a block that a phase made is not in the function that was planned on.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Interface {
    /// The parent's name, without `@`.
    pub function: String,
    /// The child's name, without `@`.
    pub name: String,
    /// As in `void @f.loop(i32 %n, ptr %sum.out)`.
    pub signature: String,
    /// The region's blocks after severing, in their order.
    pub blocks: Vec<String>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub exits: Vec<Exit>,
    /// The allocas that move into the child.
    pub sunk: Vec<String>,
    /// What LLVM 22 would get wrong in the phases up to the child's declaration, the gravest first.
    pub llvm_errs: Vec<LlvmError>,
    /// What the module alone cannot show to be harmless.
    pub warnings: Vec<String>,
}

/// A value from outside that the region uses.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Input {
    #[serde(skip)]
    pub value: Value,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
}

/// A value of the region that is used outside.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Output {
    #[serde(skip)]
    pub inst: Inst,
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// The use that makes it an output.
    #[serde(skip)]
    pub user: Inst,
    /// The block of that use.
    pub used_in: String,
}

/// A block outside that the region branches to.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Exit {
    #[serde(skip)]
    pub block: Block,
    pub name: String,
    /// What the child returns for it, unless it is the only one: `true`, `false` or a number.
    pub code: Option<String>,
}

impl Interface {
    /// The interface of an extraction whose child is declared, but not yet built.
    pub(super) fn of(extraction: &Extraction, document: &Document) -> Self {
        let Extraction { parent, child, region, .. } = extraction;
        // Making a printer takes a walk over the parent, which only a value without a name needs.
        let printer = LazyCell::new(|| Printer::new(document, parent, Numbering::AsInFile));
        let text = |value: Value| match parent.name_of(value) {
            Name::None => printer.value(value),
            name => document.name_text("%", name),
        };
        let ty = |value: Value| document.type_text(parent.type_of(value));
        let input = |&value: &Value| Input { value, name: text(value), ty: ty(value) };
        let output = |&inst: &Inst| {
            let user = region.outside_user(parent, inst).unwrap_or(inst);
            Output {
                inst,
                name: text(inst.into()),
                ty: ty(inst.into()),
                user,
                used_in: text(parent.block_of(user).into()),
            }
        };
        let declaration = Printer::new(document, child, Numbering::AsInFile).with_detail(Detail::Plain);
        let exit = |(index, &block): (usize, &Block)| {
            let code = extraction.exit_code(index).map(|code| declaration.value(code));
            Exit { block, name: text(block.into()), code }
        };
        let params: Vec<_> = child.params().map(|param| declaration.typed_value(param)).collect();
        let (returned, name) = (document.type_text(child.header.ret), document.name_text("@", child.header.name));
        Self {
            function: document.pool.spelling(parent.header.name).into(),
            name: document.pool.spelling(child.header.name).into(),
            signature: format!("{returned} {name}({})", params.join(", ")),
            blocks: region.blocks.iter().map(|&block| text(block.into())).collect(),
            inputs: extraction.inputs.iter().map(input).collect(),
            outputs: extraction.outputs.iter().map(output).collect(),
            exits: extraction.exits.iter().enumerate().map(exit).collect(),
            sunk: extraction.sunk.iter().map(|sunk| text(sunk.alloca.into())).collect(),
            // Making the printer takes a walk over the whole parent.
            llvm_errs: match extraction.departures.as_slice() {
                [] => Vec::new(),
                departures => Departure::ranked(departures, &printer),
            },
            warnings: tail_call_warning(extraction, document).into_iter().collect(),
        }
    }
}

/// A cycle within the module has been refused. One through another module can only be guessed.
fn tail_call_warning(Extraction { parent, region, .. }: &Extraction, document: &Document) -> Option<String> {
    let insts = region.blocks.iter().flat_map(|&block| parent.insts(block));
    let moved = Vec::from_iter(insts.filter(|&inst| is_tail_call(parent, inst)));
    moved.first()?;
    let call = Legality::for_extraction(document).likely_cyclic_tail_calls(parent).find(|call| moved.contains(call))?;
    let name = |name| document.name_text("@", name);
    let callee = parent[call].callee_name(&document.pool).map_or("a pointer".into(), name);
    let caller = name(parent.header.name);
    Some(format!(
        "the tail call of {callee} now takes a stack frame; if it leads back to {caller}, the stack may overflow"
    ))
}
