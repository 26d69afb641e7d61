//! Kernels over dense vectors: a matrix product of queries and targets, then a [`Curve`] on each.
//!
//! Dot products of whole numbers are exact in `f32` while squared lengths stay below 2²⁴, so they
//! are the same on every processor. Others round as the processor's instructions do. The sums over
//! queries are taken in `f64` and in one order, whatever the tile and the number of threads.

use std::ops::Range;

use ndarray::Axis;
use rayon::prelude::*;

use super::number::Wide;
use super::polynomial::in_range;
use super::{Kernel, Polynomial, Query, Side};
use crate::float::{Float, LARGEST_SINGLE_TERM};
use crate::matrix::Matrix;
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, ensure, vectorized};

/// The queries and the targets of one product. It is then within 5% of the library's best speed,
/// and its result still fits the processor's cache.
const RUN: usize = 256;
const BLOCK: usize = 512;
/// Queries summed by one thread, so that a few targets against many queries use all the cores.
const SHARE: usize = 8 * RUN;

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
            *value *= (-self.gamma * (square + other - 2.0 * dot).max(0.0)).exp();
        }
    }

    /// A distance between long vectors is a small difference of large terms.
    fn needs_double(&self, square: f64) -> bool {
        self.gamma * square > LARGEST_SINGLE_TERM
    }
}

/// Some vectors, with the squared length and the scale of each.
pub struct Vectors {
    matrix: Matrix,
    squares: Vec<f64>,
    scales: Vec<f64>,
}

impl Vectors {
    fn new(side: &Side<Matrix>, rows: &[usize]) -> Self {
        let squares = rows.iter().map(|&row| side.column.square(row)).collect();
        Self { matrix: side.column.rows(rows), squares, scales: side.scales_of(rows) }
    }
}

pub struct Queries {
    matrix: Matrix,
    squares: Vec<f64>,
    weights: Lists<(u32, f64)>,
    double: bool,
}

impl Queries {
    /// Adds the weighted sums of the queries in `range`.
    fn add<F: Float>(
        &self,
        curve: &impl Curve,
        range: Range<usize>,
        targets: &Vectors,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        let (all_queries, all_targets) = (self.matrix.view(), targets.matrix.view());
        if all_queries.is_empty() || all_targets.is_empty() {
            return Ok(());
        }
        let mut values = Vec::with_capacity(BLOCK);
        for (run, block) in pieces(range, RUN)
            .flat_map(|run| pieces(0..all_targets.nrows(), BLOCK).map(move |b| (run.clone(), b)))
        {
            monitor.check()?;
            let left = all_queries.slice_axis(Axis(0), run.clone().into());
            let right = all_targets.slice_axis(Axis(0), block.clone().into()).reversed_axes();
            let dots = if self.double {
                left.mapv(f64::from).dot(&right.mapv(f64::from))
            } else {
                left.dot(&right).mapv(f64::from)
            };
            let dots = dots.as_standard_layout();
            let dots = dots.as_slice().expect("the layout is standard").chunks(block.len());
            let (squares, scales) =
                (&targets.squares[block.clone()], &targets.scales[block.clone()]);
            vectorized!(for (query, dots) in run.zip(dots) {
                scales.clone_into(&mut values);
                curve.multiply(&mut values, dots, self.squares[query], squares);
                for &(output, weight) in self.weights.get(query) {
                    let sums = &mut out[output as usize * all_targets.nrows() + block.start..];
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
    type Targets = Vectors;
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
        let Vectors { matrix, squares, .. } = Vectors::new(&side, &rows);
        let double = double || squares.iter().any(|&square| self.needs_double(square));
        Queries { matrix, squares, weights: side.scaled_weights(queries), double }
    }

    fn targets(&self, side: Side<Matrix>, rows: &[usize], _: Option<&()>) -> Vectors {
        Vectors::new(&side, rows)
    }

    fn add_sums(
        &self,
        queries: &Queries,
        targets: &Vectors,
        out: &mut [f64],
        monitor: &Monitor,
    ) -> Result<()> {
        let shares: Vec<_> = pieces(0..queries.squares.len(), SHARE).collect();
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
        targets: &Vectors,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        queries.add(self, 0..queries.squares.len(), targets, out, monitor)
    }
}
