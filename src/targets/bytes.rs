//! The unit of the cost model.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// An amount of machine code. It counts sixteenths of a byte, since most costs are averages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Bytes(i32);

impl Bytes {
    pub const ZERO: Self = Self(0);
    /// The least amount above zero.
    pub const EPSILON: Self = Self(1);
    const SIXTEENTHS: i32 = 16;

    pub const fn new(bytes: f32) -> Self {
        Self((bytes * Self::SIXTEENTHS as f32 + 0.5) as i32)
    }

    /// In whole bytes. It rounds up, so that the result is positive exactly if the amount is.
    pub fn whole(self) -> i64 {
        -(-i64::from(self.0)).div_euclid(Self::SIXTEENTHS.into())
    }

    /// How often `part` fits in.
    #[inline]
    pub fn count(self, part: Self) -> usize {
        (self.0 / part.0).max(0) as usize
    }

    /// For sums over regions that overlap, which count their code many times.
    #[inline]
    pub fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// One of `count` equal shares.
    #[inline]
    pub fn divided_by(self, count: usize) -> Self {
        Self(self.0 / count.max(1) as i32)
    }

    /// This amount times `part / whole`.
    pub fn scaled(self, part: Self, whole: Self) -> Self {
        Self((i64::from(self.0) * i64::from(part.0) / i64::from(whole.0)) as i32)
    }
}

impl Add for Bytes {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Bytes {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Bytes {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<i32> for Bytes {
    type Output = Self;
    #[inline]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * count)
    }
}

impl AddAssign for Bytes {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Bytes {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Sum for Bytes {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Self::saturating_add)
    }
}
