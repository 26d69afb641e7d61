//! The polynomial kernel `(s x·y + r)^d`, between whole sets of sparse vectors.

use super::dots::{BLOCK, Block, Index};
use super::number::Wide;
use super::{Polynomial, Query};
use crate::examples::Vectors;
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, vectorized};

/// At most this many queries are summed in `f32` before the sums move to `f64`.
const RUN: usize = 64;
/// Runs are shorter where their sums could pass this, so that rounding stays below the tolerance.
const LARGEST_SUM: f64 = 512.0;

impl Polynomial {
    pub fn of(&self, dot: f64) -> f64 {
        (self.scale * dot + self.offset).powi(self.degree)
    }

    /// Adds `weight` times the kernel value of each dot product to `sums`.
    #[inline(always)]
    fn add(&self, Block(dots): &Block<f32>, weight: f32, Block(sums): &mut Block<f32>) {
        let (scale, offset) = (self.scale as f32, self.offset as f32);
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
    weights: Lists<(u32, f32)>,
    run: usize,
}

impl Queries {
    pub fn new(
        kernel: Polynomial,
        vectors: &Vectors,
        queries: &[Query],
        (own, scales): (&[Wide], &[Wide]),
    ) -> Self {
        let (mut rows, mut scaled, mut heaviest) = (Lists::default(), Lists::default(), 0.0);
        for &Query { row, weights } in queries {
            let (own, scale) = (own[row].to_f64(), scales[row].to_f64());
            rows.push(vectors.rows.get(row).iter().copied());
            scaled.push(weights.iter().map(|&(output, weight)| (output, (weight * scale) as f32)));
            let terms = weights.iter().map(|(_, weight)| (weight * own * scale * scale).abs());
            heaviest = terms.fold(heaviest, f64::max);
        }
        let run = ((LARGEST_SUM / heaviest) as usize).clamp(1, RUN);
        Self { kernel, vectors: rows, weights: scaled, run }
    }

    /// Hands `flush` each output's sums over a run of queries, for one block of targets at a time.
    #[inline(always)]
    fn sweep(
        &self,
        Targets { index, scales }: &Targets,
        outputs: usize,
        monitor: &Monitor,
        mut flush: impl FnMut(usize, &[f32], &[f64]),
    ) -> Result<()> {
        let mut sums = vec![Block([0.0; BLOCK]); outputs];
        let mut dots = Block([0.0; BLOCK]);
        let mut found = vec![Vec::new(); self.run.min(self.vectors.len())];
        for first in (0..self.vectors.len()).step_by(self.run) {
            let run = first..self.vectors.len().min(first + self.run);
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
                        self.kernel.add(&dots, weight, &mut sums[output as usize]);
                    }
                }
                for (output, Block(sums)) in sums.iter_mut().enumerate().filter(|s| touched[s.0]) {
                    flush(output * scales.len() + block * BLOCK, sums, block_scales);
                    sums.fill(0.0);
                }
            }
        }
        Ok(())
    }

    pub fn add_sums(&self, targets: &Targets, out: &mut [f64], monitor: &Monitor) -> Result<()> {
        vectorized!(self.sweep(
            targets,
            out.len() / targets.scales.len(),
            monitor,
            #[inline(always)]
            |start, sums, scales| {
                for ((out, &sum), scale) in out[start..].iter_mut().zip(sums).zip(scales) {
                    *out += f64::from(sum) * scale;
                }
            }
        ))
    }

    pub fn add_rows(&self, targets: &Targets, out: &mut [f32], monitor: &Monitor) -> Result<()> {
        vectorized!(self.sweep(
            targets,
            out.len() / targets.scales.len(),
            monitor,
            #[inline(always)]
            |start, sums, scales| {
                for ((out, &sum), &scale) in out[start..].iter_mut().zip(sums).zip(scales) {
                    *out += sum * scale as f32;
                }
            }
        ))
    }
}
