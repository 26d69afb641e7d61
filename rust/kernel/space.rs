//! Examples under a sum of kernels, whichever they are.

use std::any::Any;
use std::borrow::Borrow;

use rayon::prelude::*;

use super::number::{Number, Wide};
use super::{Kernel, Kind, Part, Query, Side, dots};
use crate::Result;
use crate::examples::{Column, Examples};
use crate::float::{Float, LARGEST_SINGLE_TERM};
use crate::progress::Monitor;

/// Targets in a tile: enough to share subtrees, few enough to stay in the processor's cache.
const TILE: usize = 4096;

/// A value of one of a kernel's own types, which only that kernel gets back.
type Erased = Box<dyn Any + Send + Sync>;

fn erased(value: impl Any + Send + Sync) -> Erased {
    Box::new(value)
}

fn restored<T: Any>(value: &Erased) -> &T {
    value.downcast_ref().expect("both sides have the same parts")
}

/// See [`Side`].
struct Measures {
    own: Vec<Wide>,
    scales: Vec<Wide>,
}

pub struct Space<E> {
    pub examples: E,
    pub parts: Vec<Part>,
    measures: Vec<Measures>,
    /// Stands in for the columns that the examples lack.
    blank: Examples,
}

/// A weighted set of examples, ready to meet any number of tiles.
pub struct Queries {
    parts: Vec<(Kind, Erased)>,
    outputs: usize,
}

/// Some target examples, ready to meet any number of queries.
pub struct Tile {
    parts: Vec<Erased>,
    pub len: usize,
}

/// What tiles of one space need in order to meet queries from another with the same parts.
pub struct Translation(Vec<Erased>);

impl<E: Borrow<Examples> + Sync> Space<E> {
    pub fn new(examples: E, parts: &[Part], monitor: &Monitor) -> Result<Self> {
        let blank = Examples::blank(examples.borrow().len);
        let mut space = Self { examples, parts: parts.to_vec(), measures: Vec::new(), blank };
        let measures = parts.par_iter().map(|part| space.measure(part, monitor));
        space.measures = measures.collect::<Result<_>>()?;
        Ok(space)
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.examples.borrow().len
    }

    fn column<C: Column>(&self, part: &Part) -> &C {
        C::all(self.examples.borrow()).get(part.column).unwrap_or(&C::all(&self.blank)[0])
    }

    fn side<C: Column>(&self, part: usize) -> Side<'_, C> {
        let Measures { own, scales } = &self.measures[part];
        Side { column: self.column(&self.parts[part]), own, scales }
    }

    fn measure(&self, part: &Part, monitor: &Monitor) -> Result<Measures> {
        let own = with_kernel!(part.kind, |kernel| {
            kernel.own(self.column(part), part.normalize, monitor)?
        });
        let weight = Wide::from_f64(part.weight.sqrt());
        let measure = |own: Option<Wide>| match own {
            None => (Wide::ZERO, Wide::ZERO),
            Some(own) if part.normalize && own.to_f64() != 0.0 => {
                (own, weight * own.inverse_sqrt())
            }
            Some(own) => (own, weight),
        };
        let (own, scales) = own.into_iter().map(measure).unzip();
        Ok(Measures { own, scales })
    }

    /// `K(x, x)` for one example.
    pub fn diagonal(&self, row: usize) -> f64 {
        self.measures.iter().map(|m| (m.own[row] * m.scales[row] * m.scales[row]).to_f64()).sum()
    }

    /// The logarithm of the factor that weighs and normalises each example in one part.
    pub fn log_scales(&self, part: usize) -> Vec<f64> {
        self.measures[part].scales.iter().map(|scale| scale.ln()).collect()
    }

    /// SVM-Light's default C: one over the squared mean distance to an example that has nothing.
    pub fn default_c(&self) -> f64 {
        let origin = |part: &Part| part.weight * with_kernel!(part.kind, |kernel| kernel.origin());
        let origin: f64 = self.parts.iter().map(origin).sum();
        let total: f64 = self.rows().map(|row| (self.diagonal(row) - origin).max(0.0).sqrt()).sum();
        if total > 0.0 { (self.rows().len() as f64 / total).powi(2) } else { 1.0 }
    }

    pub fn queries(&self, queries: &[Query], outputs: usize) -> Queries {
        let is_heavy = |Query { row, weights }: &Query| {
            let own = self.diagonal(*row).abs();
            weights.iter().any(|(_, weight)| weight.abs() * own > LARGEST_SINGLE_TERM)
        };
        let double = queries.iter().any(is_heavy);
        let parts = self.parts.par_iter().enumerate().map(|(index, part)| {
            let prepared = with_kernel!(part.kind, |kernel| {
                erased(kernel.queries(self.side(index), queries, outputs, double))
            });
            (part.kind, prepared)
        });
        Queries { parts: parts.collect(), outputs }
    }

    pub fn translation(&self, to: &Space<impl Borrow<Examples> + Sync>) -> Result<Translation> {
        let parts = self.parts.par_iter().map(|part| {
            with_kernel!(part.kind, |kernel| {
                kernel.translation(self.column(part), to.column(part)).map(erased)
            })
        });
        parts.collect::<Result<_>>().map(Translation)
    }

    pub fn tile(&self, rows: &[usize], translation: Option<&Translation>) -> Tile {
        let parts = self.parts.par_iter().enumerate().map(|(index, part)| {
            let translation = translation.map(|Translation(parts)| &parts[index]);
            with_kernel!(part.kind, |kernel| {
                erased(kernel.targets(self.side(index), rows, translation.map(restored)))
            })
        });
        Tile { parts: parts.collect(), len: rows.len() }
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
        let at_once = |part: &Part| with_kernel!(part.kind, |kernel| kernel.rows_at_once());
        let (band, width) = (self.parts.iter().map(at_once).max().unwrap_or(1), tile.len.max(1));
        let ones: Vec<_> = (0..band as u32).map(|output| [(output, 1.0)]).collect();
        rows.par_chunks(band).zip(out.par_chunks_mut(band * width)).try_for_each(|(rows, out)| {
            out.fill(F::default());
            for (index, (part, targets)) in self.parts.iter().zip(&tile.parts).enumerate() {
                let size = at_once(part);
                for (rows, out) in rows.chunks(size).zip(out.chunks_mut(size * width)) {
                    let queries =
                        rows.iter().zip(&ones).map(|(&row, weights)| Query { row, weights });
                    let queries: Vec<_> = queries.collect();
                    with_kernel!(part.kind, |kernel| {
                        let side = self.side(index);
                        let queries = kernel.queries(side, &queries, rows.len(), F::IS_DOUBLE);
                        kernel.add_rows(&queries, restored(targets), out, monitor)?
                    });
                }
            }
            Ok(())
        })
    }
}

/// A size that gives every thread the same number of tiles, in whole blocks of vectors.
pub fn tile_size(targets: usize) -> usize {
    let tiles = targets.div_ceil(TILE).max(1).next_multiple_of(rayon::current_num_threads());
    targets.div_ceil(tiles).max(1).next_multiple_of(dots::BLOCK)
}

impl Queries {
    /// The weighted sums, as `[output * tile.len + target]`.
    pub fn sums(&self, tile: &Tile, monitor: &Monitor) -> Result<Vec<f64>> {
        let zeros = || vec![0.0; self.outputs * tile.len];
        let sides = self.parts.par_iter().zip(&tile.parts).with_max_len(1);
        let shares = sides.map(|((kind, queries), targets)| {
            let mut out = zeros();
            with_kernel!(kind, |kernel| {
                kernel.add_sums(restored(queries), restored(targets), &mut out, monitor)?
            });
            Ok(out)
        });
        let total = shares.collect::<Result<Vec<_>>>()?.into_iter().reduce(|mut total, share| {
            total.iter_mut().zip(share).for_each(|(total, share)| *total += share);
            total
        });
        Ok(total.unwrap_or_else(zeros))
    }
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
