//! The handles of what a pool holds. They differ from run to run, so they have no order on purpose.

use std::num::NonZeroU32;

/// A string in the form that [`escape`](super::escape) gives, so it is safe to show.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Symbol(pub(super) NonZeroU32);

/// A type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Type(pub(super) NonZeroU32);

/// A constant with its type. Globals are constants too.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Const(pub(super) NonZeroU32);

/// A list of attributes, in written order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attrs(pub(super) NonZeroU32);

/// All that a call says apart from its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Call(pub(super) NonZeroU32);

/// An instruction's metadata, other than `!dbg`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attachments(pub(super) NonZeroU32);

/// The indices of an `extractvalue` or `insertvalue`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Indices(pub(super) NonZeroU32);
