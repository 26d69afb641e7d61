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

/// `exp(-x)`, for `x` taken between 0 and 700. Unlike the system's, it vectorises, and rounds alike
/// everywhere. `benchmarks/peers.py --only dense` shows the gain.
#[inline(always)]
pub fn decayed(x: f64) -> f64 {
    use std::f64::consts::{LN_2, LOG2_E};
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let x = x.clamp(0.0, 700.0);
    let halvings = x * LOG2_E + ROUNDER;
    let rest = (halvings - ROUNDER) * LN_2 - x;
    let series = (1..=12).rev().fold(1.0, |sum, n| 1.0 + sum * (rest * (1.0 / f64::from(n))));
    series * f64::from_bits(1f64.to_bits().wrapping_sub(halvings.to_bits() << 52))
}

#[cfg(test)]
mod tests {
    #[test]
    fn decay_agrees_with_the_systems_exponential() {
        for x in (0..70_000).map(|step| f64::from(step) / 100.0) {
            assert!((super::decayed(x) / (-x).exp() - 1.0).abs() < 4e-16 * (1.0 + x), "{x}");
        }
        assert_eq!(super::decayed(-1e-9), 1.0);
        assert!(super::decayed(f64::INFINITY) < 1e-300);
    }
}
