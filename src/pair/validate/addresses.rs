//! Field addresses that are computed again, nearer to the loads and stores that use them.
//!
//! Such an address is no operation that must be matched one to one. It is compared at each access instead: the two sides
//! must add the same offset to equal pointers. Dominance makes that right, since the pointer cannot change between the
//! computation and its use.

/// Whether field addresses may have been computed again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Addresses {
    InPlace,
    /// Those that are only accessed.
    Recomputed,
    /// Those in parameters and locals, whatever they are used for. Each has one value throughout its function.
    Invariant,
}
