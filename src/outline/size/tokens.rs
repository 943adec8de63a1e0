//! The tokens of the `size` policy. They leave out all that a merge can weaken: flags, alignment and mere promises.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::{marker, strip_casts};
use crate::extract::can_cross;
use crate::ir::{Access, Attr, Attrs, CallData, ConstKind, Function, InstData, Name, Op, Pool, Tail, Value};
use crate::outline::soundness::{HostClass, essentials, immovable};
use crate::similar::{Feature, Illegal, Key, Matching, Tokens};
use crate::syntax::Document;

/// Attributes of a call that only promise something. Any other may bear on the ABI or on meaning.
#[rustfmt::skip]
const PROMISES: &[&str] = &[
    "align", "allocsize", "captures", "cold", "dead_on_return", "dead_on_unwind", "dereferenceable",
    "dereferenceable_or_null", "initializes", "memory", "minsize", "noalias", "nocapture", "nofpclass", "nofree",
    "nonnull", "noreturn", "noundef", "nounwind", "optsize", "range", "readnone", "readonly", "willreturn", "writable",
    "writeonly",
];

const SWITCHED_OFF: Illegal = Illegal("an option turns that off");

pub(crate) struct SizeTokens<'a> {
    document: &'a Document,
    matching: Matching,
    /// The number of each function's class.
    classes: FxHashMap<Name, u32>,
    /// For each thread, what is left of a list of attributes without its promises.
    demands: Vec<Mutex<FxHashMap<Attrs, Attrs>>>,
}

/// Whether `data` only tells the optimiser something. A region may lose or move it, so it does not break a match.
pub(super) fn is_hint(pool: &Pool, function: &Function, data: &InstData) -> bool {
    let is_alloca = |value: Value| value.inst().is_some_and(|inst| matches!(function[inst].op, Op::Alloca { .. }));
    match data.intrinsic(pool) {
        Some("assume" | "experimental.noalias.scope.decl") => true,
        Some(_) => marker(pool, data).is_some_and(|(_, pointer)| is_alloca(strip_casts(function, pointer))),
        None => false,
    }
}

impl<'a> SizeTokens<'a> {
    pub fn new(document: &'a Document, matching: Matching) -> Self {
        let definitions: Vec<_> = document.definitions().collect();
        let functions = definitions.par_iter().with_max_len(4).filter_map(|&global| document.function(global).ok());
        let headers: Vec<_> = functions.map(|function| &function.header).collect();
        let (mut numbers, mut known) = (FxHashMap::default(), FxHashMap::default());
        let classify = |header: &&crate::ir::Header| {
            let key = (header.attrs, header.section, header.partition, header.gc, header.space);
            let class = *known.entry(key).or_insert_with(|| {
                let next = numbers.len() as u32;
                *numbers.entry(HostClass::of(&document.pool, header)).or_insert(next)
            });
            (header.name, class)
        };
        let demands = (0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { document, matching, classes: headers.iter().map(classify).collect(), demands }
    }

    fn demands(&self, attrs: Attrs) -> Attrs {
        let pool = &self.document.pool;
        // The alignment of a copy is part of the ABI.
        let is_promise = |attr: &Attr| {
            matches!(*attr, Attr::Keyword(key, _) if PROMISES.contains(&&pool[key])) && !pool.has_attr(attrs, "byval")
        };
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1) % self.demands.len();
        let mut known = self.demands[thread].lock().unwrap_or_else(PoisonError::into_inner);
        *known
            .entry(attrs)
            .or_insert_with(|| pool.attrs_of(pool[attrs].iter().copied().filter(|attr| !is_promise(attr))))
    }

    fn describe_call(
        &self,
        function: &Function,
        data: &InstData,
        call: &CallData,
        key: &mut Key,
    ) -> Result<(), Illegal> {
        let (document, pool) = (self.document, &self.document.pool);
        let callee = data.callee().and_then(Value::constant);
        if is_hint(pool, function, data) || marker(pool, data).is_some() {
            return Err(Illegal("it only states a fact about the code around it"));
        }
        if callee.is_some_and(|callee| matches!(pool[callee].kind, ConstKind::Asm(_))) {
            return Err(Illegal("it is inline assembly"));
        }
        if call.convention.is_some_and(|name| matches!(&pool[name], "tailcc" | "swifttailcc")) {
            return Err(Illegal("a guaranteed tail call must stay in its function"));
        }
        if immovable(document, function, data).is_some() {
            return Err(Illegal("it depends on its function's frame, or on where it is called from"));
        }
        if callee.is_none() && !self.matching.indirect_calls
            || data.intrinsic(pool).is_some() && !self.matching.intrinsics
        {
            return Err(SWITCHED_OFF);
        }
        key.extend([Feature::Call, Feature::Convention(call.convention)]);
        let lists = [call.fn_attrs, call.ret_attrs].into_iter().chain(call.arg_attrs.iter().copied());
        key.extend(
            lists.map(|attrs| Feature::Attributes(if attrs == Attrs::NONE { attrs } else { self.demands(attrs) })),
        );
        key.extend(call.bundles.iter().copied().map(Feature::Bundle));
        key.extend(data.callee_name(pool).filter(|_| !self.matching.different_callees).map(Feature::Callee));
        Ok(())
    }
}

impl Tokens for SizeTokens<'_> {
    fn describe(&self, function: &Function, data: &InstData, key: &mut Key) -> Result<(), Illegal> {
        let pool = &self.document.pool;
        // An atomic access must keep its alignment, or it would become a library call.
        let loose = |access: Access| Access {
            align: access
                .align
                .map(|align| if access.ordering.is_some() || access.volatile { align } else { crate::ir::Align::ONE }),
            ..access
        };
        let mut add = |op| key.push(Feature::Operation(op));
        match data.op {
            Op::Br | Op::Switch | Op::Phi | Op::Ret if !self.matching.branches => return Err(SWITCHED_OFF),
            // The `ret` itself stays behind, so what it returns does not matter.
            Op::Ret => {
                add(Op::Ret);
                return Ok(());
            }
            op @ (Op::Br | Op::Switch | Op::Unreachable) => add(op),
            Op::Alloca { .. } => return Err(Illegal("its memory belongs to this function's frame")),
            Op::VaArg => return Err(Illegal("it reads this function's variable arguments")),
            op if op.is_pad() => return Err(Illegal("it is entered by unwinding")),
            op if op.is_terminator() => return Err(Illegal("its edges cannot become return codes")),
            Op::Call(call) => self.describe_call(function, data, &pool[call], key)?,
            Op::ICmp(predicate) => add(Op::ICmp(predicate.mirrored().unwrap_or(predicate))),
            Op::FCmp(predicate) => add(Op::FCmp(predicate.mirrored().unwrap_or(predicate))),
            Op::Load(access) => add(Op::Load(loose(access))),
            Op::Store(access) => add(Op::Store(loose(access))),
            op => add(op),
        }
        key.extend([
            Feature::Host(self.classes.get(&function.header.name).copied().unwrap_or(0)),
            Feature::Result(data.ty),
        ]);
        for (index, &operand) in data.operands.iter().enumerate() {
            let ty = function.type_of(operand);
            let is_bound = match operand {
                Value::Const(constant) => matches!(pool[constant].kind, ConstKind::BlockAddress { .. }),
                _ => operand.is_register() && !can_cross(self.document, ty),
            };
            if is_bound {
                return Err(Illegal("it takes a value that cannot leave its function"));
            }
            key.push(Feature::Operand(ty));
            // An offset costs less in the access than as an argument.
            if index > 0 && matches!(data.op, Op::GetElementPtr { .. }) && !operand.is_register() {
                key.push(Feature::exactly(function, operand));
            }
        }
        essentials(self.document, function, data, key);
        if key.contains(&Feature::SwiftError)
            || data.op.call().is_some_and(|call| pool[call].arg_attrs.iter().any(|&it| pool.has_attr(it, "swifterror")))
        {
            return Err(Illegal("a Swift error travels in a register of its own"));
        }
        // `tail` is a promise like any other.
        key.iter_mut()
            .filter(|feature| **feature == Feature::Tail(Some(Tail::May)))
            .for_each(|it| *it = Feature::Tail(None));
        Ok(())
    }

    fn is_hint(&self, function: &Function, data: &InstData) -> bool {
        is_hint(&self.document.pool, function, data)
    }

    fn shares_constants(&self) -> bool {
        false
    }
}
