//! The polynomial kernel `(s x·y + r)^d`, between whole sets of sparse vectors.

use super::dots::{BLOCK, Block, Index};
use super::number::Wide;
use super::{Polynomial, Query};
use crate::examples::Vectors;
use crate::float::Float;
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, vectorized};

/// Queries summed in `f32` before the sums move to `f64`, so that rounding cannot build up.
const RUN: usize = 64;

impl Polynomial {
    pub fn of(&self, dot: f64) -> f64 {
        (self.scale * dot + self.offset).powi(self.degree)
    }

    /// Adds `weight` times the kernel value of each dot product to `sums`.
    #[inline(always)]
    fn add<F: Float>(&self, Block(dots): &Block<F>, weight: F, Block(sums): &mut Block<F>) {
        let (scale, offset) = (F::of(self.scale), F::of(self.offset));
        let bases = dots.iter().map(|&dot| scale * dot + offset);
        match self.degree {
            1 => sums.iter_mut().zip(bases).for_each(|(sum, x)| *sum += weight * x),
            2 => sums.iter_mut().zip(bases).for_each(|(sum, x)| *sum += weight * x * x),
            3 => sums.iter_mut().zip(bases).for_each(|(sum, x)| *sum += (weight * x) * (x * x)),
            degree => {
                let mut terms = [weight; BLOCK];
                for _ in 0..degree {
                    terms.iter_mut().zip(bases.clone()).for_each(|(term, x)| *term *= x);
                }
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
    }
}

pub struct Targets {
    pub index: Index,
    pub scales: Vec<f64>,
}

pub struct Queries {
    kernel: Polynomial,
    vectors: Lists<(u32, f32)>,
    weights: Lists<(u32, f64)>,
    double: bool,
}

impl Queries {
    pub fn new(
        kernel: Polynomial,
        vectors: &Vectors,
        queries: &[Query],
        scales: &[Wide],
        double: bool,
    ) -> Self {
        let mut new = Self { kernel, vectors: Lists::default(), weights: Lists::default(), double };
        for &Query { row, weights } in queries {
            let scale = scales[row].to_f64();
            new.vectors.push(vectors.rows.get(row).iter().copied());
            new.weights.push(weights.iter().map(|&(output, weight)| (output, weight * scale)));
        }
        new
    }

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
        let mut dots = Block([F::default(); BLOCK]);
        let mut found = vec![Vec::new(); RUN.min(self.vectors.len())];
        for first in (0..self.vectors.len()).step_by(RUN) {
            let run = first..self.vectors.len().min(first + RUN);
            let mut touched = vec![false; outputs];
            for (query, found) in run.clone().zip(&mut found) {
                index.look_up(self.vectors.get(query), found);
                self.weights.get(query).iter().for_each(|w| touched[w.0 as usize] = true);
            }
            for (block, block_scales) in scales.chunks(BLOCK).enumerate() {
                monitor.check()?;
                for (query, found) in run.clone().zip(&found) {
                    index.dots(found, block, &mut dots);
                    for &(output, weight) in self.weights.get(query) {
                        self.kernel.add(&dots, F::of(weight), &mut sums[output as usize]);
                    }
                }
                for (output, Block(sums)) in sums.iter_mut().enumerate().filter(|s| touched[s.0]) {
                    flush(output * scales.len() + block * BLOCK, sums, block_scales);
                    sums.fill(F::default());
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

    /// Adds each output's weighted sum for each target.
    pub fn add_sums<F: Float>(
        &self,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        if self.double {
            self.add::<f64, F>(targets, out, monitor)
        } else {
            self.add::<f32, F>(targets, out, monitor)
        }
    }
}
