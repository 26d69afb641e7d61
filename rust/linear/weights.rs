//! A hashed table of integer weights (Weinberger et al., 2009).
//!
//! The weight of feature `f` for class `c` is `table[place(f) + c]`. So a feature's weights lie
//! side by side, scoring needs no dictionary, and any table is safe to read. Integer sums do not
//! depend on their order, so a model is the same on every machine and any number of threads.
//!
//! Saved models depend on `Feature`'s hashes and on `place`: neither may ever change.

use crate::{Result, ensure, vectorized};

/// Classes are summed this many at a time.
const LANES: usize = 32;

/// A hashed feature, or a hashed value that goes into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Feature(pub u64);

impl Feature {
    pub fn named(name: &str) -> Self {
        name.bytes().fold(Self(1), |hash, byte| hash.and(Self(byte.into())))
    }

    /// The conjunction of two features. Their order matters.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        let mixed = (self.0.rotate_left(23) ^ other.0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(mixed ^ (mixed >> 32))
    }
}

impl From<usize> for Feature {
    fn from(number: usize) -> Self {
        Self(number as u64 + 1)
    }
}

pub struct Weights {
    pub(super) table: Vec<i16>,
    /// The number of classes, rounded up to whole lanes.
    width: usize,
}

impl Weights {
    pub fn new(table: Vec<i16>, classes: usize) -> Result<Self> {
        let width = classes.next_multiple_of(LANES);
        let size = table.len();
        ensure!(
            classes > 0 && size > width,
            Model,
            "{size} weights cannot serve {classes} classes"
        );
        Ok(Self { table, width })
    }

    /// Where the weights of `feature` start.
    #[inline]
    pub(super) fn place(&self, feature: Feature) -> usize {
        let places = (self.table.len() - self.width) as u128;
        ((u128::from(feature.0) * places) >> 64) as usize
    }

    pub(super) fn zeros(&self) -> Vec<i32> {
        vec![0; self.width]
    }

    /// Add the weights at each of `places` to `scores`, which came from `zeros`.
    pub(super) fn add(&self, places: &[usize], scores: &mut [i32]) {
        vectorized!({
            for (block, scores) in scores.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let mut sums = *scores;
                for place in places {
                    let row = &self.table[place + block * LANES..][..LANES];
                    for (sum, &weight) in sums.iter_mut().zip(row) {
                        *sum += i32::from(weight);
                    }
                }
                *scores = sums;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn hashes_stay_as_saved_models_expect() {
        assert_eq!(Feature::named("word=في").and(3.into()), Feature(9836855600327225277));
    }

    #[test]
    fn a_table_narrower_than_its_classes_is_refused() {
        assert!(Weights::new(vec![0; 40], 40).is_err());
    }

    proptest! {
        #[test]
        fn sums_equal_a_plain_loop(
            table in prop::collection::vec(any::<i16>(), 100..200),
            features in prop::collection::vec(any::<u64>(), 0..20),
            classes in 1..90usize,
        ) {
            let weights = Weights::new(table.clone(), classes).unwrap();
            let places: Vec<_> = features.iter().map(|&f| weights.place(Feature(f))).collect();
            let mut scores = weights.zeros();
            weights.add(&places, &mut scores);
            for class in 0..classes {
                let sum: i32 = places.iter().map(|place| i32::from(table[place + class])).sum();
                prop_assert_eq!(scores[class], sum);
            }
        }
    }
}
