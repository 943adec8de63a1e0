//! What a call needs of the later stages, and whether it may go through a pointer.

use super::rules::Purpose;
use super::summaries::{CallFacts, Callee};
use super::{HostRules, Legality};
use crate::analysis::module_flags;
use crate::facts::attributes::{Attribute, Effects, OnCall};
use crate::facts::conventions::CallingConvention;
use crate::facts::intrinsics::{Intrinsic, may_exist};
use crate::facts::library::KnownName;
use crate::facts::module_flags::leaves_calls_alone;
use crate::ir::{Attr, Attrs, Call, CallData, ConstKind, Field, Header, InstData, Linkage, Op, Value};
use crate::syntax::{Global, GlobalKind};
use crate::targets::Calls;

impl Legality<'_> {
    /// The facts about `data`, if it is a call.
    #[inline(always)]
    pub(super) fn call(&self, data: &InstData) -> Option<CallFacts> {
        data.op.call().map(|call| self.known_call(call, data))
    }

    /// Those of all attributes in a list.
    pub(crate) fn effects(&self, attrs: Attrs) -> Effects {
        if attrs == Attrs::NONE {
            return Effects::empty();
        }
        *self.known.effects.get().entry(attrs).or_insert_with(|| Effects::of(&self.document.pool, attrs))
    }

    fn known_call(&self, call: Call, data: &InstData) -> CallFacts {
        let key = (call, data.callee().and_then(Value::constant));
        *self.known.calls.get().entry(key).or_insert_with(|| self.examine(&self.document.pool[call], data))
    }

    fn examine(&self, call: &CallData, data: &InstData) -> CallFacts {
        let (document, pool) = (self.document, &self.document.pool);
        let name = data.callee_name(pool);
        let known = name.map(|name| KnownName::of(pool.stem(name)));
        let global = name.and_then(|name| document.lookup(name));
        let header = global.and_then(|global| document.header(global));
        let has_code = header.is_some_and(|header| header.linkage != Linkage::AvailableExternally);
        // LLVM calls a name that it has no intrinsic for like any other. A later release would have declared attributes.
        let is_made_up = |&kind: &Intrinsic| {
            kind == Intrinsic::Unknown
                && header.is_some_and(|header| header.attrs == Attrs::NONE)
                && !data.intrinsic(pool).is_some_and(may_exist)
        };
        let intrinsic =
            Intrinsic::of(pool, data).filter(|kind| self.purpose == Purpose::Outlining || !is_made_up(kind));
        let callee = match (data.callee().and_then(Value::constant).map(|it| &pool[it].kind), global) {
            (None, _) => Callee::Pointer,
            (Some(&ConstKind::Asm(text)), _) => Callee::Assembly(text),
            _ if let Some(intrinsic) = intrinsic => Callee::Intrinsic(intrinsic),
            (_, Some(global)) if document.kind(global) == GlobalKind::Variable => Callee::Other,
            (_, Some(global)) if document.kind(global) == GlobalKind::Definition && has_code => Callee::Defined(global),
            _ => known.map_or(Callee::Other, Callee::Declared),
        };
        let lists = call.arg_attrs.iter().copied().chain([call.fn_attrs]).chain(header.map(|header| header.attrs));
        let mut effects = lists.map(|attrs| self.effects(attrs)).collect::<Effects>() - Effects::UNKNOWN;
        effects.set(
            Effects::RETURNS_TWICE,
            effects.contains(Effects::RETURNS_TWICE) || known == Some(KnownName::ReturnsTwice),
        );
        if effects.contains(Effects::ALWAYS_INLINE) && !global.is_some_and(|global| self.may_need_constants(global)) {
            effects -= Effects::ALWAYS_INLINE;
        }
        let convention = CallingConvention::of(pool, call.convention);
        let works_through_pointer = header.is_some_and(|header| {
            matches!(convention, CallingConvention::Ordinary | CallingConvention::OwnVaList)
                && self.has_address(callee, header, effects)
                && self.says_all(call, header)
        });
        CallFacts { callee, name: known, effects, convention, works_through_pointer }
    }

    /// Whether an `alwaysinline` function may need constants that the move would take from it. Extraction leaves those of
    /// the call in place, so there only a body counts that branches, holds assembly or a query, or may inline more.
    fn may_need_constants(&self, global: Global) -> bool {
        let (document, pool) = (self.document, &self.document.pool);
        let is_plain_callee = |data: &InstData| match Intrinsic::of(pool, data) {
            Some(intrinsic) => intrinsic != Intrinsic::Query,
            None => {
                let callee = data.callee_name(pool).and_then(|name| document.lookup(name));
                callee.is_some_and(|callee| document.kind(callee) == GlobalKind::Declaration)
            }
        };
        let is_plain = |data: &InstData| match data.op {
            Op::Br => data.operands.len() == 1,
            Op::Switch => false,
            op => op.call().is_none() || is_plain_callee(data),
        };
        let has_plain_body =
            || document.function(global).is_ok_and(|body| body.all_insts().all(|it| is_plain(&body[it])));
        document.kind(global) == GlobalKind::Definition && (self.purpose == Purpose::Outlining || !has_plain_body())
    }

    /// Whether taking the address of a callee changes nothing for the compiler, the linker or the loader.
    fn has_address(&self, callee: Callee, header: &Header, effects: Effects) -> bool {
        let is_hidden = || header.qualifiers.iter().any(|&qualifier| &self.document.pool[qualifier] == "hidden");
        match callee {
            Callee::Defined(_) => true,
            // An address is bound at load time, so a function that was never called would have to be there.
            Callee::Declared(KnownName::Ordinary)
                if header.linkage == Linkage::External && self.target.calls == Calls::Any =>
            {
                !self.system.binds_lazily || effects.contains(Effects::BOUND_EAGERLY) || is_hidden()
            }
            _ => false,
        }
    }

    /// Through a pointer, only the call itself says how it is made.
    fn says_all(&self, call: &CallData, callee: &Header) -> bool {
        let pool = &self.document.pool;
        let is_stated = |attr: Attr, stated: Attrs| match attr {
            Attr::Keyword(keyword, _) => pool.has_attr(stated, &pool[keyword]),
            _ => pool[stated].contains(&attr),
        };
        let suffices = |(declared, stated): (Attrs, Attrs)| {
            pool[declared].iter().chain(&pool[stated]).all(|&attr| match Attribute::of(pool, attr).on_call {
                OnCall::Assertion | OnCall::Kept => true,
                OnCall::Abi => is_stated(attr, stated),
                OnCall::Direct => false,
            })
        };
        let arguments = callee.params.iter().map(|param| param.attrs).zip(call.arg_attrs.iter().copied());
        let mut lists = arguments.chain([(callee.ret_attrs, call.ret_attrs), (callee.attrs, call.fn_attrs)]);
        // LLVM's verifier allows `speculatable` only on a call whose callee has it too.
        (call.function_type, call.convention) == (callee.function_type(pool), callee.convention)
            && call.bundles.is_empty()
            && !pool.has_attr(call.fn_attrs, "speculatable")
            && lists.all(suffices)
    }

    fn has_plain_calls(&self) -> bool {
        *self.known.has_plain_calls.get_or_init(|| {
            let number =
                |value: Field| if let Field::Const(it) = value { self.document.pool.uniform_int(it) } else { None };
            matches!(self.target.calls, Calls::Any | Calls::Compiled)
                && module_flags(self.document).all(|flag| leaves_calls_alone(&flag.name, number(flag.value)))
        })
    }
}

impl HostRules<'_> {
    /// Whether a direct call may become a call through a parameter.
    pub(super) fn may_call_indirectly(self, call: CallFacts) -> bool {
        call.works_through_pointer
            && !self.facts.effects.intersects(Effects::HARDENED | Effects::UNKNOWN)
            && !self.facts.features.hardens_calls
            && self.rules.has_plain_calls()
    }
}
