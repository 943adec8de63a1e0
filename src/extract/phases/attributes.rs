//! Which of a function's attributes hold for a part of it.

use crate::ir::{Attr, Attrs, Header, Pool};

/// These describe the function as a whole: what it returns, what memory it touches, or how it is entered.
/// Any other, known or not, is about how its code is compiled.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "alignstack", "allockind", "allocsize", "argmemonly", "convergent", "coro_elide_safe",
    "coro_only_destroy_when_complete", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "jumptable", "memory",
    "naked", "nobuiltin", "nocreateundeforpoison", "nodivergencesource", "nomerge", "noreturn", "nosync",
    "presplitcoroutine", "readnone", "readonly", "returns_twice", "speculatable", "willreturn", "writeonly",
];

#[rustfmt::skip]
const DROPPED_STRINGS: &[&str] = &[
    "alloc-variant-zeroed", "cmse_nonsecure_entry", "coroutine.presplit", "dontcall-error", "dontcall-warn", "interrupt",
    "modular-format", "signal", "thunk", "wasm-export-name",
];

/// The attributes that code keeps when it leaves a function with `attrs`.
pub(crate) fn inherited(pool: &Pool, attrs: Attrs) -> impl Iterator<Item = Attr> + '_ {
    pool[attrs].iter().copied().filter(|attr| match *attr {
        Attr::Keyword(keyword, _) => !DROPPED.contains(&&pool[keyword]),
        Attr::String(key, _) => !DROPPED_STRINGS.contains(&&pool[key]),
        Attr::MissingGroup(_) => false,
    })
}

/// LLVM turns code into calls of these, and spares only the function of that very name.
const IDIOMS: [&str; 6] = ["calloc", "memcpy", "memmove", "memset", "strlen", "wcslen"];

/// The attribute that keeps a part of `function` from becoming a call of the whole.
pub(crate) fn recursion_guard(pool: &Pool, function: &Header) -> Option<Attr> {
    let name = Some(pool.stem(function.name)).filter(|name| IDIOMS.contains(name))?;
    Some(Attr::String(pool.intern(format!("no-builtin-{name}").as_str()), None))
}
