//! Which functions give up code, and which of them may share it.

use super::rules::Purpose;
use super::summaries::{Features, TailPaths};
use super::tail_position::is_unoptimised;
use super::{Barrier, HostFacts, HostRules, Legality};
use crate::facts::attributes::{Attribute, Effects, Inheritance};
use crate::facts::conventions::CallingConvention;
use crate::facts::library::KnownName;
use crate::ir::{Attr, Function, Header, Linkage, Markers, Op, Pool, Symbol};
use crate::targets::{Calls, DEFAULT_PROCESSORS};

/// A slot with a greater alignment makes its function realign the stack, and such a function makes no tail calls.
const STACK_ALIGNMENT: u64 = 16;

/// The starts of the features that replace or fence indirect calls.
const HARDENING: [&str; 3] = ["+retpoline", "+lvi-", "+harden-sls"];

impl Legality<'_> {
    /// Whether `preserve_mostcc` works here. Before LLVM 17, it also restored the register of the result. If the `release`
    /// is not known, bare lifetime markers show a later one.
    pub fn has_preserve_most(&self, release: Option<u32>) -> bool {
        self.target.has_preserve_most
            && !self.system.has_microsoft_abi
            && release.map_or(self.document.dialect.markers == Markers::Bare, |release| release >= 17)
    }

    /// The facts that need no look at the instructions. The others are all false.
    pub(super) fn facts_of_header(&self, function: &Function) -> HostFacts {
        let (pool, header, target) = (&self.document.pool, &function.header, self.target);
        let features = pool.string_attr(header.attrs, "target-features").unwrap_or_default();
        let processor = pool.string_attr(header.attrs, "target-cpu");
        let has_soft_floats = pool.string_attr(header.attrs, "use-soft-float") == Some("true");
        let is_in_frame = |attrs| self.effects(attrs).intersects(Effects::COPIED | Effects::IN_FRAME);
        HostFacts {
            effects: self.effects(header.attrs),
            convention: CallingConvention::of(pool, header.convention),
            features: Features {
                multiplies: target.multiplies.holds(features),
                has_call_registers: target.has_call_registers.holds(features),
                makes_tail_calls: target.makes_tail_calls.holds(features),
                computes_floats: target.computes_floats.holds(features) && !has_soft_floats,
                passes_floats: target.passes_floats.holds(features),
                passes_masks: target.passes_masks.holds(features)
                    && processor.is_none_or(|it| DEFAULT_PROCESSORS.contains(&it)),
                vector_bits: if target.has_wide_vectors.holds(features) { 256 } else { 128 },
                hardens_calls: HARDENING.iter().any(|feature| features.contains(feature)),
            },
            is_unoptimised: false,
            may_lose_tail_calls: false,
            awaits_constants: false,
            returns_twice: false,
            exposes_frame: header.variadic || header.params.iter().any(|param| is_in_frame(param.attrs)),
            tail_paths: TailPaths::default(),
        }
    }

    /// Reads a function once.
    pub fn facts_of(&self, function: &Function) -> HostFacts {
        let mut facts = HostFacts { is_unoptimised: is_unoptimised(function), ..self.facts_of_header(function) };
        for inst in function.all_insts() {
            let data = &function[inst];
            facts.exposes_frame |= matches!(data.op, Op::Alloca { .. });
            let Some(call) = self.call(data) else { continue };
            facts.awaits_constants |= self.awaits_constants(call, data);
            facts.returns_twice |= call.returns_twice();
            facts.exposes_frame |= call.exposes_frame();
        }
        facts.tail_paths = self.host_with(function, &facts).tail_paths();
        facts.awaits_constants |=
            facts.is_unoptimised && self.purpose == Purpose::Outlining && self.inlines_awaiting_code(function);
        let is_overaligned = |ty| self.document.preferred_align(ty).bytes() > STACK_ALIGNMENT;
        let mut types =
            function.header.params.iter().map(|param| param.ty).chain(function.all_insts().map(|it| function[it].ty));
        facts.may_lose_tail_calls = !facts.tail_paths.is_empty() && types.any(is_overaligned);
        facts
    }
}

impl HostRules<'_> {
    /// Why the function gives up no code, if that is so.
    pub fn barrier(self) -> Option<Barrier> {
        let (Self { rules, facts, .. }, header) = (self, &self.function.header);
        let has = |effect| facts.effects.contains(effect);
        let is_shared = rules.purpose == Purpose::Outlining;
        let makes_calls = !matches!(facts.convention, CallingConvention::Frameless | CallingConvention::Unknown);
        [
            (is_shared && has(Effects::OPT_NONE), Barrier::OptNone),
            (is_shared && has(Effects::NO_OUTLINE), Barrier::NoOutline),
            (has(Effects::NAKED), Barrier::Naked),
            (is_shared && has(Effects::COROUTINE), Barrier::Coroutine),
            (has(Effects::SME_STATE), Barrier::SetsUpSme),
            (is_shared && rules.target.calls == Calls::Restricted, Barrier::RestrictedCalls),
            (is_shared && header.gc.is_some(), Barrier::Collected),
            (header.linkage == Linkage::AvailableExternally, Barrier::AvailableExternally),
            (!makes_calls, Barrier::Convention),
            (!facts.features.has_call_registers, Barrier::ReservedRegister),
            (facts.may_lose_tail_calls, Barrier::Realigns),
            (is_shared && KnownName::of(rules.document.pool.stem(header.name)) == KnownName::Hook, Barrier::Hook),
            (is_shared && has(Effects::ALWAYS_INLINE) && !rules.callers(header.name).is_empty(), Barrier::AlwaysInline),
            // An extracted function inherits `alwaysinline`, and so gets the constants.
            (facts.awaits_constants && (is_shared || !has(Effects::ALWAYS_INLINE)), Barrier::AwaitsConstants),
        ]
        .into_iter()
        .find_map(|(applies, barrier)| applies.then_some(barrier))
    }

    /// Whether an extracted function must stay in its parent's section. In firmware or a kernel, that may be all the
    /// code that can run at some time.
    pub fn binds_section(self) -> bool {
        !self.rules.system.has_c_library
            || self.facts.effects.contains(Effects::NO_BUILTINS)
            || self.rules.document.pool.has_attr(self.function.header.attrs, "noredzone")
    }

    /// Whether the function must save every register around a call.
    pub fn saves_all_registers(self) -> bool {
        self.facts.convention == CallingConvention::SavesAll || self.facts.effects.contains(Effects::SAVES_ALL)
    }

    /// Whether its code may go to a `preserve_mostcc` function. Code that a back end adds on entry, such as XRay's,
    /// uses registers that this convention promises to keep.
    pub fn allows_preserve_most(self, release: Option<u32>) -> bool {
        self.rules.has_preserve_most(release)
            && !self.facts.effects.intersects(Effects::INSTRUMENTED | Effects::UNKNOWN)
    }
}

/// All about a function that has no known way to merge. Only functions of one class share code.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct HostClass {
    attrs: Vec<Attr>,
    section: Option<Symbol>,
    partition: Option<Symbol>,
    space: u32,
    /// Up to 256 bits, a limit on vectors has no bearing on how they are passed. Without one, all are passed whole.
    vector_limit: Option<u32>,
}

impl HostClass {
    /// The class of a function.
    pub fn of(pool: &Pool, header: &Header) -> Self {
        let must_agree = |attr: &Attr| Attribute::of(pool, *attr).inheritance == Inheritance::Equal;
        let attrs = pool[header.attrs].iter().copied().filter(must_agree).collect();
        let Header { section, partition, space, .. } = *header;
        let limit = pool.string_attr(header.attrs, "min-legal-vector-width").and_then(|bits| bits.parse::<u32>().ok());
        Self { attrs, section, partition, space: space.unwrap_or(0), vector_limit: limit.map(|bits| bits.max(256)) }
    }
}
