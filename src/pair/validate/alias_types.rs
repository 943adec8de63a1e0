//! When an access may have the type-based alias tag of another struct type.
//!
//! `mergefunc` and `iroutliner` keep the `!tbaa` of one function for all. Mostly that is a fault: the rest of the program
//! still accesses the same memory under the old tag, and the two are now said not to alias. But say that a type is
//! replaced by one with the same fields *wherever it occurs*, as that of a lambda may be. Then the later module is the
//! earlier with two types made one, so all that aliased still does. This is accepted only for a type that is local to a
//! C++ function, since any other may well occur in the modules that this one is linked with.

use std::sync::{Mutex, PoisonError};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::ir::{Attachment, Field, Md, Node};
use crate::pair::comparer::{Comparer, all_pairs};

/// How the mangled name of a local type starts.
const LOCAL_TYPE: &str = "_ZTSZ";

/// What each struct type of the earlier module was found to have become.
#[derive(Default)]
pub(super) struct MergedTypes(Mutex<FxHashMap<Md, Merged>>);

#[derive(Clone, Copy, PartialEq)]
enum Merged {
    Into(Md),
    /// The later module still has it.
    Not,
    /// It has become two types, which do not alias each other.
    Inconsistently,
}

impl MergedTypes {
    /// Whether the tag `new` is `old` with a type that has taken the place of its own. This holds only if all answers
    /// together [are consistent](Self::are_consistent).
    pub fn explain(&self, same: &Comparer, old: &Attachment, new: &Attachment) -> bool {
        let (before, after) = (same.pair.before(), same.pair.after());
        let same_but_first = |old: &Node, new: &Node| {
            let rests = old.fields.get(1..).zip(new.fields.get(1..));
            rests.is_some_and(|(old, new)| all_pairs(old, new, |old, new| same.fields(&old.1, &new.1)))
        };
        let replacement = || {
            let (old_tag, new_tag) = (before.node(old.node)?, after.node(new.node)?);
            let (old_base, new_base) = (old_tag.fields.first()?.1.md()?, new_tag.fields.first()?.1.md()?);
            let (old_type, new_type) = (before.node(old_base)?, after.node(new_base)?);
            let (_, Field::String(name)) = old_type.fields.first()? else { return None };
            let is_alike = same_but_first(&old_tag, &new_tag) && same_but_first(&old_type, &new_type);
            (is_alike && name.starts_with(LOCAL_TYPE)).then(|| (old_base, new_base, format!("\"{name}\"")))
        };
        let is_tag = old.kind == new.kind && &same.pool[old.kind] == "tbaa";
        let Some((old_type, new_type, name)) = is_tag.then(replacement).flatten() else { return false };
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_gone = || memmem::find(after.text(), name.as_bytes()).is_none();
        let merged =
            all.entry(old_type).or_insert_with(|| if is_gone() { Merged::Into(new_type) } else { Merged::Not });
        if matches!(*merged, Merged::Into(other) if other != new_type) {
            *merged = Merged::Inconsistently;
        }
        *merged != Merged::Not
    }

    pub fn are_consistent(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).values().all(|&it| it != Merged::Inconsistently)
    }
}
