//! Kernels over dense vectors: a matrix product of queries and targets, then a [`Curve`] on each.
//!
//! Dot products of whole numbers are exact in `f32` while squared lengths stay below 2²⁴, so they
//! are the same on every processor. Others round as the processor's instructions do. The sums over
//! queries are taken in `f64` and in one order, whatever the tile and the number of threads.

use std::ops::Range;

use ndarray::Array2;
use rayon::prelude::*;

use super::number::Wide;
use super::polynomial::in_range;
use super::{Kernel, Polynomial, Query, Side};
use crate::float::{Float, LARGEST_SINGLE_TERM, decayed};
use crate::matrix::Matrix;
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, ensure, vectorized};

/// The queries and the targets of one product. It is then within 5% of the library's best speed,
/// and its result still fits the processor's cache.
const RUN: usize = 256;
const BLOCK: usize = 512;
/// Runs summed by one thread, so that a few targets against many queries use all the cores.
const SHARE: usize = 8;

/// A kernel that needs only two vectors' dot product and their squared lengths.
pub trait Curve: Sync {
    fn check(&self) -> Result<()>;

    /// Multiplies each of `values` by one vector's kernel value with another, whose `dots` with it
    /// and own `squares` are given. It should be `inline(always)`.
    fn multiply(&self, values: &mut [f64], dots: &[f64], square: f64, squares: &[f64]);

    /// Whether the rounding of this vector's dot products in `f32` would show.
    fn needs_double(&self, square: f64) -> bool;
}

/// `(scale x·y + offset)^degree`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct DensePolynomial {
    pub degree: i32,
    pub scale: f64,
    pub offset: f64,
}

impl Curve for DensePolynomial {
    fn check(&self) -> Result<()> {
        let Self { degree, scale, offset } = *self;
        Polynomial { degree, scale, offset, absent_is_empty: false }.validate()
    }

    #[inline(always)]
    fn multiply(&self, values: &mut [f64], dots: &[f64], _: f64, _: &[f64]) {
        let Self { degree, scale, offset } = *self;
        for _ in 0..degree {
            values.iter_mut().zip(dots).for_each(|(value, dot)| *value *= scale * dot + offset);
        }
    }

    /// Its errors are in proportion to its values, which the solver already watches.
    fn needs_double(&self, _: f64) -> bool {
        false
    }
}

/// `exp(-gamma |x - y|²)`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct DenseRbf {
    pub gamma: f64,
}

impl Curve for DenseRbf {
    fn check(&self) -> Result<()> {
        let gamma = self.gamma;
        ensure!(gamma > 0.0 && gamma.is_finite(), Option, "gamma must be above 0, not {gamma}");
        Ok(())
    }

    #[inline(always)]
    fn multiply(&self, values: &mut [f64], dots: &[f64], square: f64, squares: &[f64]) {
        for ((value, dot), other) in values.iter_mut().zip(dots).zip(squares) {
            *value *= decayed(self.gamma * (square + other - 2.0 * dot));
        }
    }

    /// A distance between long vectors is a small difference of large terms.
    fn needs_double(&self, square: f64) -> bool {
        self.gamma * square > LARGEST_SINGLE_TERM
    }
}

/// Up to `RUN` queries or `BLOCK` targets, one to a column. The library copies these into its own
/// order for every product, and is several times faster at that than with one to a row.
struct Panel {
    columns: Array2<f32>,
    squares: Vec<f64>,
}

fn panels(matrix: &Matrix, rows: &[usize], size: usize) -> Vec<Panel> {
    let panel = |rows: &[usize]| Panel {
        columns: matrix.transposed(rows),
        squares: rows.iter().map(|&row| matrix.square(row)).collect(),
    };
    rows.par_chunks(size).map(panel).collect()
}

pub struct Targets {
    panels: Vec<Panel>,
    scales: Vec<f64>,
}

pub struct Queries {
    panels: Vec<Panel>,
    weights: Lists<(u32, f64)>,
    double: bool,
}

impl Queries {
    /// Adds the weighted sums of the queries in some panels.
    fn add<F: Float>(
        &self,
        curve: &impl Curve,
        runs: Range<usize>,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        let mut values = Vec::with_capacity(BLOCK);
        for (run, block) in runs.flat_map(|run| (0..targets.panels.len()).map(move |b| (run, b))) {
            monitor.check()?;
            let (left, right) = (&self.panels[run], &targets.panels[block]);
            if left.columns.is_empty() || right.columns.is_empty() {
                break;
            }
            let scales = &targets.scales[block * BLOCK..][..right.squares.len()];
            let (a, b) = (left.columns.t(), right.columns.view());
            let dots = if self.double {
                a.mapv(f64::from).dot(&b.mapv(f64::from))
            } else {
                a.dot(&b).mapv(f64::from)
            };
            let dots = dots.as_standard_layout();
            let dots = dots.as_slice().expect("the layout is standard").chunks(scales.len());
            vectorized!(for (query, (dots, &square)) in dots.zip(&left.squares).enumerate() {
                scales.clone_into(&mut values);
                curve.multiply(&mut values, dots, square, &right.squares);
                for &(output, weight) in self.weights.get(run * RUN + query) {
                    let sums = &mut out[output as usize * targets.scales.len() + block * BLOCK..];
                    sums.iter_mut().zip(&values).for_each(|(sum, k)| *sum += F::of(weight * k));
                }
            });
        }
        Ok(())
    }
}

fn pieces(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(size).map(move |start| start..range.end.min(start + size))
}

impl<C: Curve> Kernel for C {
    type Column = Matrix;
    type Queries = Queries;
    type Targets = Targets;
    type Translation = ();

    /// Fewer would not repay the library for packing the targets.
    fn rows_at_once(&self) -> usize {
        RUN / 2
    }

    fn validate(&self) -> Result<()> {
        self.check()
    }

    fn own(&self, matrix: &Matrix, normalize: bool, _: &Monitor) -> Result<Vec<Option<Wide>>> {
        let own = |row| {
            let (square, mut own) = (matrix.square(row), [1.0]);
            self.multiply(&mut own, &[square], square, &[square]);
            in_range(square, normalize)?;
            (!matrix.view().is_empty()).then(|| in_range(own[0], normalize)).transpose()
        };
        (0..matrix.view().nrows()).map(own).collect()
    }

    fn translation(&self, targets: &Matrix, queries: &Matrix) -> Result<()> {
        targets.check_alike(queries)
    }

    fn queries(&self, side: Side<Matrix>, queries: &[Query], _: usize, double: bool) -> Queries {
        let rows: Vec<_> = queries.iter().map(|query| query.row).collect();
        let panels = panels(side.column, &rows, RUN);
        let mut squares = panels.iter().flat_map(|panel| &panel.squares);
        let double = double || squares.any(|&square| self.needs_double(square));
        Queries { panels, weights: side.scaled_weights(queries), double }
    }

    fn targets(&self, side: Side<Matrix>, rows: &[usize], _: Option<&()>) -> Targets {
        Targets { panels: panels(side.column, rows, BLOCK), scales: side.scales_of(rows) }
    }

    fn add_sums(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [f64],
        monitor: &Monitor,
    ) -> Result<()> {
        let shares: Vec<_> = pieces(0..queries.panels.len(), SHARE).collect();
        let sums = shares.into_par_iter().with_max_len(1).map(|share| {
            let mut sums = vec![0.0; out.len()];
            queries.add(self, share, targets, &mut sums, monitor).map(|()| sums)
        });
        for sums in sums.collect::<Result<Vec<Vec<f64>>>>()? {
            out.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
        }
        Ok(())
    }

    fn add_rows<F: Float>(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        queries.add(self, 0..queries.panels.len(), targets, out, monitor)
    }
}
