//! The attributes of LLVM 14 to 23, and the string attributes that its front ends write.

use std::sync::LazyLock;

use super::names::Names;
use crate::ir::{Attr, Attrs, Pool};

/// What one attribute means for code that moves.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Attribute {
    pub inheritance: Inheritance,
    pub on_call: OnCall,
    pub effects: Effects,
}

/// Whether a new function gets an attribute of the functions that its code comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Inheritance {
    /// Never: it describes a function as a whole, such as what it returns or how it is entered.
    Dropped,
    /// From a single parent, but it does not hold for code with several callers.
    Unshared,
    /// If all have it. It is an assertion or a hint.
    IfAll,
    /// If any has it. It is a demand that harms no other code.
    IfAny,
    /// Its value is `"true"` if that of all is, and `"false"` otherwise.
    TrueIfAll,
    /// With the first of these values that any has.
    Strongest(&'static [&'static str]),
    /// With the greatest of the numbers.
    Greatest,
    /// Only functions that agree on it share code.
    Equal,
}

/// What an attribute means on a call or on its callee.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OnCall {
    /// It only asserts something, so a call may lose it.
    Assertion,
    /// A call keeps it. On a callee, it has no bearing on how that is called.
    Kept,
    /// It says how the call is made, so a call through a pointer must state it too.
    Abi,
    /// It works only while the call names its callee.
    Direct,
}

bitflags::bitflags! {
    /// What some attributes do to a function or to a call, beyond that.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    #[allow(missing_docs)]
    pub struct Effects: u32 {
        /// There is an attribute that the table does not list.
        const UNKNOWN = 1;
        const OPT_NONE = 1 << 1;
        const NO_OUTLINE = 1 << 2;
        const NAKED = 1 << 3;
        /// It is a coroutine that has not been split.
        const COROUTINE = 1 << 4;
        /// It sets up, takes or hands back the state of Arm's matrix extension.
        const SME_STATE = 1 << 5;
        /// It must save every register that a call might change.
        const SAVES_ALL = 1 << 6;
        /// The back end adds code to its entry or its exit.
        const INSTRUMENTED = 1 << 7;
        /// Its indirect calls are checked or rewritten.
        const HARDENED = 1 << 8;
        const ALWAYS_INLINE = 1 << 9;
        /// A call that is still there after optimisation is reported.
        const MUST_VANISH = 1 << 10;
        /// Two calls may not become one.
        const UNMERGEABLE = 1 << 11;
        const CONVERGENT = 1 << 12;
        const RETURNS_TWICE = 1 << 13;
        /// The argument is built in the caller's frame.
        const IN_FRAME = 1 << 14;
        /// The call copies the argument.
        const COPIED = 1 << 15;
        const SWIFT_ERROR = 1 << 16;
        /// Some functions of the C library are not builtins: the library may be missing, or this may be a part of it.
        const NO_BUILTINS = 1 << 17;
        const NO_RECURSE = 1 << 18;
        /// The symbol is bound at load time.
        const BOUND_EAGERLY = 1 << 19;
        /// Each slot that escapes adds code before its `ret`s.
        const GUARDS_SLOTS = 1 << 20;
        const NO_TAIL_CALLS = 1 << 21;
        /// It only guides the optimiser, so it may come and go.
        const HINT = 1 << 22;
    }
}

struct Row {
    facts: Attribute,
    keywords: &'static str,
    strings: &'static str,
}

const fn row(inheritance: Inheritance, on_call: OnCall, keywords: &'static str, strings: &'static str) -> Row {
    Row { facts: Attribute { inheritance, on_call, effects: Effects::empty() }, keywords, strings }
}

impl Row {
    const fn with(mut self, effects: Effects) -> Self {
        self.facts.effects = effects;
        self
    }
}

const UNKNOWN: Attribute =
    Attribute { inheritance: Inheritance::Equal, on_call: OnCall::Direct, effects: Effects::UNKNOWN };

const FRAME_POINTERS: &[&str] = &["all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"];

/// Each row has keywords, and then the keys of string attributes.
#[rustfmt::skip]
const TABLE: &[Row] = {
    use Inheritance::*;
    use OnCall::*;
    &[
        // Of parameters and results.
        row(Dropped, Assertion, "align captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null
            initializes noalias nocapture nofpclass nonnull noundef range writable", ""),
        row(Dropped, Kept, "allocalign allocptr returned", ""),
        row(Dropped, Abi, "alignstack byref inreg nest noext signext sret swiftasync swiftself zeroext", ""),
        row(Dropped, Abi, "byval", "").with(Effects::COPIED),
        row(Dropped, Abi, "swifterror", "").with(Effects::SWIFT_ERROR),
        row(Dropped, Abi, "inalloca preallocated", "").with(Effects::IN_FRAME),
        row(Dropped, Direct, "elementtype immarg", ""),

        // Of a function as a whole.
        row(Dropped, Assertion, "allocsize memory noreturn readnone readonly willreturn writeonly", ""),
        row(Dropped, Kept, "allockind argmemonly builtin inaccessiblemem_or_argmemonly inaccessiblememonly nobuiltin
            nocreateundeforpoison nodivergencesource nosync speculatable",
            "alloc-variant-zeroed instrument-function-entry instrument-function-exit wasm-export-name"),
        row(Dropped, Direct, "coro_elide_safe coro_only_destroy_when_complete jumptable",
            "modular-format no-prototype thunk wasm-import-module wasm-import-name"),
        row(Dropped, Direct, "convergent", "").with(Effects::UNMERGEABLE.union(Effects::CONVERGENT)),
        row(Dropped, Direct, "nomerge", "").with(Effects::UNMERGEABLE),
        row(Dropped, Direct, "returns_twice", "").with(Effects::RETURNS_TWICE),
        row(Dropped, Direct, "", "dontcall-error dontcall-warn").with(Effects::MUST_VANISH),
        row(Dropped, Kept, "naked", "").with(Effects::NAKED),
        row(Dropped, Direct, "presplitcoroutine", "coroutine.presplit").with(Effects::COROUTINE),
        row(Dropped, Direct, "", "aarch64_in_za aarch64_in_zt0 aarch64_new_za aarch64_new_zt0 aarch64_out_za
            aarch64_out_zt0 aarch64_pstate_sm_body aarch64_pstate_za_new").with(Effects::SME_STATE),

        // The marks of entry points.
        row(Dropped, Direct, "hybrid_patchable", "cmse_nonsecure_entry device-fini device-init enqueued-block
            exp-shader hlsl.export hlsl.numthreads hlsl.shader hlsl.wavesize kernel nvvm.blocksareclusters
            nvvm.cluster_dim nvvm.kernel nvvm.maxclusterrank nvvm.maxnreg nvvm.maxntid nvvm.minctasm nvvm.reqntid
            omp_target_num_teams omp_target_thread_limit runtime-handle"),
        row(Dropped, Direct, "", "interrupt save-fp signal").with(Effects::SAVES_ALL),

        // Assertions and hints.
        row(Unshared, Kept, "norecurse", "").with(Effects::NO_RECURSE),
        row(Unshared, Kept, "nocallback optdebug", "alloc-family"),
        row(Unshared, Direct, "alwaysinline", "").with(Effects::ALWAYS_INLINE),
        row(Unshared, Direct, "noduplicate", "").with(Effects::UNMERGEABLE),
        row(Unshared, Kept, "optnone", "").with(Effects::OPT_NONE),
        row(Unshared, Kept, "nooutline", "nooutline").with(Effects::NO_OUTLINE),
        row(IfAll, Assertion, "nofree nounwind", ""),
        row(IfAll, Assertion, "cold minsize optsize", "").with(Effects::HINT),
        row(IfAll, Kept, "hot inlinehint noinline", "profile-sample-accurate use-sample-profile").with(Effects::HINT),
        row(IfAll, Kept, "mustprogress", ""),
        row(IfAll, Kept, "nonlazybind", "").with(Effects::BOUND_EAGERLY),
        row(IfAll, Abi, "nocf_check", ""),
        row(TrueIfAll, Kept, "", "approx-func-fp-math less-precise-fpmad no-infs-fp-math no-nans-fp-math
            no-signed-zeros-fp-math no-trapping-math unsafe-fp-math"),

        // Demands.
        row(IfAny, Kept, "noimplicitfloat null_pointer_is_valid uwtable", ""),
        row(IfAny, Kept, "speculative_load_hardening", "").with(Effects::HARDENED),
        row(Strongest(&["true", "false"]), Kept, "", "no-jump-tables"),
        row(Strongest(FRAME_POINTERS), Kept, "", "frame-pointer"),
        row(Greatest, Kept, "", "min-legal-vector-width"),

        // How the code is compiled.
        row(Equal, Kept, "denormal_fpenv disable_sanitizer_instrumentation noprofile noredzone nosanitize_bounds
            nosanitize_coverage optforfuzzing sanitize_alloc_token
            sanitize_memory sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking
            sanitize_thread sanitize_type skipprofile ssp sspreq sspstrong strictfp vscale_range",
            "correctly-rounded-divide-sqrt-fp-math darwin-stkchk-strong-link denormal-fp-math denormal-fp-math-f32
            implicit-section-name indirect-tls-seg-refs no-inline-line-tables no-stack-arg-probe
            prefer-vector-width probe-stack reciprocal-estimates stack-probe-size stack-protector-buffer-size
            stackrealign target-cpu target-features trap-func-name tune-cpu use-soft-float warn-stack-size"),
        row(Equal, Kept, "safestack sanitize_address sanitize_hwaddress sanitize_memtag", "").with(Effects::GUARDS_SLOTS),
        row(Equal, Kept, "", "disable-tail-calls").with(Effects::NO_TAIL_CALLS),
        row(Equal, Kept, "", "no-builtin-* no-builtins").with(Effects::NO_BUILTINS),
        row(Equal, Kept, "fn_ret_thunk_extern shadowcallstack", "fentry-call function-instrument
            guarded-control-stack instrument-function-entry-inlined instrument-function-exit-inlined mnop-mcount
            mrecord-mcount patchable-function* sign-return-address* split-stack xray-* zero-call-used-regs")
            .with(Effects::INSTRUMENTED),
        row(Equal, Kept, "", "branch-protection-pauth-lr branch-target-enforcement guard_nocf hw-shadow-stack ptrauth-*")
            .with(Effects::INSTRUMENTED.union(Effects::HARDENED)),
        row(Equal, Abi, "", "aarch64_* cmse_nonsecure_call no_callee_saved_registers"),
        row(Equal, Abi, "", "no_caller_saved_registers").with(Effects::SAVES_ALL),
    ]
};

static KEYWORDS: LazyLock<Names<Attribute>> =
    LazyLock::new(|| Names::new(TABLE.iter().map(|row| (row.keywords, row.facts))));

static STRINGS: LazyLock<Names<Attribute>> =
    LazyLock::new(|| Names::new(TABLE.iter().map(|row| (row.strings, row.facts))));

impl Attribute {
    /// The facts about `attr`. One that is unknown must be equal, keeps a call direct, and has [`Effects::UNKNOWN`].
    pub fn of(pool: &Pool, attr: Attr) -> Self {
        match attr {
            Attr::Keyword(keyword, _) => KEYWORDS.exact(&pool[keyword]).unwrap_or(UNKNOWN),
            Attr::String(key, value) => {
                let facts = STRINGS.get(&pool[key]).unwrap_or(UNKNOWN);
                let is_off = value.is_some_and(|value| matches!(&pool[value], "false" | "none"));
                if is_off { Self { effects: Effects::empty(), ..facts } } else { facts }
            }
            Attr::MissingGroup(_) => UNKNOWN,
        }
    }

    /// Whether a function or a call may gain it without a change in meaning.
    pub fn is_hint(self) -> bool {
        self.effects.contains(Effects::HINT)
    }

    /// Whether a function or a call may lose it without a change in meaning.
    pub fn may_be_dropped(self) -> bool {
        self.on_call == OnCall::Assertion || self.effects.intersects(Effects::HINT | Effects::NO_RECURSE)
    }
}

impl Effects {
    /// Those of all attributes in a list.
    pub fn of(pool: &Pool, attrs: Attrs) -> Self {
        pool[attrs].iter().map(|&attr| Attribute::of(pool, attr).effects).collect()
    }
}

/// Whether `word` is the keyword of a known attribute.
pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.exact(word).is_some()
}

/// The keywords of all known attributes.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    TABLE.iter().flat_map(|row| row.keywords.split_whitespace())
}
