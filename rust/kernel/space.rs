//! Examples under a sum of kernels, whichever they are.

use std::borrow::Borrow;

use rayon::prelude::*;

use super::simple::Measured;
use super::sum::{Queries, Sum, Tile, Translation};
use super::{Kernel, Part, Query, Simple, dots};
use crate::Result;
use crate::examples::Examples;
use crate::float::{Float, LARGEST_SINGLE_TERM};
use crate::progress::Monitor;

/// Targets in a tile: enough to share subtrees, few enough to stay in the processor's cache.
const TILE: usize = 4096;
/// Examples that all meet each other for the sake of their values with themselves.
const DIAGONAL_BLOCK: usize = 16;

pub struct Space<E> {
    pub examples: E,
    pub parts: Vec<Part>,
    /// Use `f64` even where `f32` is precise enough for the usual tolerances.
    pub precise: bool,
    sum: Sum,
}

impl<E: Borrow<Examples> + Sync> Space<E> {
    pub fn new(examples: E, parts: &[Part], monitor: &Monitor) -> Result<Self> {
        let sum = Sum::new(parts, examples.borrow(), monitor)?;
        Ok(Self { examples, parts: parts.to_vec(), precise: false, sum })
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.examples.borrow().len
    }

    /// `K(x, x)` for one example, or more if a part pairs its columns.
    pub fn bound(&self, row: usize) -> f64 {
        self.sum.bound(row)
    }

    /// `K(x, x)` for each example.
    pub fn diagonal(&self, monitor: &Monitor) -> Result<Vec<f64>> {
        if self.sum.is_bound_exact() {
            return Ok(self.rows().map(|row| self.bound(row)).collect());
        }
        let block = |rows: &[usize]| {
            let mut matrix = vec![0.0; rows.len() * rows.len()];
            self.fill_rows(rows, &self.tile(rows, None), &mut matrix, monitor)?;
            Ok(matrix.into_iter().step_by(rows.len() + 1).collect::<Vec<f64>>())
        };
        let rows: Vec<_> = self.rows().collect();
        Ok(rows.par_chunks(DIAGONAL_BLOCK).map(block).collect::<Result<Vec<_>>>()?.concat())
    }

    /// SVM-Light's default C: one over the squared mean distance to an example that has nothing.
    pub fn default_c(&self, weights: &[f64], monitor: &Monitor) -> Result<f64> {
        let origin = |part: &Part| match part {
            Part::Simple(part) => part.weight * with_kernel!(part.kind, |kernel| kernel.origin()),
            Part::Pairs(_) | Part::Product(_) => 0.0,
        };
        let origin: f64 = self.parts.iter().map(origin).sum();
        let distance = |(own, weight): (f64, &f64)| weight * (own - origin).max(0.0).sqrt();
        let total: f64 = self.diagonal(monitor)?.into_iter().zip(weights).map(distance).sum();
        Ok(if total > 0.0 { (weights.iter().sum::<f64>() / total).powi(2) } else { 1.0 })
    }

    pub fn queries(&self, queries: &[Query], outputs: usize) -> Queries {
        let is_heavy = |Query { row, weights }: &Query| {
            let own = self.bound(*row).abs();
            weights.iter().any(|(_, weight)| weight.abs() * own > LARGEST_SINGLE_TERM)
        };
        let double = self.precise || queries.iter().any(is_heavy);
        self.sum.queries(self.examples.borrow(), queries, outputs, double)
    }

    /// `to` must have the same parts.
    pub fn translation(&self, to: &Space<impl Borrow<Examples> + Sync>) -> Result<Translation> {
        self.sum.translation(self.examples.borrow(), &to.sum, to.examples.borrow())
    }

    pub fn tile(&self, rows: &[usize], translation: Option<&Translation>) -> Tile {
        self.sum.tile(self.examples.borrow(), rows, translation)
    }

    /// Tiles that cover `rows` in order.
    pub fn tiles(&self, rows: &[usize], monitor: &Monitor) -> Result<Vec<Tile>> {
        let tile = |rows| monitor.check().map(|()| self.tile(rows, None));
        rows.par_chunks(tile_size(rows.len())).map(tile).collect()
    }

    /// Sets `out[i * tile.len + t]` to the kernel value of example `rows[i]` and target `t`.
    pub fn fill_rows<F: Float>(
        &self,
        rows: &[usize],
        tile: &Tile,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        let (band, width) = (self.sum.rows_at_once(), tile.len.max(1));
        rows.par_chunks(band).zip(out.par_chunks_mut(band * width)).try_for_each(|(rows, out)| {
            self.sum.rows(self.examples.borrow(), rows, F::IS_DOUBLE).fill(tile, out, monitor)
        })
    }
}

/// A size that gives every thread the same number of tiles, in whole blocks of vectors.
pub fn tile_size(targets: usize) -> usize {
    let tiles = targets.div_ceil(TILE).max(1).next_multiple_of(rayon::current_num_threads());
    targets.div_ceil(tiles).max(1).next_multiple_of(dots::BLOCK)
}

/// The logarithm of the factor that weighs and normalises each example in one part.
pub fn log_scales(examples: &Examples, part: Simple, monitor: &Monitor) -> Result<Vec<f64>> {
    Ok(Measured::new(part, examples, monitor)?.scales.iter().map(|scale| scale.ln()).collect())
}

/// The kernel value of each example of `a` with each of `b`, row by row.
pub fn gram(a: &Examples, b: &Examples, parts: &[Part], monitor: &Monitor) -> Result<Vec<f64>> {
    let (a, b) = (Space::new(a, parts, monitor)?, Space::new(b, parts, monitor)?);
    let translation = b.translation(&a)?;
    let (rows, columns): (Vec<_>, Vec<_>) = (a.rows().collect(), b.rows().collect());
    let mut matrix = vec![0.0; rows.len() * columns.len()];
    let mut band = Vec::new();
    for targets in columns.chunks(TILE) {
        let tile = b.tile(targets, Some(&translation));
        for rows in rows.chunks(1024) {
            band.resize(rows.len() * tile.len, 0.0);
            a.fill_rows(rows, &tile, &mut band, monitor)?;
            let out = matrix[rows[0] * columns.len()..].par_chunks_mut(columns.len());
            out.zip(band.par_chunks(tile.len)).for_each(|(out, values)| {
                out[targets[0]..][..tile.len].copy_from_slice(values);
            });
        }
    }
    Ok(matrix)
}
