//! Trained machines that share their support vectors.

use std::sync::Arc;

use rayon::prelude::*;

use crate::examples::Examples;
use crate::kernel::{Part, Queries, Query, Space, tile_size};
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, ensure};

/// Output `k` of an example `x` is `Σᵢ coefficient(i, k) K(supportᵢ, x) + intercept(k)`.
pub struct Machine {
    pub support: Space<Arc<Examples>>,
    pub intercepts: Vec<f64>,
    queries: Queries,
}

impl Machine {
    /// `coefficients` has a row for each support vector and a column for each intercept.
    pub fn new(
        parts: &[Part],
        support: Arc<Examples>,
        coefficients: &[f64],
        intercepts: Vec<f64>,
        precise: bool,
        monitor: &Monitor,
    ) -> Result<Self> {
        let outputs = intercepts.len();
        let whole = outputs > 0 && coefficients.len() == support.len * outputs;
        ensure!(whole, Model, "the coefficients do not fit the support vectors");
        let finite = coefficients.iter().chain(&intercepts).all(|value| value.is_finite());
        ensure!(finite, Model, "a coefficient is not a finite number");
        let mut weights = Lists::default();
        for row in coefficients.chunks(outputs) {
            weights.push((0..).zip(row.iter().copied()).filter(|weight| weight.1 != 0.0));
        }
        let mut support = Space::new(support, parts, monitor)?;
        support.precise = precise;
        let queries = weights.iter().enumerate().map(|(row, weights)| Query { row, weights });
        let queries = support.queries(&queries.collect::<Vec<_>>(), outputs);
        Ok(Self { support, intercepts, queries })
    }

    /// Decision values, as `[example][output]`.
    pub fn decide(&self, examples: &Examples, monitor: &Monitor) -> Result<Vec<f64>> {
        let space = Space::new(examples, &self.support.parts, monitor)?;
        let translation = space.translation(&self.support)?;
        let rows: Vec<usize> = space.rows().collect();
        let decide = |rows: &[usize]| {
            let sums = self.queries.sums(&space.tile(rows, Some(&translation)), monitor)?;
            let mut values = Vec::with_capacity(sums.len());
            for target in 0..rows.len() {
                let outputs = sums[target..].iter().step_by(rows.len()).zip(&self.intercepts);
                values.extend(outputs.map(|(sum, intercept)| sum + intercept));
            }
            Ok(values)
        };
        let tiles = rows.par_chunks(tile_size(rows.len())).with_max_len(1);
        Ok(tiles.map(decide).collect::<Result<Vec<_>>>()?.concat())
    }
}
