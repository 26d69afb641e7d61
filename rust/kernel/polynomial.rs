//! The polynomial kernel `(s x·y + r)^d`, between whole sets of sparse vectors.

use super::dots::{BLOCK, Block, Index, MAX_COUNT, Meeting, Probes};
use super::number::{Number, Wide};
use super::{Kernel, Query, Side};
use crate::examples::Vectors;
use crate::float::{Float, LARGEST_SINGLE};
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, ensure, vectorized};

/// Queries summed in `f32` before the sums move to `f64`, so that rounding cannot build up.
const RUN: usize = 64;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Polynomial {
    pub degree: i32,
    pub scale: f64,
    pub offset: f64,
    /// Take an absent vector for an empty one, as plain SVM-Light does, instead of giving 0.
    pub absent_is_empty: bool,
}

impl Polynomial {
    fn of(&self, dot: f64) -> f64 {
        (self.scale * dot + self.offset).powi(self.degree)
    }

    /// Sets `out` to one query's kernel value with each target of a block.
    #[inline(always)]
    fn values<F: Float>(&self, meeting: &Meeting, query: usize, out: &mut Block<F>) {
        let (scale, offset) = (F::of(self.scale), F::of(self.offset));
        let base = |dot: F| scale * dot + offset;
        match self.degree {
            2 => meeting.dots(query, out, |dot| base(dot) * base(dot)),
            3 => meeting.dots(query, out, |dot| base(dot) * base(dot) * base(dot)),
            degree => {
                meeting.dots(query, out, base);
                let bases = out.0;
                for _ in 1..degree {
                    out.0.iter_mut().zip(&bases).for_each(|(value, &base)| *value *= base);
                }
            }
        }
    }
}

pub struct Targets {
    index: Index,
    scales: Vec<f64>,
}

pub struct Queries {
    kernel: Polynomial,
    probes: Probes,
    weights: Lists<(u32, f64)>,
    double: bool,
}

pub struct Translation {
    /// The queries' number for each of the targets' features.
    features: Vec<Option<u32>>,
    /// Whether the queries' dot products with binary vectors are small counts.
    counts: bool,
}

fn gives_counts(vectors: &Vectors) -> bool {
    vectors.most_ones().is_some_and(|most| most <= MAX_COUNT)
}

impl Kernel for Polynomial {
    type Column = Vectors;
    type Queries = Queries;
    type Targets = Targets;
    type Translation = Translation;

    /// The sums of this many outputs for one block stay in the nearest cache.
    fn rows_at_once(&self) -> usize {
        16
    }

    fn validate(&self) -> Result<()> {
        let Self { degree, scale, offset, .. } = *self;
        ensure!((1..=32).contains(&degree), Option, "the degree is {degree}, not 1 to 32");
        ensure!((scale + offset).is_finite(), Option, "a polynomial's terms must be finite");
        Ok(())
    }

    fn own(&self, vectors: &Vectors, normalize: bool, _: &Monitor) -> Result<Vec<Option<Wide>>> {
        let own = vectors.rows.iter().zip(&vectors.present).map(|(row, &present)| {
            let own = self.of(row.iter().map(|&(_, value)| f64::from(value).powi(2)).sum());
            (present || self.absent_is_empty).then(|| in_range(own, normalize)).transpose()
        });
        own.collect()
    }

    fn origin(&self) -> f64 {
        if self.absent_is_empty { self.of(0.0) } else { 0.0 }
    }

    fn translation(&self, targets: &Vectors, queries: &Vectors) -> Result<Translation> {
        let features = targets.names.lists.iter().map(|name| queries.names.find(name)).collect();
        Ok(Translation { features, counts: gives_counts(queries) })
    }

    fn queries(&self, side: Side<Vectors>, queries: &[Query], _: usize, double: bool) -> Queries {
        let probes = Probes::new(side.column, queries.iter().map(|query| query.row));
        Queries { kernel: *self, probes, weights: side.scaled_weights(queries), double }
    }

    fn targets(&self, side: Side<Vectors>, rows: &[usize], to: Option<&Translation>) -> Targets {
        let binary = gives_counts(side.column) && to.is_none_or(|to| to.counts);
        let index = Index::new(side.column, rows, binary, to.map(|to| &to.features[..]));
        Targets { index, scales: side.scales_of(rows) }
    }

    fn add_sums(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [f64],
        monitor: &Monitor,
    ) -> Result<()> {
        self.add_rows(queries, targets, out, monitor)
    }

    fn add_rows<F: Float>(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        let add = if queries.double { Queries::add::<f64, F> } else { Queries::add::<f32, F> };
        add(queries, targets, out, monitor)
    }
}

/// A vector's kernel value with itself, if it fits `f32` and has the root that `normalize` needs.
pub fn in_range(own: f64, normalize: bool) -> Result<Wide> {
    ensure!(
        own.abs() < LARGEST_SINGLE && (own >= 0.0 || !normalize),
        Input,
        "a vector's kernel value with itself is {own:.1e}, which is out of range. Scale the \
         features down, or lower the degree"
    );
    Ok(Wide::from_f64(own))
}

impl Queries {
    /// Hands `flush` each output's sums over a run of queries, for one block of targets at a time.
    #[inline(always)]
    fn sweep<F: Float>(
        &self,
        Targets { index, scales }: &Targets,
        outputs: usize,
        monitor: &Monitor,
        mut flush: impl FnMut(usize, &[F], &[f64]),
    ) -> Result<()> {
        let mut sums = vec![Block([F::default(); BLOCK]); outputs];
        let (mut values, mut touched) = (Block([F::default(); BLOCK]), vec![false; outputs]);
        let count = self.weights.len();
        for (block, meeting) in index.meetings(&self.probes).enumerate() {
            for first in (0..count).step_by(RUN) {
                monitor.check()?;
                for query in first..count.min(first + RUN) {
                    self.kernel.values(&meeting, query, &mut values);
                    for &(output, weight) in self.weights.get(query) {
                        let (Block(sums), weight) = (&mut sums[output as usize], F::of(weight));
                        sums.iter_mut().zip(&values.0).for_each(|(sum, &k)| *sum += weight * k);
                        touched[output as usize] = true;
                    }
                }
                for (output, Block(sums)) in sums.iter_mut().enumerate() {
                    if std::mem::take(&mut touched[output]) {
                        flush(
                            output * scales.len() + block * BLOCK,
                            sums,
                            &scales[block * BLOCK..],
                        );
                        sums.fill(F::default());
                    }
                }
            }
        }
        Ok(())
    }

    fn add<F: Float, Out: Float>(
        &self,
        targets: &Targets,
        out: &mut [Out],
        monitor: &Monitor,
    ) -> Result<()> {
        vectorized!(self.sweep(
            targets,
            out.len() / targets.scales.len(),
            monitor,
            #[inline(always)]
            |start, sums: &[F], scales| {
                for ((out, &sum), &scale) in out[start..].iter_mut().zip(sums).zip(scales) {
                    *out += Out::of(sum.into()) * Out::of(scale);
                }
            }
        ))
    }
}
