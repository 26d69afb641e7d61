//! The averaged structured perceptron (Collins, 2002), with a margin and feature dropout.
//!
//! The examples of a batch are searched in parallel under the same weights (Zhao and Huang,
//! 2013). Batches have a fixed size, so the number of threads does not change the result.

use rayon::prelude::*;

use super::weights::{Feature, Weights};
use crate::Result;
use crate::progress::Monitor;

const BATCH: usize = 8;
/// Averages are kept to this fraction of one update.
const PRECISION: f64 = 8.0;
/// A weight this many times smaller than the margin is dropped, which keeps models small.
const NEGLIGIBLE: f64 = 200.0;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: usize,
    /// What each wrong decision adds to an analysis's score in training.
    pub margin: i64,
    /// The share of features hidden from an example, drawn anew at each visit.
    pub dropout: f64,
}

/// The weights as one search sees them.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub weights: &'a Weights,
    pub margin: i64,
    seed: Feature,
    hidden_below: u64,
}

impl<'a> View<'a> {
    pub fn whole(weights: &'a Weights) -> Self {
        Self { weights, margin: 0, seed: Feature(0), hidden_below: 0 }
    }

    /// Replace `places` with those of the `features` that dropout leaves.
    #[inline]
    pub fn locate(&self, features: impl Iterator<Item = Feature>, places: &mut Vec<usize>) {
        places.clear();
        let shown = features.filter(|feature| self.seed.and(*feature).0 >= self.hidden_below);
        places.extend(shown.map(|feature| self.weights.place(feature)));
    }
}

/// A place in the table, and what to add there.
pub(super) type Update = (usize, i16);

/// Learn `weights` from `examples`. `correct` searches one, and lists the updates that it needs.
pub(super) fn train<E: Sync>(
    weights: &mut Weights,
    examples: &[E],
    schedule: Schedule,
    correct: impl Fn(View, &E) -> Vec<Update> + Sync,
    monitor: &Monitor,
) -> Result<()> {
    // The mean of the weights over time is `weight - timed / time` (Daumé, 2006).
    let mut timed = vec![0i64; weights.table.len()];
    let (mut time, mut visited) = (1, 0);
    let mut order: Vec<usize> = (0..examples.len()).collect();
    let hidden_below = (schedule.dropout * u64::MAX as f64) as u64;
    for epoch in 0..schedule.epochs {
        let seed = |example: usize| Feature::named("seed").and(epoch.into()).and(example.into());
        order.sort_by_key(|&example| seed(example).0);
        for batch in order.chunks(BATCH) {
            let view = View { margin: schedule.margin, hidden_below, ..View::whole(weights) };
            let updates: Vec<_> = batch
                .par_iter()
                .map(|&example| correct(View { seed: seed(example), ..view }, &examples[example]))
                .collect();
            for (place, step) in updates.into_iter().flatten() {
                weights.table[place] = weights.table[place].saturating_add(step);
                timed[place] += time * i64::from(step);
            }
            time += 1;
            visited += batch.len();
            monitor.report(visited as f64 / (schedule.epochs * examples.len()) as f64);
            monitor.check()?;
        }
    }
    for (weight, timed) in weights.table.iter_mut().zip(timed) {
        let mean = f64::from(*weight) - timed as f64 / time as f64;
        let matters = mean.abs() * NEGLIGIBLE > schedule.margin as f64;
        *weight = if matters { (mean * PRECISION).round() as i16 } else { 0 };
    }
    Ok(())
}
