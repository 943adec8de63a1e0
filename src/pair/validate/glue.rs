//! Telling glue from the program. Glue is the code that only carries values between a function and those that its code
//! has moved to: stack slots for outputs, and structs that pack several results into one.
//!
//! Between two revisions, it is what our rewrite inserted. Between two files, it is known by its shape. Either is only
//! a guess: the [machine](super::machine) runs glue for what it really does, so a wrong guess loses a proof but never
//! makes one.

use rustc_hash::FxHashSet;

use super::bodies::{Bodies, Body};
use crate::analysis::marker;
use crate::ir::{Access, CastOp, Function, Inst, InstData, Op, Type, TypeKind, Value};
use crate::syntax::Global;

/// Which instructions of one side are taken for glue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Glue {
    /// None.
    None,
    /// Those that a rewrite of ours inserted.
    Inserted,
    /// Those that have its shape, and serve a call of a new function.
    AtCalls,
    /// The same, and each other local that is only loaded and stored. In unoptimised code, a local that is handed to a
    /// new function looks just like a slot for an output, so both sides must treat all such locals alike.
    AllLocals,
}

impl Glue {
    /// Whether an `alloca` is a slot, whose loads and stores are followed like the assignments of a variable.
    pub fn is_slot(self, module: &Bodies, body: &Body, alloca: Inst) -> bool {
        match self {
            Self::None => false,
            _ if !body.function[alloca].operands.is_empty() => false,
            Self::Inserted => body.inserted.contains(alloca),
            // Elsewhere, each run of an `alloca` takes more stack.
            _ if Some(body.function.block_of(alloca)) != body.function.entry() => false,
            Self::AtCalls => simple_local(module, body, alloca) == Some(Reach::PassedOn),
            Self::AllLocals => simple_local(module, body, alloca).is_some(),
        }
    }

    /// Whether `callee` returns several values to this `call`, packed in a struct.
    pub fn unpacks(self, caller: &Body, call: Inst, callee: &Body) -> bool {
        let (function, helper) = (&caller.function, &callee.function);
        let is_packing = |inst: Inst| matches!(helper[inst].op, Op::InsertValue(_)) && self.packs(callee, inst);
        let only_takes_fields = || function.users(call).all(|user| matches!(function[user].op, Op::ExtractValue(_)));
        matches!(function.pool()[function[call].ty], TypeKind::Struct { .. })
            && helper.all_insts().any(is_packing)
            && (self == Self::Inserted || only_takes_fields())
    }

    /// Whether an `insertvalue` is one of a chain that builds the struct for the `ret` right below it.
    pub fn packs(self, body: &Body, insert: Inst) -> bool {
        let function = &body.function;
        let taker = |&inst: &Inst| {
            let next = function.next_real(inst).filter(|_| matches!(function[inst].op, Op::InsertValue(_)))?;
            (function[next].operands.first() == Some(&inst.into())).then_some(next)
        };
        match self {
            Self::None => false,
            Self::Inserted => body.inserted.contains(insert),
            _ => std::iter::successors(Some(insert), taker).last().is_some_and(|last| function[last].op == Op::Ret),
        }
    }
}

/// How far the address of a local gets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    OwnFunction,
    PassedOn,
}

/// An address of a local or of one of its fields, as one function knows it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    function: Global,
    value: Value,
    held: Type,
    is_field: bool,
}

/// Present if a local is only loaded and stored, whole or field by field, here or in new functions.
fn simple_local(module: &Bodies, body: &Body, alloca: Inst) -> Option<Reach> {
    let data = &body.function[alloca];
    let Op::Alloca { allocated, inalloca: false, swifterror: false, .. } = data.op else { return None };
    let first = Address { function: body.global, value: alloca.into(), held: allocated, is_field: false };
    let (mut open, mut seen, mut reach) = (vec![first], FxHashSet::default(), Reach::OwnFunction);
    while let Some(address) = open.pop() {
        let is_here = address.function == body.global;
        let function = &if is_here { body } else { module.callee(address.function).ok()? }.function;
        let mut follow = |next: Address| open.extend(seen.insert(next).then_some(next));
        for place in function.uses(address.value) {
            let user = &function[place.inst];
            let derived = Address { value: place.inst.into(), ..address };
            match user.op {
                Op::Debug(_) => {}
                Op::Load(access) if is_plain(access) && user.ty == address.held => {}
                Op::Store(access) if is_plain(access) && place.index == 1 => {
                    let is_whole = function.type_of(user.operands[0]) == address.held;
                    (is_whole || !is_here && is_for_some_callers(function, place.inst)).then_some(())?;
                }
                Op::Cast(CastOp::BitCast) => follow(derived),
                Op::GetElementPtr { source } if source == address.held && !address.is_field => {
                    let field = field_of(function, user)?;
                    follow(Address { held: field.ty, is_field: true, ..derived });
                }
                Op::Call(_) if marker(function.pool(), user).is_some() => {}
                Op::Call(_) => {
                    let helper = module.callee(module.helper(user)?).ok()?;
                    let param = helper.function.params().nth(place.index as usize)?;
                    follow(Address { function: helper.global, value: param.into(), ..address });
                    reach = Reach::PassedOn;
                }
                _ => return None,
            }
        }
    }
    Some(reach)
}

fn is_plain(access: Access) -> bool {
    !access.volatile && access.ordering.is_none()
}

/// Whether a parameter chooses if `inst` runs. That is how LLVM's outliner gives each caller its own outputs, of any type.
fn is_for_some_callers(function: &Function, inst: Inst) -> bool {
    let mut branches = function.users(function.block_of(inst)).map(|branch| &function[branch]);
    branches.all(|branch| branch.op == Op::Switch && branch.operands[0].param().is_some())
}

/// A field of a struct that has no name, as those of glue have none.
pub(super) struct Field {
    pub index: u32,
    pub ty: Type,
}

/// The field whose address a `getelementptr` gives.
pub(super) fn field_of(function: &Function, data: &InstData) -> Option<Field> {
    let (Op::GetElementPtr { source }, &[_, first, index]) = (data.op, data.operands.as_slice()) else { return None };
    let TypeKind::Struct { fields, .. } = &function.pool()[source] else { return None };
    let index = function.int_of(index).filter(|_| function.int_of(first) == Some(0))? as u32;
    Some(Field { index, ty: *fields.get(index as usize)? })
}
