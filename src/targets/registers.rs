//! Counting registers.

/// A number of registers of each class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Registers {
    /// For integers and pointers.
    pub general: u16,
    /// For floats and vectors.
    pub vector: u16,
}

impl Registers {
    /// One for an integer or a pointer.
    pub const ONE: Self = Self { general: 1, vector: 0 };

    /// Whether `room` has as many of each class.
    pub fn fit(self, room: Self) -> bool {
        self.general <= room.general && self.vector <= room.vector
    }

    /// As many as `count` values take that each take these.
    pub fn times(self, count: u64) -> Self {
        let count = count.try_into().unwrap_or(u16::MAX);
        Self { general: self.general.saturating_mul(count), vector: self.vector.saturating_mul(count) }
    }
}

impl std::iter::Sum for Registers {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            general: sum.general.saturating_add(next.general),
            vector: sum.vector.saturating_add(next.vector),
        })
    }
}

/// The names that assembly has for stack pointers, frame pointers and link registers.
#[rustfmt::skip]
pub const FRAME_REGISTERS: &[&str] = &["ebp", "esp", "fp", "lr", "ra", "rbp", "rsp", "sp", "x29", "x30"];
