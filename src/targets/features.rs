//! What depends on the processor and the features that a function is compiled for.

/// A condition on a function's `"target-features"`.
#[derive(Clone, Copy, Debug)]
pub enum When {
    Always,
    /// It may be so, but the features do not tell.
    Never,
    /// If one of these is set.
    With(&'static [&'static str]),
    /// If none of these is.
    Unless(&'static [&'static str]),
}

impl When {
    /// Whether it holds for a list such as `+sse2,-avx`, in which the last mention of a feature counts.
    pub fn holds(self, features: &str) -> bool {
        let is_set = |wanted: &&str| features.rsplit(',').find(|it| it.get(1..) == wanted.get(1..)) == Some(*wanted);
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::With(any) => any.iter().any(is_set),
            Self::Unless(any) => !any.iter().any(is_set),
        }
    }
}

/// The processors that imply no feature which changes how values are passed.
pub const DEFAULT_PROCESSORS: &[&str] = &["generic", "x86-64"];
