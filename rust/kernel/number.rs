//! Numbers for tree kernels, whose values grow exponentially with the size of a tree.
//!
//! A word with ten features matches itself 34 ways at λ = 0.4, so an enriched tree passes `f32` at
//! about 25 words and `f64` at about 200. Two nodes share no more fragments than either has alone,
//! so the query's own kernel value tells which of three types is enough.

use std::ops::{Add, Mul};

pub trait Number: Copy + Default + Add<Output = Self> + Mul<Output = Self> + Send + Sync {
    /// Holds long signed sums of `Self`.
    type Sum: Number + From<Self> + PartialEq;
    fn from_f64(value: f64) -> Self;
    fn from_wide(value: Wide) -> Self;
    fn to_wide(self) -> Wide;
    /// `self * scale`, which is known to be of ordinary size.
    fn scaled(self, scale: Wide) -> f64;
}

macro_rules! float {
    ($float:ty) => {
        impl Number for $float {
            type Sum = f64;
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn from_wide(value: Wide) -> Self {
                value.to_f64() as Self
            }
            #[inline(always)]
            fn to_wide(self) -> Wide {
                Wide::from_f64(self.into())
            }
            #[inline(always)]
            fn scaled(self, scale: Wide) -> f64 {
                f64::from(self) * scale.to_f64()
            }
        }
    };
}
float!(f32);
float!(f64);

const STEP: f64 = f64::from_bits((1023 + 256) << 52);

/// `mantissa * 2^(256 * exponent)`. Ordinary values have exponent 0 and cost little more than `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wide {
    mantissa: f64,
    exponent: i32,
}

impl Wide {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: 0 };
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    #[inline(always)]
    fn new(mantissa: f64, exponent: i32) -> Self {
        let wide = Self { mantissa, exponent };
        if (1.0 / STEP..STEP).contains(&mantissa.abs()) { wide } else { wide.rebalanced() }
    }

    #[cold]
    fn rebalanced(mut self) -> Self {
        if self.mantissa == 0.0 {
            return Self::ZERO;
        }
        while self.mantissa.abs() >= STEP && self.mantissa.is_finite() {
            self = Self { mantissa: self.mantissa / STEP, exponent: self.exponent + 1 };
        }
        while self.mantissa.abs() < 1.0 / STEP {
            self = Self { mantissa: self.mantissa * STEP, exponent: self.exponent - 1 };
        }
        self
    }

    /// Infinite or zero where `f64` cannot hold the value.
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        let factor = if self.exponent < 0 { 1.0 / STEP } else { STEP };
        (0..self.exponent.unsigned_abs().min(6)).fold(self.mantissa, |value, _| value * factor)
    }

    pub fn ln(self) -> f64 {
        self.mantissa.ln() + f64::from(self.exponent) * STEP.ln()
    }

    pub fn inverse_sqrt(self) -> Self {
        let mantissa = if self.exponent & 1 == 0 { self.mantissa } else { self.mantissa * STEP };
        Self::new(1.0 / mantissa.sqrt(), -(self.exponent >> 1))
    }
}

impl Mul for Wide {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Add for Wide {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        if other.mantissa == 0.0 {
            return self;
        }
        if self.mantissa == 0.0 {
            return other;
        }
        let exponent = self.exponent.max(other.exponent);
        let shifted = |wide: Self| Self { exponent: wide.exponent - exponent, ..wide }.to_f64();
        Self::new(shifted(self) + shifted(other), exponent)
    }
}

impl Number for Wide {
    type Sum = Self;
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self::new(value, 0)
    }
    fn from_wide(value: Wide) -> Self {
        value
    }
    fn to_wide(self) -> Wide {
        self
    }
    fn scaled(self, scale: Wide) -> f64 {
        (self * scale).to_f64()
    }
}
