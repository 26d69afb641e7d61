//! The two precisions that kernel values and the solver's inner loop come in.
//!
//! `f32` is twice as fast, and is enough while a multiplier times a kernel value is of modest size.
//! With a large C or unscaled features, decision values are small differences of large terms.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Sub, SubAssign};

/// The largest term of a decision value that `f32` is trusted with.
pub const LARGEST_SINGLE_TERM: f64 = 32.0;
/// The largest kernel values that each type is given, which leave room for long weighted sums.
pub const LARGEST_SINGLE: f64 = 1e30;
pub const LARGEST_DOUBLE: f64 = 1e280;

pub trait Float:
    Copy
    + Default
    + PartialOrd
    + Send
    + Sync
    + From<u8>
    + From<f32>
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    const IS_DOUBLE: bool;
    /// An integer that orders as the float does. Unlike a float's, its maximum vectorises.
    type Key: Copy + Ord;
    fn key(self) -> Self::Key;
    fn of(value: f64) -> Self;
}

macro_rules! float {
    ($float:ty, $key:ty) => {
        impl Float for $float {
            const IS_DOUBLE: bool = <$key>::BITS == 64;
            type Key = $key;
            #[inline(always)]
            fn key(self) -> $key {
                let bits = self.to_bits() as $key;
                bits ^ ((bits >> (<$key>::BITS - 1)) & <$key>::MAX)
            }
            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }
        }
    };
}
float!(f32, i32);
float!(f64, i64);
