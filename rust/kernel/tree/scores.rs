//! From the rows of query nodes to the values of target trees.
//!
//! Weighted rows add up to a score for each target node, and one pass up the forest turns those
//! into a score for each tree.

use super::groups::Ascent;
use crate::Result;
use crate::float::Float;
use crate::kernel::number::Number;
use crate::progress::Monitor;

/// Kernel rows are computed this many at a time: one AVX-512 register of `f32`.
pub const LANES: usize = 16;

/// Some query nodes against a tile's nodes, in numbers of type `N`.
pub trait Sweep<N: Number> {
    /// `None` if there is nothing to do.
    fn ascent(&self) -> Option<&Ascent>;

    /// Hands each query node's weights, its group's first slot and its row to `add`.
    fn sweep(
        &self,
        monitor: &Monitor,
        add: impl FnMut(&[(u32, N::Sum)], usize, &[N]),
    ) -> Result<()>;

    #[inline(always)]
    fn add_sums(&self, out: &mut [f64], monitor: &Monitor) -> Result<()> {
        let Some(Ascent { edges, roots, slots }) = self.ascent() else { return Ok(()) };
        let (outputs, slots) = (out.len() / roots.len(), *slots);
        let mut scores = vec![N::Sum::default(); outputs * slots];
        self.sweep(
            monitor,
            #[inline(always)]
            |weights, first, row| {
                for &(output, weight) in weights {
                    let scores = &mut scores[output as usize * slots + first..];
                    scores.iter_mut().zip(row).for_each(|(s, &x)| *s = *s + weight * x.into());
                }
            },
        )?;
        for (scores, out) in scores.chunks_mut(slots).zip(out.chunks_mut(roots.len())) {
            for &(parent, child) in edges {
                scores[parent as usize] = scores[parent as usize] + scores[child as usize];
            }
            for (out, &(root, scale)) in out.iter_mut().zip(roots) {
                *out += scores[root as usize].scaled(scale);
            }
        }
        Ok(())
    }

    /// Like `add_sums`, with the outputs across vector lanes. Faster when each has few queries.
    #[inline(always)]
    fn add_rows<F: Float>(&self, out: &mut [F], monitor: &Monitor) -> Result<()> {
        #[derive(Clone, Copy)]
        #[repr(align(64))]
        struct Lanes<N>([N; LANES]);

        let Some(Ascent { edges, roots, slots }) = self.ascent() else { return Ok(()) };
        let zero = [N::default(); LANES];
        let mut scores = vec![Lanes(zero); *slots];
        self.sweep(
            monitor,
            #[inline(always)]
            |weights, first, row| {
                let mut lanes = zero;
                for &(output, weight) in weights {
                    lanes[output as usize] = N::from_wide(weight.to_wide());
                }
                for (score, &x) in scores[first..].iter_mut().zip(row) {
                    // Opaque, or the compiler vectorises across nodes, with gathers.
                    let Lanes(score) = std::hint::black_box(score);
                    score.iter_mut().zip(&lanes).for_each(|(s, &weight)| *s = *s + weight * x);
                }
            },
        )?;
        for &(parent, child) in edges {
            let (Lanes(child), Lanes(parent)) =
                (scores[child as usize], &mut scores[parent as usize]);
            parent.iter_mut().zip(child).for_each(|(sum, score)| *sum = *sum + score);
        }
        for (target, &(root, scale)) in roots.iter().enumerate() {
            let values = &scores[root as usize].0;
            for (row, value) in out.chunks_exact_mut(roots.len()).zip(values) {
                row[target] += F::of(value.scaled(scale));
            }
        }
        Ok(())
    }
}
