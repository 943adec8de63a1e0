//! The rules of a call against what it calls: attributes, the signatures of intrinsics, the constraints of assembly.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::attributes;
use super::calls::{immediates, not_immediate};
use super::problem::Outcome;
use crate::analysis::strip_casts;
use crate::facts::signatures::Signatures;
use crate::ir::{Call, Const, ConstKind, Function, InstData, Name, Op, Type, TypeKind, Value};
use crate::syntax::Document;

/// The kinds of call that were found right. Most calls differ from an earlier one only in their arguments' values.
#[derive(Default)]
pub(super) struct Callees(FxHashMap<(Call, Option<Const>), Demands>);

type Demands = Vec<ArgumentDemand>;

struct ArgumentDemand {
    index: usize,
    demand: Demand,
}

/// What an argument must be, beyond its type.
#[derive(Clone, Copy)]
enum Demand {
    Immediate,
    Alloca,
    /// An alloca itself, not a cast of one.
    LifetimeSlot,
    InAlloca,
    SwiftError,
}

impl Callees {
    pub fn verify(&mut self, document: &Document, function: &Function, data: &InstData, call: Call) -> Outcome {
        let demands = match self.0.entry((call, data.callee().and_then(Value::constant))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(demands(document, function, data, call)?),
        };
        demands.iter().try_for_each(|&ArgumentDemand { index, demand }| {
            meet(document, function, data.operands[index], index, demand)
        })
    }
}

/// Verifies a kind of call, and gives what it asks of its arguments.
fn demands(document: &Document, function: &Function, data: &InstData, call: Call) -> Result<Demands, String> {
    let (pool, call) = (&document.pool, &document.pool[call]);
    let types = data.operands.iter().map(|&argument| function.type_of(argument));
    let params = pool.signature(call.function_type).map_or(&[][..], |it| it.params);
    // A value that is passed as metadata has a type of its own.
    let types = params.iter().copied().chain(types.skip(params.len()));
    attributes::verify(document, (data.ty, call.ret_attrs), types.zip(call.arg_attrs.iter().copied()))?;

    let mut demands = Vec::new();
    for (index, &attrs) in call.arg_attrs.iter().enumerate() {
        let asked = [("swifterror", Demand::SwiftError), ("inalloca", Demand::InAlloca)].into_iter();
        demands.extend(
            asked
                .filter(|(keyword, _)| pool.has_attr(attrs, keyword))
                .map(|(_, demand)| ArgumentDemand { index, demand }),
        );
    }
    match data.callee().and_then(Value::constant).map(|callee| &pool[callee].kind) {
        Some(&ConstKind::Asm(text)) => assembly(document, &pool[text], data, params.len())?,
        Some(&ConstKind::Global(name)) if let Some(intrinsic) = pool.stem(name).strip_prefix("llvm.") => {
            is_called_as_declared(document, name, call.function_type)?;
            demands.extend(immediates(document, data).map(|index| ArgumentDemand { index, demand: Demand::Immediate }));
            if let Some(intrinsic) = Signatures::named(intrinsic) {
                demands.extend(of_intrinsic(document, intrinsic, call.function_type)?);
            }
        }
        _ => {}
    }
    Ok(demands)
}

fn is_called_as_declared(document: &Document, name: Name, called: Type) -> Outcome {
    let header = document.lookup(name).and_then(|global| document.header(global));
    match header.map(|header| header.function_type(&document.pool)) {
        Some(declared) if declared != called => {
            let [declared, called] = [declared, called].map(|ty| document.type_text(ty));
            Err(format!("this intrinsic is declared as {declared}, but is called as {called}"))
        }
        _ => Ok(()),
    }
}

fn of_intrinsic(document: &Document, intrinsic: Signatures, called: Type) -> Result<Demands, String> {
    let form = intrinsic.form(document, called).ok_or_else(|| {
        format!("llvm.{} is called as {}, but is {}", intrinsic.name, document.type_text(called), intrinsic.signature())
    })?;
    let count = document.pool.signature(called).map_or(0, |it| it.params.len());
    let special = match intrinsic.name {
        // While they took a size, they took any pointer.
        "lifetime.start" | "lifetime.end" if count == 1 => {
            Some(ArgumentDemand { index: 0, demand: Demand::LifetimeSlot })
        }
        "gcroot" => Some(ArgumentDemand { index: 0, demand: Demand::Alloca }),
        "stackprotector" => Some(ArgumentDemand { index: 1, demand: Demand::Alloca }),
        _ => None,
    };
    Ok(form.immediates().map(|index| ArgumentDemand { index, demand: Demand::Immediate }).chain(special).collect())
}

fn meet(document: &Document, function: &Function, argument: Value, index: usize, demand: Demand) -> Outcome {
    let pool = &document.pool;
    let op = |value: Value| value.inst().map(|inst| function[inst].op);
    let kind = argument.constant().map(|constant| &pool[constant].kind);
    let (is_met, what) = match demand {
        Demand::Immediate => {
            let is_number =
                kind.is_some_and(|it| matches!(it, ConstKind::Int(_) | ConstKind::Float(_)) || it.may_fold());
            let is_vector = kind.is_some() && pool.lanes(function.type_of(argument)).is_some();
            return if is_number || is_vector { Ok(()) } else { Err(not_immediate(index)) };
        }
        Demand::Alloca => {
            (matches!(op(strip_casts(function, argument)), Some(Op::Alloca { .. } | Op::Cast(_))), "an alloca")
        }
        Demand::LifetimeSlot => {
            // From LLVM 23, an intrinsic may allocate too.
            let is_intrinsic = || argument.inst().is_some_and(|inst| function[inst].intrinsic(pool).is_some());
            let is_alloca = matches!(op(argument), Some(Op::Alloca { .. })) || is_intrinsic();
            (is_alloca || kind == Some(&ConstKind::Poison), "an alloca")
        }
        Demand::InAlloca => (!matches!(op(argument), Some(Op::Alloca { inalloca: false, .. })), "an `inalloca` alloca"),
        Demand::SwiftError => {
            (is_swift_error(function, strip_casts(function, argument)), "a `swifterror` alloca or parameter")
        }
    };
    if is_met { Ok(()) } else { Err(format!("argument {} must be {what}", index + 1)) }
}

pub(super) fn is_swift_error(function: &Function, value: Value) -> bool {
    match value {
        Value::Param(param) => function.pool().has_attr(function[param].attrs, "swifterror"),
        Value::Inst(inst) => matches!(function[inst].op, Op::Alloca { swifterror: true, .. }),
        _ => false,
    }
}

/// Each direct output of inline assembly is a result, and each input or indirect output an argument.
fn assembly(document: &Document, text: &str, data: &InstData, arguments: usize) -> Outcome {
    let constraints = text.rsplit('"').nth(1).unwrap_or_default().split_terminator(',');
    let operands = constraints.filter(|constraint| !constraint.starts_with(['~', '!']));
    let outputs = operands.clone().filter(|it| it.starts_with('=') && !it.starts_with("=*")).count();
    let results = match document.structure(data.ty) {
        TypeKind::Void => 0,
        TypeKind::Struct { fields, .. } => fields.len(),
        _ => 1,
    };
    let inputs = operands.count() - outputs;
    // LLVM lets a lone output be dropped.
    if inputs == arguments && (outputs == results || (outputs, results) == (1, 0)) {
        return Ok(());
    }
    Err(format!(
        "the constraints' outputs and inputs are {outputs} and {inputs}, but the call's are {results} and {arguments}"
    ))
}
