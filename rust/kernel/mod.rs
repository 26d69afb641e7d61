//! Weighted sums of normalised tree and polynomial kernels.
//!
//! The unit of work is not a pair of examples. It is a weighted set of [`Queries`] against a
//! [`Tile`] of targets, which gives `Σ_q weight(q) K(q, t)` for every target `t`. A gradient update
//! and a model's decision function are both one such call. A target's result depends neither on its
//! tile nor on the thread that computes it.

mod dots;
mod groups;
mod norms;
mod number;
mod polynomial;
mod tree;

use std::borrow::Borrow;

use rayon::prelude::*;

use crate::examples::{Examples, Vectors};
use crate::float::{Float, LARGEST_SINGLE_TERM};
use crate::forest::{Forest, NodeId};
use crate::progress::Monitor;
use crate::{Result, ensure};
use number::{Number, Wide};

/// Kernel rows are computed this many at a time.
const LANES: usize = 16;
/// Targets in a tile: enough to share subtrees, few enough to stay in the processor's cache.
pub const TILE: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub struct TreeKernel {
    /// λ in the literature: a fragment of `p` productions weighs `decay^p`.
    pub decay: f64,
    /// Count subset trees (SST), or only complete subtrees (ST).
    pub subsets: bool,
}

impl TreeKernel {
    /// Only nodes of one group have fragments in common.
    #[inline(always)]
    fn group(&self, forest: &Forest, node: NodeId) -> u32 {
        if self.subsets { forest.production(node).0 } else { node.0 }
    }
}

/// `(scale x·y + offset)^degree`.
#[derive(Clone, Copy, Debug)]
pub struct Polynomial {
    pub degree: i32,
    pub scale: f64,
    pub offset: f64,
    /// Take an absent vector for an empty one, as plain SVM-Light does, instead of giving 0.
    pub absent_is_empty: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Tree(TreeKernel),
    Polynomial(Polynomial),
}

/// One term of a kernel. It gives 0 for examples that lack its column.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub kind: Kind,
    /// Among the tree columns or the vector columns, as `kind` says.
    pub column: usize,
    pub weight: f64,
    /// Divide by `sqrt(k(a, a) k(b, b))`, in which a 0 counts as 1.
    pub normalize: bool,
}

impl Part {
    /// The part itself, if its settings are in range.
    pub fn validated(self) -> Result<Self> {
        let weight = self.weight;
        ensure!(
            (0.0..=1e12).contains(&weight),
            Option,
            "a kernel's weight is {weight}, not 0 to 1e12"
        );
        match self.kind {
            Kind::Tree(TreeKernel { decay, .. }) => {
                ensure!(
                    (1e-6..=1e3).contains(&decay),
                    Option,
                    "decay is {decay}, not 1e-6 to 1000"
                );
            }
            Kind::Polynomial(Polynomial { degree, scale, offset, .. }) => {
                ensure!((1..=32).contains(&degree), Option, "the degree is {degree}, not 1 to 32");
                ensure!(
                    (scale + offset).is_finite(),
                    Option,
                    "a polynomial's terms must be finite"
                );
            }
        }
        Ok(self)
    }
}

/// One example's weights in some outputs.
pub struct Query<'w> {
    pub row: usize,
    pub weights: &'w [(u32, f64)],
}

/// What one part knows of each example.
struct Measures {
    /// The unweighted, unnormalised kernel value with itself.
    own: Vec<Wide>,
    /// The factor that weighs and normalises its side of a kernel value.
    scales: Vec<Wide>,
    /// Whether dot products are small counts.
    binary: bool,
}

/// Examples under a kernel.
pub struct Space<E> {
    pub examples: E,
    pub parts: Vec<Part>,
    measures: Vec<Measures>,
    /// Stands in for a vector column that the examples lack.
    no_vectors: Vectors,
}

enum Side<T, P> {
    Tree(T),
    Polynomial(P),
    Absent,
}

/// A weighted set of examples, ready to meet any number of tiles.
pub struct Queries {
    parts: Vec<Side<tree::Queries, polynomial::Queries>>,
    outputs: usize,
}

/// Some target examples, ready to meet any number of queries.
pub struct Tile {
    parts: Vec<Side<groups::Targets, polynomial::Targets>>,
    pub len: usize,
}

/// How the groups and features of one set of examples are numbered in another, for each part.
pub struct Translation(Vec<(Vec<Option<u32>>, bool)>);

impl<E: Borrow<Examples> + Sync> Space<E> {
    pub fn new(examples: E, parts: &[Part], monitor: &Monitor) -> Result<Self> {
        let mut no_vectors = Vectors::default();
        no_vectors.pad(examples.borrow().len);
        let mut space = Self { examples, parts: parts.to_vec(), measures: Vec::new(), no_vectors };
        let measures = parts.par_iter().map(|part| space.measure(part, monitor));
        space.measures = measures.collect::<Result<_>>()?;
        Ok(space)
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        0..self.examples.borrow().len
    }

    fn vectors(&self, part: &Part) -> &Vectors {
        self.examples.borrow().vectors.get(part.column).unwrap_or(&self.no_vectors)
    }

    fn measure(&self, part: &Part, monitor: &Monitor) -> Result<Measures> {
        let (vectors, mut binary) = (self.vectors(part), true);
        let own = match (part.kind, self.examples.borrow().trees.get(part.column)) {
            (Kind::Tree(kernel), Some(trees)) => {
                norms::Norms::new(&trees.forest, &kernel).of(trees, monitor)?
            }
            (Kind::Tree(_), None) => vec![Wide::ZERO; self.rows().len()],
            (Kind::Polynomial(kernel), _) => {
                let own = vectors.rows.iter().map(|row| {
                    binary &= row.len() <= dots::MAX_COUNT && row.iter().all(|item| item.1 == 1.0);
                    Wide::from_f64(kernel.of(row.iter().map(|i| f64::from(i.1).powi(2)).sum()))
                });
                own.collect()
            }
        };
        let weight = Wide::from_f64(part.weight.sqrt());
        let scale = |(row, own): (usize, &Wide)| {
            let size = own.to_f64();
            // Polynomials, and trees that are not normalised, must fit 32-bit floats.
            let limit = 1e30;
            match part.kind {
                Kind::Polynomial(kernel) if !vectors.present[row] && !kernel.absent_is_empty => {
                    return Ok(Wide::ZERO);
                }
                Kind::Polynomial(_) => {
                    ensure!(
                        size.abs() < limit && (size >= 0.0 || !part.normalize),
                        Input,
                        "a vector's kernel value with itself is {size:.1e}, which is out of \
                         range. Scale the features down, or lower the degree"
                    );
                }
                Kind::Tree(_) => {
                    ensure!(
                        part.normalize || size < limit,
                        Input,
                        "a tree's kernel value with itself is over {limit:e}. Normalise the kernel"
                    );
                }
            }
            Ok(if part.normalize && size != 0.0 { weight * own.inverse_sqrt() } else { weight })
        };
        let scales = own.iter().enumerate().map(scale).collect::<Result<_>>()?;
        Ok(Measures { own, scales, binary })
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
        let origin = self.parts.iter().map(|part| match part.kind {
            Kind::Polynomial(kernel) if kernel.absent_is_empty => part.weight * kernel.of(0.0),
            _ => 0.0,
        });
        let origin: f64 = origin.sum();
        let total: f64 = self.rows().map(|row| (self.diagonal(row) - origin).max(0.0).sqrt()).sum();
        if total > 0.0 { (self.rows().len() as f64 / total).powi(2) } else { 1.0 }
    }

    fn part_queries(
        &self,
        index: usize,
        queries: &[Query],
        outputs: usize,
        double: bool,
    ) -> Side<tree::Queries, polynomial::Queries> {
        let (part, Measures { own, scales, .. }) = (&self.parts[index], &self.measures[index]);
        match (part.kind, self.examples.borrow().trees.get(part.column)) {
            (Kind::Tree(kernel), Some(trees)) => Side::Tree(tree::Queries::new(
                &kernel,
                trees,
                queries,
                outputs,
                (own, scales),
                double,
            )),
            (Kind::Tree(_), None) => Side::Absent,
            (Kind::Polynomial(kernel), _) => {
                let vectors = self.vectors(part);
                Side::Polynomial(polynomial::Queries::new(kernel, vectors, queries, scales, double))
            }
        }
    }

    pub fn queries(&self, queries: &[Query], outputs: usize) -> Queries {
        let is_heavy = |Query { row, weights }: &Query| {
            let own = self.diagonal(*row).abs();
            weights.iter().any(|(_, weight)| weight.abs() * own > LARGEST_SINGLE_TERM)
        };
        let double = queries.iter().any(is_heavy);
        let parts = (0..self.parts.len()).into_par_iter();
        Queries {
            parts: parts.map(|i| self.part_queries(i, queries, outputs, double)).collect(),
            outputs,
        }
    }

    /// What tiles of this space need in order to meet queries from another with the same parts.
    pub fn translation(&self, to: &Space<impl Borrow<Examples> + Sync>) -> Translation {
        let translate = |(index, part): (usize, &Part)| {
            let columns =
                [self.examples.borrow(), to.examples.borrow()].map(|e| e.trees.get(part.column));
            let numbers = match (part.kind, columns) {
                (Kind::Tree(kernel), [Some(own), Some(to)]) if kernel.subsets => {
                    to.forest.find_productions(&own.forest)
                }
                (Kind::Tree(_), [Some(own), Some(to)]) => to.forest.find_nodes(&own.forest),
                (Kind::Tree(_), own) => {
                    vec![None; own[0].map_or(0, |own| own.forest.nodes().len())]
                }
                (Kind::Polynomial(_), _) => {
                    let names = self.vectors(part).names.lists.iter();
                    names.map(|name| to.vectors(part).names.find(name)).collect()
                }
            };
            (numbers, to.measures[index].binary)
        };
        Translation(self.parts.par_iter().enumerate().map(translate).collect())
    }

    pub fn tile(&self, rows: &[usize], translation: Option<&Translation>) -> Tile {
        let side = |(index, part): (usize, &Part)| {
            let Measures { scales, binary, .. } = &self.measures[index];
            let translation = translation.map(|translation| &translation.0[index]);
            let numbers = translation.map(|(numbers, _)| &numbers[..]);
            match (part.kind, self.examples.borrow().trees.get(part.column)) {
                (Kind::Tree(kernel), Some(trees)) => {
                    Side::Tree(groups::Targets::new(&kernel, trees, rows, scales, numbers))
                }
                (Kind::Tree(_), None) => Side::Absent,
                (Kind::Polynomial(_), _) => {
                    let binary = *binary && translation.is_none_or(|(_, binary)| *binary);
                    Side::Polynomial(polynomial::Targets {
                        index: dots::Index::new(self.vectors(part), rows, binary, numbers),
                        scales: rows.iter().map(|&row| scales[row].to_f64()).collect(),
                    })
                }
            }
        };
        Tile { parts: self.parts.par_iter().enumerate().map(side).collect(), len: rows.len() }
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
        let lanes: [_; LANES] = std::array::from_fn(|lane| [(lane as u32, 1.0)]);
        let blocks = rows.par_chunks(LANES).zip(out.par_chunks_mut(LANES * tile.len.max(1)));
        blocks.try_for_each(|(rows, out)| {
            let queries = rows.iter().zip(&lanes).map(|(&row, weights)| Query { row, weights });
            let queries: Vec<_> = queries.collect();
            out.fill(F::default());
            tile.parts.iter().enumerate().try_for_each(|(index, targets)| {
                match (self.part_queries(index, &queries, rows.len(), F::IS_DOUBLE), targets) {
                    (Side::Tree(q), Side::Tree(t)) => q.add_rows(t, out, monitor),
                    (Side::Polynomial(q), Side::Polynomial(t)) => q.add_sums(t, out, monitor),
                    _ => Ok(()),
                }
            })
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
        let shares = self.parts.par_iter().zip(&tile.parts).with_max_len(1).map(|sides| {
            let mut out = zeros();
            match sides {
                (Side::Tree(q), Side::Tree(t)) => q.add_sums(t, &mut out, monitor)?,
                (Side::Polynomial(q), Side::Polynomial(t)) => q.add_sums(t, &mut out, monitor)?,
                _ => {}
            }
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
    let translation = b.translation(&a);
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
