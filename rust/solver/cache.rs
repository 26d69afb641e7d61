//! The kernel matrix of the working set.
//!
//! Values carry no class signs, so all one-vs-all machines use the one cache. It holds no rows over
//! the other examples: a weighted sum is computed faster than such rows could be filled and read.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::examples::Examples;
use crate::float::Float;
use crate::kernel::Space;
use crate::progress::Monitor;

/// Rows copied together: one cache line of each column.
const BAND: usize = 16;

#[derive(Default)]
pub struct Cache<F> {
    /// The examples whose matrix is held, in its order.
    pub members: Vec<usize>,
    pub matrix: Vec<F>,
    spare: Vec<F>,
}

impl<F: Float> Cache<F> {
    /// The most members that fit: the old matrix and the new are held side by side.
    pub fn capacity(megabytes: f64) -> usize {
        ((megabytes * f64::from(1 << 20) / (2 * size_of::<F>()) as f64).sqrt() as usize).max(4)
    }

    pub fn bytes(&self) -> usize {
        size_of::<F>() * (self.matrix.capacity() + self.spare.capacity())
    }

    /// Makes `wanted` the members, in some order, computing only the rows that are new.
    pub fn load(
        &mut self,
        wanted: &[usize],
        space: &Space<&Examples>,
        monitor: &Monitor,
    ) -> Result<()> {
        let held: FxHashMap<usize, usize> = self.members.iter().copied().zip(0..).collect();
        let (mut kept, mut fresh) = (Vec::new(), Vec::new());
        for &row in wanted {
            match held.get(&row) {
                Some(&place) => kept.push(place),
                None => fresh.push(row),
            }
        }
        let (old, n) = (self.members.len(), wanted.len());
        if fresh.is_empty() && n == old {
            return Ok(());
        }
        kept.sort_unstable();
        // Neighbours share subtrees.
        fresh.sort_unstable();
        self.members = kept.iter().map(|&place| self.members[place]).chain(fresh).collect();

        std::mem::swap(&mut self.matrix, &mut self.spare);
        if self.matrix.capacity() < n * n {
            self.matrix = Vec::new();
            self.matrix = vec![F::default(); n * n];
        }
        self.matrix.resize(n * n, F::default());
        let (top, bottom) = self.matrix.split_at_mut(kept.len() * n);
        if !bottom.is_empty() {
            let tile = space.tile(&self.members, None);
            space.fill_rows(&self.members[kept.len()..], &tile, bottom, monitor)?;
        }
        let bands = top.par_chunks_mut(BAND * n).zip(kept.par_chunks(BAND));
        bands.enumerate().for_each(|(band, (rows, places))| {
            // The band's columns of the new rows, copied first so that they are read in order.
            let mut mirror = vec![[F::default(); BAND]; n - kept.len()];
            for (values, row) in mirror.iter_mut().zip(bottom.chunks(n)) {
                values[..places.len()].copy_from_slice(&row[BAND * band..][..places.len()]);
            }
            for (offset, (row, &place)) in rows.chunks_mut(n).zip(places).enumerate() {
                let before = &self.spare[place * old..][..old];
                let (left, right) = row.split_at_mut(kept.len());
                left.iter_mut().zip(&kept).for_each(|(value, &column)| *value = before[column]);
                right.iter_mut().zip(&mirror).for_each(|(value, m)| *value = m[offset % BAND]);
            }
        });
        Ok(())
    }
}
