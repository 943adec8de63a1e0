//! The tokens of the `size` policy. They leave out all that a merge can weaken: poison flags, alignment, and
//! the attributes that only state a fact.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::is_hint;
use crate::facts::attributes::{Attribute, Effects, OnCall};
use crate::facts::intrinsics::Intrinsic;
use crate::ir::{
    Access, Align, Attr, Attrs, Call, CallData, Const, Function, Header, InstData, Name, Op, Storage, Tail, Type, Value,
};
use crate::legality::{HostClass, HostRules, Legality};
use crate::outline::essentials::essentials;
use crate::parallel::PerThread;
use crate::similar::{Feature, Illegal, Key, Matching, Tokens};
use crate::syntax::Document;

const SWIFT_ERROR: Illegal = Illegal::Policy("a Swift error travels in a register of its own");
const SWITCHED_OFF: Illegal = Illegal::Policy("an option turns that off");

/// The features of a call by its details and its callee, which alone decide them.
type KnownCalls = FxHashMap<(Call, Option<Const>), Result<Key, Illegal>>;

/// What is shared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Regions, which are called.
    Regions,
    /// Whole functions, which take their exceptions along, and choose between constants with a `select`.
    Functions,
}

pub struct SizeTokens<'a> {
    document: &'a Document,
    rules: Arc<Legality<'a>>,
    matching: Matching,
    extent: Extent,
    /// The number of each function's class.
    classes: FxHashMap<Name, u32>,
    calls: PerThread<KnownCalls>,
    required: PerThread<FxHashMap<Attrs, Attrs>>,
}

impl<'a> SizeTokens<'a> {
    pub fn new(rules: Arc<Legality<'a>>, matching: Matching, extent: Extent) -> Self {
        let document = rules.document;
        let (mut numbers, mut known) = (FxHashMap::default(), FxHashMap::default());
        let classify = |header: &Header| {
            let key = (header.attrs, header.section, header.partition, header.space);
            let class = *known.entry(key).or_insert_with(|| {
                let next = numbers.len() as u32;
                *numbers.entry(HostClass::of(&document.pool, header)).or_insert(next)
            });
            (header.name, class)
        };
        let classes = document.definitions().filter_map(|global| document.header(global)).map(classify).collect();
        Self {
            document,
            rules,
            matching,
            extent,
            classes,
            calls: PerThread::for_all_threads(),
            required: PerThread::for_all_threads(),
        }
    }

    #[inline]
    fn is_ordinary(&self, ty: Type) -> bool {
        matches!(ty, Type::VOID | Type::PTR | Type::I1 | Type::I8 | Type::I32 | Type::I64 | Type::LABEL)
            || self.document.storage(ty) == Storage::Fixed
    }

    /// `attrs` without those that only state a fact, such as `nonnull`.
    fn required(&self, attrs: Attrs) -> Attrs {
        let pool = &self.document.pool;
        // The alignment of a copy is part of the ABI.
        let is_copied = self.rules.effects(attrs).contains(Effects::COPIED);
        let is_optional = |attr: &Attr| Attribute::of(pool, *attr).on_call == OnCall::Assertion && !is_copied;
        pool.attrs_of(pool[attrs].iter().copied().filter(|attr| !is_optional(attr)))
    }

    fn describe_known_call(&self, host: HostRules, data: &InstData, call: Call, key: &mut Key) -> Result<(), Illegal> {
        let details = &self.document.pool[call];
        let mut known = self.calls.get();
        let features = known.entry((call, data.callee().and_then(Value::constant))).or_insert_with(|| {
            let mut features = Key::new();
            self.describe_call(data, details, &mut features).map(|()| features)
        });
        key.extend_from_slice(features.as_ref().map_err(|illegal| *illegal)?);
        // With a lower alignment, a short copy may become a call.
        if !host.needs_no_helper(data) {
            key.extend(details.arg_attrs.iter().copied().map(Feature::Attributes));
        }
        Ok(())
    }

    fn describe_call(&self, data: &InstData, call: &CallData, key: &mut Key) -> Result<(), Illegal> {
        let pool = &self.document.pool;
        let intrinsic = Intrinsic::of(pool, data);
        if intrinsic == Some(Intrinsic::Hint) {
            return Err(Illegal::Policy("it only states a fact about the code around it"));
        }
        if call.arg_attrs.iter().any(|&attrs| self.rules.effects(attrs).contains(Effects::SWIFT_ERROR)) {
            return Err(SWIFT_ERROR);
        }
        let is_indirect = data.callee().is_some_and(Value::is_register);
        if is_indirect && !self.matching.indirect_calls || intrinsic.is_some() && !self.matching.intrinsics {
            return Err(SWITCHED_OFF);
        }
        key.extend([Feature::Call, Feature::Convention(call.convention)]);
        let lists = [call.fn_attrs, call.ret_attrs].into_iter().chain(call.arg_attrs.iter().copied());
        // For these, no alignment does not mean the least.
        let needs_alignment = intrinsic.is_some_and(|intrinsic| intrinsic != Intrinsic::Memory);
        let required = |attrs| {
            if attrs == Attrs::NONE || needs_alignment && pool.has_attr(attrs, "align") {
                attrs
            } else {
                *self.required.get().entry(attrs).or_insert_with(|| self.required(attrs))
            }
        };
        key.extend(lists.map(required).map(Feature::Attributes));
        key.extend(data.callee_name(pool).filter(|_| !self.matching.different_callees).map(Feature::Callee));
        Ok(())
    }
}

impl Tokens for SizeTokens<'_> {
    fn describe(&self, function: &Function, data: &InstData, key: &mut Key) -> Result<(), Illegal> {
        let host = self.rules.host(function);
        host.obstacle(data).map_or(Ok(()), |reason| Err(Illegal::Rule(reason)))?;
        // An atomic access must keep its alignment, or it would become a library call.
        let loose = |access: Access| Access {
            align: access
                .align
                .map(|align| if access.ordering.is_some() || access.volatile { align } else { Align::ONE }),
            ..access
        };
        let mut add = |op| key.push(Feature::Operation(op));
        let is_whole = self.extent == Extent::Functions;
        match data.op {
            op @ (Op::Ret | Op::Resume | Op::LandingPad { .. } | Op::ICmp(_) | Op::FCmp(_)) if is_whole => add(op),
            Op::Invoke(call) if is_whole => self.describe_known_call(host, data, call, key)?,
            Op::Br | Op::Switch | Op::Phi | Op::Ret if !self.matching.branches => return Err(SWITCHED_OFF),
            // The `ret` itself stays behind, so what it returns does not matter.
            Op::Ret => {
                add(Op::Ret);
                return Ok(());
            }
            op @ (Op::Br | Op::Switch | Op::Unreachable) => add(op),
            op if op.is_pad() => return Err(Illegal::Policy("it is entered by unwinding")),
            op if op.is_terminator() => return Err(Illegal::Policy("its edges cannot become return codes")),
            Op::Call(call) => self.describe_known_call(host, data, call, key)?,
            Op::ICmp(predicate) => add(Op::ICmp(predicate.mirrored().unwrap_or(predicate))),
            Op::FCmp(predicate) => add(Op::FCmp(predicate.mirrored().unwrap_or(predicate))),
            Op::Load(access) => add(Op::Load(loose(access))),
            Op::Store(access) => add(Op::Store(loose(access))),
            op => add(op),
        }
        if !self.is_ordinary(data.ty) {
            return Err(Illegal::Policy("its result has no fixed size, so it cannot be returned beside others"));
        }
        key.extend([Feature::Host(self.classes[&function.header.name]), Feature::Result(data.ty)]);
        for (index, &operand) in data.operands.iter().enumerate() {
            let ty = function.type_of(operand);
            if operand.is_register() && !self.is_ordinary(ty) {
                return Err(Illegal::Policy("it takes a value of no fixed size"));
            }
            key.push(Feature::Operand(ty));
            // An offset costs less in the access than as an argument.
            if index > 0 && matches!(data.op, Op::GetElementPtr { .. }) && !operand.is_register() && !is_whole {
                key.push(Feature::exactly(function, operand));
            }
        }
        let first = key.len();
        essentials(host, data, key);
        for feature in &mut key[first..] {
            match feature {
                Feature::SwiftError => return Err(SWIFT_ERROR),
                // A plain `tail` only states a fact too.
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
