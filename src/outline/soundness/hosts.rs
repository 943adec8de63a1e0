//! Which functions give up code, and which of them may share it.

use crate::extract::sets_up_sme;
use crate::ir::{Attr, Header, Linkage, Module, Pool, Symbol};

/// Why no code is taken from a function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub enum Barrier {
    OptNone,
    NoOutline,
    /// The linker may drop this copy and keep a whole one, so that nothing is saved.
    LinkonceOdr,
    /// Its body is only there to be inlined, and takes no bytes.
    AvailableExternally,
    /// It must save every register around any call.
    SavesAll,
    /// It has no frame to call from.
    Naked,
    /// Its frame is yet to be laid out.
    Coroutine,
    /// A part of it would set up the state of Arm's matrix extension again.
    SetsUpSme,
    /// Its calls take five arguments at most, return one register, and go through no pointer.
    Bpf,
    /// Its pointers would pass through slots and structs, where a collector misses them.
    Collected,
}

impl Barrier {
    /// The first that applies to a function.
    pub fn of(module: &Module, header: &Header, allow_linkonce_odr: bool) -> Option<Self> {
        let pool = &module.pool;
        let has = |keyword| pool.has_attr(header.attrs, keyword);
        let says = |key| pool.string_attr(header.attrs, key).is_some();
        [
            (has("optnone"), Self::OptNone),
            (says("nooutline") || has("nooutline"), Self::NoOutline),
            (header.linkage == Linkage::LinkonceOdr && !allow_linkonce_odr, Self::LinkonceOdr),
            (has("naked"), Self::Naked),
            (has("presplitcoroutine") || says("coroutine.presplit"), Self::Coroutine),
            (sets_up_sme(pool, header), Self::SetsUpSme),
            (module.triple.starts_with("bpf"), Self::Bpf),
            (header.gc.is_some(), Self::Collected),
            (header.linkage == Linkage::AvailableExternally, Self::AvailableExternally),
        ]
        .into_iter()
        .find_map(|(applies, barrier)| applies.then_some(barrier))
    }

    /// What it says of the function: "its function …".
    pub fn predicate(self) -> &'static str {
        match self {
            Self::OptNone => "is `optnone`",
            Self::NoOutline => "is `nooutline`",
            Self::LinkonceOdr => "is `linkonce_odr`, so the linker may keep another copy (--linkonce-odr allows it)",
            Self::AvailableExternally => "is `available_externally`, so no code is made of it",
            Self::SavesAll => "must save every register around a call",
            Self::Naked => "is `naked`, and has no frame to call from",
            Self::Coroutine => "is a coroutine that has not been split yet",
            Self::SetsUpSme => "sets up streaming mode or ZA on entry, which a shared function would do again",
            Self::Collected => "has a garbage collector, which would miss the pointers that a shared function returns",
            Self::Bpf => "is for BPF, whose calls cannot pass all that a shared function may need",
        }
    }
}

/// All about a function that changes how its code is compiled. Only functions of one class share code.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct HostClass {
    attrs: Vec<Attr>,
    section: Option<Symbol>,
    partition: Option<Symbol>,
    space: u32,
    /// Without a stated width, vectors of any width are passed whole.
    limits_vectors: bool,
}

impl HostClass {
    /// The class of a function.
    pub fn of(pool: &Pool, header: &Header) -> Self {
        let attrs = pool[header.attrs].iter().copied().filter(|&attr| divides(pool, attr)).collect();
        let Header { section, partition, space, .. } = *header;
        let limits_vectors = pool.string_attr(header.attrs, "min-legal-vector-width").is_some();
        Self { attrs, section, partition, space: space.unwrap_or(0), limits_vectors }
    }
}

/// Whether functions that differ in `attr` are of different classes. Unknown strings are taken to matter.
fn divides(pool: &Pool, attr: Attr) -> bool {
    match attr {
        Attr::Keyword(keyword, _) => {
            pool[keyword].contains("sanitize")
                || matches!(
                    &pool[keyword],
                    "strictfp" | "safestack" | "shadowcallstack" | "noredzone" | "vscale_range" | "fn_ret_thunk_extern"
                )
        }
        Attr::String(key, value) => match &pool[key] {
            // Beyond this width it decides how vectors are passed.
            "min-legal-vector-width" => value.and_then(|it| pool[it].parse::<u32>().ok()).is_some_and(|it| it > 256),
            "less-precise-fpmad" | "no-jump-tables" | "profile-sample-accurate" | "use-sample-profile" => false,
            "frame-pointer" | "stack-protector-buffer-size" | "alloc-family" | "no-trapping-math" => false,
            key => !key.ends_with("-fp-math") || key.starts_with("denormal"),
        },
        Attr::MissingGroup(_) => true,
    }
}
