//! Weighted query trees as one *step* for each distinct node, and the rows that steps hold.

use rustc_hash::FxHashMap;

use super::groups::{Link, NONE, Reached, map};
use crate::kernel::Query;
use crate::kernel::number::{Number, Wide};
use crate::table::Lists;

/// A row has fewer than 2³² nodes, so its capacity is one of this many powers of two.
const SIZE_CLASSES: usize = 33;

/// One child's part in its parent's row.
pub struct Factor {
    pub link: Link,
    pub child: u32,
    /// Names the factor, if other parents have the same child by the same link.
    pub shared: u32,
    last_use_of_child: bool,
    last_use_of_shared: bool,
}

/// The steps come children first. Their weights are of type `W`.
pub struct Plan<W> {
    pub groups: Vec<u32>,
    pub factors: Lists<Factor>,
    /// Each step's weight in each output that it has a part in.
    pub weights: Lists<(u32, W)>,
    /// Whether a later step reads the row.
    is_read: Vec<bool>,
    shared: usize,
}

/// Each node's weights: those of all the trees that hold it, once for each time they do.
pub fn weights<W: Number + PartialEq>(
    reached: &Reached,
    queries: &[&Query],
    outputs: usize,
    scales: &[Wide],
) -> Lists<(u32, W)> {
    let (count, zero) = (reached.nodes.len(), W::default());
    let mut dense = vec![zero; count * outputs];
    for (query, &root) in queries.iter().zip(&reached.roots).filter(|q| *q.1 != NONE) {
        for &(output, weight) in query.weights {
            let cell = &mut dense[root as usize * outputs + output as usize];
            *cell = *cell + W::from_wide(Wide::from_f64(weight) * scales[query.row]);
        }
    }
    for step in (0..count).rev() {
        let (below, own) = dense.split_at_mut(step * outputs);
        for &(_, child) in reached.children.get(step) {
            let cells = &mut below[child as usize * outputs..][..outputs];
            cells.iter_mut().zip(&*own).for_each(|(cell, &weight)| *cell = *cell + weight);
        }
    }
    let mut weights = Lists::default();
    for cells in dense.chunks(outputs) {
        weights.push((0..).zip(cells.iter().copied()).filter(|cell| cell.1 != zero));
    }
    weights
}

impl<W> Plan<W> {
    /// `place` gives the position by which a child is linked, or `None` if it is no factor. A
    /// factor is shared only if its child has `fewest_parents`.
    pub fn new(
        reached: &Reached,
        groups: Vec<u32>,
        weights: Lists<(u32, W)>,
        fewest_parents: u32,
        place: impl Fn(u32, u32) -> Option<u32>,
    ) -> Self {
        let count = groups.len();
        let mut factors = Lists::default();
        let mut parents = vec![0u32; count];
        for (children, &group) in reached.children.iter().zip(&groups) {
            factors.push(children.iter().filter_map(|&(position, child)| {
                let link = (group, place(position, child)?, groups[child as usize]);
                parents[child as usize] += 1;
                Some(Factor {
                    link,
                    child,
                    shared: NONE,
                    last_use_of_child: false,
                    last_use_of_shared: false,
                })
            }));
        }
        // Backwards, the first use of anything is its last.
        let mut last_uses: FxHashMap<Link, usize> = map(count / 2);
        let (mut is_read, mut shared) = (vec![false; count], 0);
        for index in (0..factors.items.len()).rev() {
            let Factor { link, child, .. } = factors.items[index];
            let read = &mut is_read[child as usize];
            factors.items[index].last_use_of_child = !std::mem::replace(read, true);
            if parents[child as usize] >= fewest_parents {
                let last = *last_uses.entry((link.0, link.1, child)).or_insert(index);
                if last != index && factors.items[last].shared == NONE {
                    factors.items[last].shared = shared;
                    factors.items[last].last_use_of_shared = true;
                    shared += 1;
                }
                factors.items[index].shared = factors.items[last].shared;
            }
        }
        Self { groups, factors, weights, is_read, shared: shared as usize }
    }
}

/// Spare rows by size, so that a sweep allocates little and stays in the processor's cache.
pub struct Pool<N>([Vec<Vec<N>>; SIZE_CLASSES]);

impl<N: Number> Pool<N> {
    /// A row of at least `size` values, which are left over from its last use.
    #[inline(always)]
    pub fn take(&mut self, size: usize) -> Vec<N> {
        let capacity = size.next_power_of_two();
        let spare = self.0[capacity.ilog2() as usize].pop();
        spare.unwrap_or_else(|| vec![N::default(); capacity])
    }

    #[inline(always)]
    pub fn filled(&mut self, size: usize, value: N) -> Vec<N> {
        let mut row = self.take(size);
        row[..size].fill(value);
        row
    }

    #[inline(always)]
    pub fn give_back(&mut self, row: Vec<N>) {
        if !row.is_empty() {
            self.0[row.len().ilog2() as usize].push(row);
        }
    }
}

/// What a sweep holds for later steps. Whatever is not held is empty.
pub struct Held<N> {
    pub pool: Pool<N>,
    /// By step.
    pub rows: Vec<Vec<N>>,
    /// By shared factor.
    pub spread: Vec<Vec<N>>,
}

impl<N: Number> Held<N> {
    pub fn new<W>(plan: &Plan<W>) -> Self {
        Self {
            pool: Pool([const { Vec::new() }; SIZE_CLASSES]),
            rows: vec![Vec::new(); plan.groups.len()],
            spread: vec![Vec::new(); plan.shared],
        }
    }

    /// Keeps a step's row if it will be read.
    #[inline(always)]
    pub fn keep<W>(&mut self, plan: &Plan<W>, step: usize, row: Vec<N>) {
        if plan.is_read[step] {
            self.rows[step] = row;
        } else {
            self.pool.give_back(row);
        }
    }

    /// Frees what these factors were the last to use.
    #[inline(always)]
    pub fn release(&mut self, factors: &[Factor]) {
        for factor in factors {
            if factor.last_use_of_child {
                self.pool.give_back(std::mem::take(&mut self.rows[factor.child as usize]));
            }
            if factor.last_use_of_shared {
                self.pool.give_back(std::mem::take(&mut self.spread[factor.shared as usize]));
            }
        }
    }
}
