//! The instructions that join a caller and a new function, in the module's own dialect.

use crate::analysis::Marker;
use crate::ir::{
    Access, Block, CallData, CastOp, Const, Function, Header, Inst, InstData, Markers, Module, Name, Op, ParamData,
    Pointers, Pool, Position, Type, TypeKind, Value,
};
use crate::syntax::Document;

/// What a function with `count` exits returns for the one with this index.
pub fn exit_code(pool: &Pool, index: usize, count: usize) -> Option<Const> {
    match count {
        0 | 1 => None,
        2 => Some(pool.int(Type::I1, i128::from(index == 0))),
        _ => Some(pool.int(Type::I16, index as i128)),
    }
}

/// The branch that takes each exit for its `code`.
pub fn dispatch(pool: &Pool, code: Value, exits: &[Block]) -> InstData {
    match *exits {
        [] => InstData::new(Op::Unreachable, Type::VOID, []),
        [only] => InstData::jump(only),
        [first, second] => InstData::new(Op::Br, Type::VOID, [code, first.into(), second.into()]),
        [ref others @ .., last] => {
            let case = |(index, &exit): (usize, &Block)| [pool.int(Type::I16, index as i128).into(), exit.into()];
            InstData::new(
                Op::Switch,
                Type::VOID,
                [code, last.into()].into_iter().chain(others.iter().enumerate().flat_map(case)),
            )
        }
    }
}

/// The type of a pointer to a slot on the stack.
pub fn slot_type(module: &Module, ty: Type) -> Type {
    module.pointer_to(ty, module.data_layout.alloca_space)
}

pub fn alloca(module: &Module, ty: Type) -> InstData {
    let op = Op::Alloca { allocated: ty, align: Some(module.preferred_align(ty)), inalloca: false, swifterror: false };
    InstData::new(op, slot_type(module, ty), [])
}

pub fn load(module: &Module, ty: Type, address: impl Into<Value>) -> InstData {
    InstData::new(Op::Load(access(module, ty)), ty, [address.into()])
}

pub fn store(module: &Module, ty: Type, value: impl Into<Value>, address: impl Into<Value>) -> InstData {
    InstData::new(Op::Store(access(module, ty)), Type::VOID, [value.into(), address.into()])
}

fn access(module: &Module, ty: Type) -> Access {
    Access { align: Some(module.abi_align(ty)), ..Access::default() }
}

/// The address of one field of a struct on the stack.
pub fn field(module: &Module, structure: Type, base: impl Into<Value>, index: usize) -> InstData {
    let ty = module.member(structure, Some(index)).expect("the struct has that field");
    let indices = [0, index as i128].map(|index| module.pool.int(Type::I32, index).into());
    InstData::new(
        Op::GetElementPtr { source: structure },
        slot_type(module, ty),
        [base.into()].into_iter().chain(indices),
    )
}

/// `pointer` as a value of type `ty`, through a cast at `position` if pointers have types.
pub fn cast(module: &Module, function: &mut Function, position: Position, pointer: Value, ty: Type) -> Value {
    if function.type_of(pointer) == ty {
        return pointer;
    }
    let cast = InstData::new(Op::Cast(CastOp::BitCast), ty, [pointer]).named(module.pool.name("lt.cast"));
    function.insert(position, cast).into()
}

/// Marks the start or the end of a slot's life at the end of `block`, and gives the intrinsic that this calls.
pub fn mark(document: &Document, function: &mut Function, block: Block, slot: Inst, kind: Marker) -> Option<Header> {
    let (pool, space) = (&document.pool, document.data_layout.alloca_space);
    let (ty, pointee) = match (document.dialect.pointers, &pool[function[slot].ty]) {
        (Pointers::Typed, _) => (slot_type(document, Type::I8), "i8".into()),
        (_, &TypeKind::Pointer { pointee: Some(pointee), .. }) => {
            (function[slot].ty, document.type_text(pointee).replace(|letter: char| !letter.is_ascii_alphanumeric(), ""))
        }
        _ => (function[slot].ty, String::new()),
    };
    let end = if kind == Marker::Start { "start" } else { "end" };
    let mut header = Header::new(pool.name(&format!("llvm.lifetime.{end}.p{space}{pointee}")), Type::VOID);
    let size = (document.dialect.markers == Markers::Sized).then_some(Type::I64);
    header.params = size.into_iter().chain([ty]).map(ParamData::plain).collect();
    let function_type = header.function_type(pool);
    // A marker is only a hint, so it is left out where its name is taken for something else.
    let declared = document.lookup(header.name).and_then(|global| document.header(global));
    if declared.is_some_and(|declared| declared.function_type(pool) != function_type) {
        return None;
    }
    let pointer = cast(document, function, Position::End(block), slot.into(), ty);
    let operands =
        size.map(|ty| pool.int(ty, -1).into()).into_iter().chain([pointer, document.address_of(&header).into()]);
    let call = pool.intern(&CallData::plain(function_type, header.params.len()));
    function.insert(Position::End(block), InstData::new(Op::Call(call), Type::VOID, operands));
    Some(header)
}

/// Adds the declarations that the module lacks.
pub fn declare(document: &mut Document, headers: impl IntoIterator<Item = Header>) {
    for header in headers {
        if document.lookup(header.name).is_none() {
            document.add_function(Function::new(document.pool.clone(), header));
        }
    }
}

/// The name for a function that is extracted from `parent`.
pub fn child_name(parent: &str, suffix: &str) -> String {
    // Only intrinsics may start with `llvm.`.
    format!("{parent}{}{suffix}", if parent == "llvm" { '_' } else { '.' })
}

/// `prefix` and then the name of `value`, as in `gep_x`.
pub fn prefixed(function: &Function, prefix: &str, value: impl Into<Value>) -> Name {
    let pool = function.pool();
    pool.name(&[prefix, pool.stem(function.name_of(value))].concat())
}
