//! The two links.

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    /// The user's own.
    Plain,
    /// That of the outlined module.
    Outlined,
}
