//! The tokens of the `size` policy. They leave out all that a merge can weaken: flags, alignment and mere promises.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::analysis::{marker, strip_casts};
use crate::ir::{
    Access, Attr, Attrs, Call, CallData, Const, ConstKind, Function, InstData, Name, Op, Pool, Storage, Tail, Type,
    TypeKind, Value,
};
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

const SWIFT_ERROR: Illegal = Illegal("a Swift error travels in a register of its own");
const SWITCHED_OFF: Illegal = Illegal("an option turns that off");

/// The features of a call by its details and its callee, which alone decide them.
type KnownCalls = FxHashMap<(Call, Option<Const>), Result<Key, Illegal>>;

pub(crate) struct SizeTokens<'a> {
    document: &'a Document,
    matching: Matching,
    /// The number of each function's class.
    classes: FxHashMap<Name, u32>,
    /// For each thread, the calls that it has described.
    calls: Vec<Mutex<KnownCalls>>,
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

/// Whether x86-64 might return a `ty` in registers that `function` may not use.
fn lacks_registers_for(pool: &Pool, function: &Function, ty: Type) -> bool {
    let features = || pool.string_attr(function.header.attrs, "target-features").unwrap_or_default().split(',');
    !is_common(ty)
        && !matches!(pool[ty], TypeKind::Int(_) | TypeKind::Pointer { .. })
        && features().any(|feature| matches!(feature, "-sse" | "-sse2"))
}

#[inline]
fn is_common(ty: Type) -> bool {
    matches!(ty, Type::VOID | Type::PTR | Type::I1 | Type::I8 | Type::I32 | Type::I64 | Type::LABEL)
}

impl<'a> SizeTokens<'a> {
    pub fn new(document: &'a Document, matching: Matching) -> Self {
        document.read_ahead(document.definitions());
        let functions = document.definitions().filter_map(|global| document.function(global).ok());
        let headers: Vec<_> = functions.map(|function| &function.header).collect();
        let (mut numbers, mut known) = (FxHashMap::default(), FxHashMap::default());
        let classify = |header: &&crate::ir::Header| {
            let key = (header.attrs, header.section, header.partition, header.space);
            let class = *known.entry(key).or_insert_with(|| {
                let next = numbers.len() as u32;
                *numbers.entry(HostClass::of(&document.pool, header)).or_insert(next)
            });
            (header.name, class)
        };
        let calls = (0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { document, matching, classes: headers.iter().map(classify).collect(), calls }
    }

    #[inline]
    fn is_ordinary(&self, ty: Type) -> bool {
        is_common(ty) || self.document.storage(ty) == Storage::Fixed
    }

    fn demands(&self, attrs: Attrs) -> Attrs {
        let pool = &self.document.pool;
        // The alignment of a copy is part of the ABI.
        let is_promise = |attr: &Attr| {
            matches!(*attr, Attr::Keyword(key, _) if PROMISES.contains(&&pool[key])) && !pool.has_attr(attrs, "byval")
        };
        pool.attrs_of(pool[attrs].iter().copied().filter(|attr| !is_promise(attr)))
    }

    fn describe_known_call(
        &self,
        function: &Function,
        data: &InstData,
        call: Call,
        key: &mut Key,
    ) -> Result<(), Illegal> {
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1) % self.calls.len();
        let mut known = self.calls[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let features = known.entry((call, data.callee().and_then(Value::constant))).or_insert_with(|| {
            let mut features = Key::new();
            self.describe_call(function, data, &self.document.pool[call], &mut features).map(|()| features)
        });
        key.extend_from_slice(features.as_ref().map_err(|illegal| *illegal)?);
        Ok(())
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
        if call.has_tail_convention(pool) {
            return Err(Illegal("a guaranteed tail call must stay in its function"));
        }
        if call.arg_attrs.iter().any(|&attrs| pool.has_attr(attrs, "swifterror")) {
            return Err(SWIFT_ERROR);
        }
        if !call.bundles.is_empty() {
            return Err(Illegal("its operand bundles may tie it to its function"));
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
        // For these, no alignment does not mean the least.
        let needs_alignment =
            data.intrinsic(pool).is_some_and(|name| !name.starts_with("mem") || name.contains(".element."));
        let demands = |attrs| {
            if attrs == Attrs::NONE || needs_alignment && pool.has_attr(attrs, "align") {
                attrs
            } else {
                self.demands(attrs)
            }
        };
        key.extend(lists.map(demands).map(Feature::Attributes));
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
            Op::Call(call) => self.describe_known_call(function, data, call, key)?,
            Op::ICmp(predicate) => add(Op::ICmp(predicate.mirrored().unwrap_or(predicate))),
            Op::FCmp(predicate) => add(Op::FCmp(predicate.mirrored().unwrap_or(predicate))),
            Op::Load(access) => add(Op::Load(loose(access))),
            Op::Store(access) => add(Op::Store(loose(access))),
            op => add(op),
        }
        if !self.is_ordinary(data.ty) {
            return Err(Illegal("its result has no fixed size, so it cannot be returned beside others"));
        }
        if lacks_registers_for(pool, function, data.ty) {
            return Err(Illegal("without SSE, its result could not be returned"));
        }
        key.extend([
            Feature::Host(self.classes.get(&function.header.name).copied().unwrap_or(0)),
            Feature::Result(data.ty),
        ]);
        for (index, &operand) in data.operands.iter().enumerate() {
            let ty = function.type_of(operand);
            let is_bound = match operand {
                Value::Const(constant) => matches!(pool[constant].kind, ConstKind::BlockAddress { .. }),
                _ => !self.is_ordinary(ty) && (operand.is_register() || ty != Type::TOKEN),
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
        let first = key.len();
        essentials(self.document, function, data, key);
        for feature in &mut key[first..] {
            match feature {
                Feature::SwiftError => return Err(SWIFT_ERROR),
                // It is a promise like any other.
                Feature::Tail(tail @ Some(Tail::May)) => *tail = None,
                _ => {}
            }
        }
        Ok(())
    }

    fn is_hint(&self, function: &Function, data: &InstData) -> bool {
        is_hint(&self.document.pool, function, data)
    }

    fn shares_constants(&self) -> bool {
        false
    }
}
