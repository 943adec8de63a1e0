//! The tokens of LLVM 22's similarity analysis.

use super::token::{Feature, Illegal, Key, Tokens};
use crate::facts::conventions::CallingConvention;
use crate::ir::{Access, CallData, ConstKind, Flags, Function, FunctionType, InstData, Name, Op, Tail, Type, Value};
use crate::syntax::{Document, GlobalKind};

/// What may be matched. The default is what LLVM's outliner sees.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Matching {
    /// Branches and phis. Without them, a candidate stays inside one block.
    pub branches: bool,
    /// Calls through a pointer.
    pub indirect_calls: bool,
    /// Calls of intrinsics.
    pub intrinsics: bool,
    /// Calls of different functions.
    pub different_callees: bool,
    /// Guaranteed tail calls, which `llvm-sim` matches although they cannot be outlined.
    pub guaranteed_tail_calls: bool,
}

impl Default for Matching {
    fn default() -> Self {
        Self {
            branches: true,
            indirect_calls: true,
            intrinsics: true,
            different_callees: true,
            guaranteed_tail_calls: false,
        }
    }
}

/// Gives instructions the tokens that LLVM gives them.
pub struct LlvmTokens<'a> {
    document: &'a Document,
    matching: Matching,
}

/// Intrinsics that only state facts, by the start of their names.
const STATEMENTS: [&str; 11] = [
    "assume",
    "lifetime.",
    "sideeffect",
    "pseudoprobe",
    "objectsize",
    "invariant.start",
    "invariant.end",
    "experimental.noalias.scope.decl",
    "ptr.annotation",
    "var.annotation",
    "dbg.",
];

const SWITCHED_OFF: Illegal = Illegal::Policy("an option turns that off");

impl<'a> LlvmTokens<'a> {
    /// The tokens for the functions of `document`.
    pub fn new(document: &'a Document, matching: Matching) -> Self {
        Self { document, matching }
    }

    fn describe_call(&self, data: &InstData, call: &CallData, key: &mut Key) -> Result<(), Illegal> {
        let pool = &self.document.pool;
        if (CallingConvention::of(pool, call.convention) == CallingConvention::TailCalls
            || call.tail == Some(Tail::Must))
            && !self.matching.guaranteed_tail_calls
        {
            return Err(Illegal::Policy("a guaranteed tail call must stay in its function"));
        }
        key.push(Feature::Call);
        match self.callee(data, call)? {
            None if !self.matching.indirect_calls => return Err(SWITCHED_OFF),
            None => {}
            Some(name) => match pool.stem(name).strip_prefix("llvm.") {
                Some(intrinsic) if STATEMENTS.iter().any(|start| intrinsic.starts_with(start)) => {
                    return Err(Illegal::Policy("it only states a fact about the code around it"));
                }
                Some(_) if !self.matching.intrinsics => return Err(SWITCHED_OFF),
                None if self.matching.different_callees => {}
                _ => key.push(Feature::Callee(name)),
            },
        }
        let is_tail = matches!(call.tail, Some(Tail::May | Tail::Must));
        key.extend([Feature::Convention(call.convention), Feature::Tail(is_tail.then_some(Tail::May))]);
        key.extend([call.fn_attrs, call.ret_attrs].iter().chain(&call.arg_attrs).copied().map(Feature::Attributes));
        key.extend(call.bundles.iter().copied().map(Feature::Bundle));
        Ok(())
    }

    /// The function that is called, or `None` for a call through a pointer.
    fn callee(&self, data: &InstData, call: &CallData) -> Result<Option<Name>, Illegal> {
        let document = self.document;
        let Some(Value::Const(callee)) = data.callee() else { return Ok(None) };
        let name = match document.pool[callee].kind {
            ConstKind::Asm(_) => return Err(Illegal::Policy("it is inline assembly")),
            ConstKind::Global(name) => name,
            _ => document.pool.global_name(callee).unwrap_or(Name::None),
        };
        let fits = |global| {
            let is_function = matches!(document.kind(global), GlobalKind::Definition | GlobalKind::Declaration);
            let header = is_function.then(|| document.header(global)).flatten();
            header.zip(document.pool.signature(call.function_type)).is_some_and(
                |(header, FunctionType { ret, params, variadic })| {
                    (header.ret, header.variadic) == (ret, variadic) && header.params.iter().map(|it| &it.ty).eq(params)
                },
            )
        };
        // Intrinsics need no declaration, nor do the callees of a function pasted from a dump.
        if name != Name::None && document.lookup(name).is_none_or(fits) {
            Ok(Some(name))
        } else {
            Err(Illegal::Policy("its callee is an alias, or has another type than the call"))
        }
    }

    /// `access` with the alignment that LLVM fills in.
    fn aligned(&self, access: Access, ty: Type) -> Access {
        Access { align: access.align.or_else(|| Some(self.document.abi_align(ty))), ..access }
    }
}

impl Tokens for LlvmTokens<'_> {
    fn describe(&self, function: &Function, data: &InstData, key: &mut Key) -> Result<(), Illegal> {
        let mut add = |op| key.push(Feature::Operation(op));
        match data.op {
            Op::Br | Op::Phi if !self.matching.branches => return Err(SWITCHED_OFF),
            Op::Br => add(Op::Br),
            Op::Alloca { .. } => return Err(Illegal::Policy("its memory belongs to this function's frame")),
            Op::VaArg => return Err(Illegal::Policy("it reads this function's variable arguments")),
            op if op.is_pad() => return Err(Illegal::Policy("it is entered by unwinding")),
            op if op.is_terminator() => return Err(Illegal::Policy("`br` is the only terminator that LLVM matches")),
            Op::Call(call) => self.describe_call(data, &self.document.pool[call], key)?,
            Op::ICmp(predicate) => add(Op::ICmp(predicate.mirrored().unwrap_or(predicate))),
            Op::FCmp(predicate) => add(Op::FCmp(predicate.mirrored().unwrap_or(predicate))),
            Op::Load(access) => add(Op::Load(self.aligned(access, data.ty))),
            Op::Store(access) => add(Op::Store(self.aligned(access, function.type_of(data.operands[0])))),
            op => add(op),
        }
        key.push(Feature::Result(data.ty));
        key.extend(data.operands.iter().map(|&operand| Feature::Operand(function.type_of(operand))));
        let fixed = match data.op {
            Op::GetElementPtr { .. } => {
                key.push(Feature::InBounds(data.flags.contains(Flags::INBOUNDS)));
                data.operands.get(2..)
            }
            Op::ShuffleVector => data.operands.get(2..),
            _ => None,
        };
        key.extend(fixed.unwrap_or_default().iter().map(|&operand| Feature::exactly(function, operand)));
        Ok(())
    }
}
