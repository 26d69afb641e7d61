//! A product of sums of kernels.
//!
//! Weights cannot be pushed inside a product, so each factor gives whole kernel rows, a band of
//! queries at a time. The rows are multiplied, and then added up in the queries' order.

use rayon::prelude::*;

use super::sum::{Rows, Sum, Tile, Translation};
use super::{Product, Query};
use crate::examples::Examples;
use crate::float::{Float, LARGEST_SINGLE};
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, ensure, vectorized};

pub struct Factors {
    sums: Vec<Sum>,
    weight: f64,
}

struct Band {
    factors: Vec<Rows>,
    weights: Lists<(u32, f64)>,
}

pub struct Queries {
    bands: Vec<Band>,
    double: bool,
}

impl Factors {
    pub fn new(product: &Product, examples: &Examples, monitor: &Monitor) -> Result<Self> {
        let sums = product.factors.iter().map(|parts| Sum::new(parts, examples, monitor));
        let factors = Self { sums: sums.collect::<Result<_>>()?, weight: product.weight };
        ensure!(
            (0..examples.len).all(|row| factors.bound(row).abs() < LARGEST_SINGLE),
            Input,
            "a product's value with itself is over {LARGEST_SINGLE:e}. Normalise its factors"
        );
        Ok(factors)
    }

    pub fn bound(&self, row: usize) -> f64 {
        self.sums.iter().fold(self.weight, |product, sum| product * sum.bound(row))
    }

    pub fn is_bound_exact(&self) -> bool {
        self.sums.iter().all(Sum::is_bound_exact)
    }

    pub fn rows_at_once(&self) -> usize {
        self.sums.iter().map(Sum::rows_at_once).max().unwrap_or(1)
    }

    pub fn translation(
        &self,
        examples: &Examples,
        to: &Self,
        theirs: &Examples,
    ) -> Result<Vec<Translation>> {
        self.sums
            .iter()
            .zip(&to.sums)
            .map(|(sum, to)| sum.translation(examples, to, theirs))
            .collect()
    }

    pub fn queries(&self, examples: &Examples, queries: &[Query], double: bool) -> Queries {
        let band = |queries: &[Query]| {
            let (rows, mut weights) =
                (Vec::from_iter(queries.iter().map(|q| q.row)), Lists::default());
            for query in queries {
                weights.push(query.weights.iter().map(|&(output, w)| (output, w * self.weight)));
            }
            let factors = self.sums.iter().map(|sum| sum.rows(examples, &rows, double)).collect();
            Band { factors, weights }
        };
        Queries { bands: queries.par_chunks(self.rows_at_once()).map(band).collect(), double }
    }

    pub fn targets(
        &self,
        examples: &Examples,
        rows: &[usize],
        to: Option<&Vec<Translation>>,
    ) -> Vec<Tile> {
        let tile = |(index, sum): (usize, &Sum)| sum.tile(examples, rows, to.map(|to| &to[index]));
        self.sums.iter().enumerate().map(tile).collect()
    }
}

impl Queries {
    /// Adds the sums over the queries to `out[output * targets + target]`.
    pub fn add<Out: Float>(
        &self,
        tiles: &[Tile],
        out: &mut [Out],
        monitor: &Monitor,
    ) -> Result<()> {
        let add = if self.double { Self::add_in::<f64, Out> } else { Self::add_in::<f32, Out> };
        add(self, tiles, out, monitor)
    }

    fn add_in<F: Float, Out: Float>(
        &self,
        tiles: &[Tile],
        out: &mut [Out],
        monitor: &Monitor,
    ) -> Result<()> {
        let width = tiles[0].len;
        let (mut products, mut values) = (Vec::new(), Vec::new());
        for Band { factors, weights } in &self.bands {
            products.resize(weights.len() * width, F::default());
            values.resize(products.len(), F::default());
            factors[0].fill(&tiles[0], &mut products, monitor)?;
            for (rows, tile) in factors.iter().zip(tiles).skip(1) {
                rows.fill(tile, &mut values, monitor)?;
                vectorized!(products.iter_mut().zip(&values).for_each(|(k, &by)| *k *= by));
            }
            vectorized!(for (weights, row) in weights.iter().zip(products.chunks(width)) {
                for &(output, weight) in weights {
                    let sums = &mut out[output as usize * width..];
                    sums.iter_mut()
                        .zip(row)
                        .for_each(|(sum, &k)| *sum += Out::of(weight * k.into()));
                }
            });
        }
        Ok(())
    }
}
