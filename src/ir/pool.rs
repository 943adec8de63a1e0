//! Interning. Threads share one pool.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Attachment, Attachments, Attr, Attrs, Call, CallData, Const, Constant, Indices, Symbol, Type, TypeKind};

/// Something that a [`Pool`] stores once.
pub trait Intern {
    /// The handle that stands for it.
    type Id;
    #[doc(hidden)]
    fn intern_in(&self, pool: &Pool) -> Self::Id;
}

macro_rules! pool {
    ($($id:ident => $field:ident: $item:ty,)*) => {
        /// Holds one copy of each string, type, constant and list. Index it with an id to read one.
        pub struct Pool {
            $($field: Interner<$item>,)*
            /// Most constants are small numbers of common types. These are their ids, once known.
            small_ints: Box<[AtomicU32]>,
        }

        impl Pool {
            fn empty() -> Self {
                let small_ints = (0..COMMON_TYPES.len() * SMALL_INTS).map(|_| AtomicU32::new(0)).collect();
                Self { $($field: Interner::new(),)* small_ints }
            }
        }

        $(
            impl Intern for $item {
                type Id = $id;
                #[inline]
                fn intern_in(&self, pool: &Pool) -> $id {
                    $id(pool.$field.intern(self))
                }
            }

            impl Index<$id> for Pool {
                type Output = $item;
                #[inline]
                fn index(&self, id: $id) -> &$item {
                    self.$field.get(id.0)
                }
            }
        )*
    };
}

pool! {
    Symbol => symbols: str,
    Type => types: TypeKind,
    Const => constants: Constant,
    Attrs => attrs: [Attr],
    Call => calls: CallData,
    Attachments => attachments: [Attachment],
    Indices => indices: [u32],
}

const fn nth(index: u32) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index)
}

macro_rules! common_types {
    ($($index:literal $name:ident = $kind:expr,)*) => {
        impl Type {
            $(#[allow(missing_docs)] pub const $name: Self = Self(nth($index));)*
        }
        const COMMON_TYPES: &[TypeKind] = &[$($kind),*];
    };
}

common_types! {
    0 VOID = TypeKind::Void,
    1 LABEL = TypeKind::Label,
    2 METADATA = TypeKind::Metadata,
    3 TOKEN = TypeKind::Token,
    4 I1 = TypeKind::Int(1),
    5 I8 = TypeKind::Int(8),
    6 I16 = TypeKind::Int(16),
    7 I32 = TypeKind::Int(32),
    8 I64 = TypeKind::Int(64),
    9 PTR = TypeKind::Pointer { space: 0, pointee: None },
}

impl Const {
    /// A number from 1 that only this constant has. It differs from run to run, so nothing may be ordered by it.
    pub(crate) fn number(self) -> u32 {
        self.0.get()
    }
}

impl Attrs {
    /// No attributes.
    pub const NONE: Self = Self(nth(0));
}

impl Attachments {
    /// No metadata.
    pub const NONE: Self = Self(nth(0));
}

const SMALL_INTS: usize = 512;

impl Pool {
    /// The constant `value` of type `ty`, which `make` gives if it is not remembered.
    #[inline]
    pub(super) fn remembered_int(&self, ty: Type, value: i128, make: impl FnOnce() -> Const) -> Const {
        let number = usize::try_from(value.saturating_add(128)).ok().filter(|&number| number < SMALL_INTS);
        let slot = number.and_then(|number| self.small_ints.get((ty.0.get() as usize - 1) * SMALL_INTS + number));
        slot.and_then(|slot| NonZeroU32::new(slot.load(Ordering::Acquire))).map(Const).unwrap_or_else(|| {
            let constant = make();
            slot.inspect(|slot| slot.store(constant.number(), Ordering::Release));
            constant
        })
    }

    /// The id of `item`, which is copied in if it is new.
    #[inline]
    pub fn intern<T: Intern + ?Sized>(&self, item: &T) -> T::Id {
        item.intern_in(self)
    }
}

impl Default for Pool {
    fn default() -> Self {
        let pool = Self::empty();
        for kind in COMMON_TYPES {
            pool.intern(kind);
        }
        pool.attrs.intern(&[]);
        pool.attachments.intern(&[]);
        pool
    }
}

impl std::fmt::Debug for Pool {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Pool")
    }
}

const SHARDS: usize = 16;
const RECENT: usize = 16384;

struct Interner<T: ToOwned + ?Sized> {
    items: boxcar::Vec<T::Owned>,
    /// The last id seen for each hash bucket. Most lookups end here, without a lock.
    recent: Box<[AtomicU32]>,
    shards: [Mutex<HashTable<HashedId>>; SHARDS],
}

struct HashedId {
    /// Kept so that a table grows without reading the items.
    hash: u32,
    id: NonZeroU32,
}

impl<T: ToOwned + Hash + Eq + ?Sized> Interner<T> {
    fn new() -> Self {
        let recent = (0..RECENT).map(|_| AtomicU32::new(0)).collect();
        Self { items: boxcar::Vec::new(), recent, shards: Default::default() }
    }

    #[inline]
    fn get(&self, id: NonZeroU32) -> &T {
        self.items[id.get() as usize - 1].borrow()
    }

    #[inline]
    fn intern(&self, item: &T) -> NonZeroU32 {
        let hash = FxBuildHasher.hash_one(item) as u32;
        let recent = &self.recent[hash as usize % RECENT];
        if let Some(id) = NonZeroU32::new(recent.load(Ordering::Acquire)).filter(|&id| self.get(id) == item) {
            return id;
        }
        let id = self.find_or_add(item, hash);
        recent.store(id.get(), Ordering::Release);
        id
    }

    fn find_or_add(&self, item: &T, hash: u32) -> NonZeroU32 {
        let spread = |hash: u32| FxBuildHasher.hash_one(hash);
        let mut shard = self.shards[hash as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let entry =
            shard.entry(spread(hash), |old| old.hash == hash && self.get(old.id) == item, |old| spread(old.hash));
        entry.or_insert_with(|| HashedId { hash, id: nth(self.items.push(item.to_owned()) as u32) }).get().id
    }
}
