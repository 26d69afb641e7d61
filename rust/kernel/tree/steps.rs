//! Query trees as steps of work, and their sweep over a tile's nodes.
//!
//! No two trees are ever compared. The targets' distinct nodes are grouped by production. Each
//! distinct query node, children first, gets a *row*: its Δ with every node of its group. A row
//! starts as λ, and changes only where a child matches too. Weighted rows add up to a score for
//! each target node, and one pass up the forest turns those into a score for each tree.

use rustc_hash::FxHashMap;

use super::TreeKernel;
use super::groups::{Link, NONE, Reached, Targets, map};
use crate::Result;
use crate::examples::Trees;
use crate::float::Float;
use crate::kernel::Query;
use crate::kernel::number::{Number, Wide};
use crate::progress::Monitor;
use crate::table::Lists;

/// Kernel rows are computed this many at a time: one AVX-512 register of `f32`.
pub const LANES: usize = 16;
/// A row has fewer than 2³² nodes, so its capacity is one of this many powers of two.
const SIZE_CLASSES: usize = 33;
/// A factor costs one use to spread out, so it is shared only if its child has this many parents.
const FEWEST_PARENTS: u32 = 3;
/// A scattered multiplication costs about as much as this many vectorised ones.
const SCATTER_COST: usize = 24;

/// One child's part in its parent's row.
struct Factor {
    link: Link,
    child: u32,
    /// Names the factor, if other parents have the same child in the same place.
    shared: u32,
    last_use_of_child: bool,
    last_use_of_shared: bool,
}

struct Step<N> {
    group: u32,
    /// The row's value before any child counts.
    start: N,
    /// Whether a later step reads the row.
    is_read: bool,
}

/// Weighted query trees whose values fit `N`, as one *step* for each distinct node.
pub struct Steps<N: Number> {
    steps: Vec<Step<N>>,
    factors: Lists<Factor>,
    /// Each step's weight in each output that it has a part in.
    weights: Lists<(u32, N::Sum)>,
    shared: usize,
}

/// Spare rows by size, so that a sweep allocates little and stays in the processor's cache.
struct Pool<N>([Vec<Vec<N>>; SIZE_CLASSES]);

impl<N: Number> Pool<N> {
    #[inline(always)]
    fn filled(&mut self, size: usize, value: N) -> Vec<N> {
        let capacity = size.next_power_of_two();
        let spare = self.0[capacity.ilog2() as usize].pop();
        let mut row = spare.unwrap_or_else(|| vec![value; capacity]);
        row[..size].fill(value);
        row
    }

    #[inline(always)]
    fn give_back(&mut self, row: Vec<N>) {
        if !row.is_empty() {
            self.0[row.len().ilog2() as usize].push(row);
        }
    }
}

impl<N: Number> Steps<N> {
    pub fn new(
        kernel: &TreeKernel,
        trees: &Trees,
        queries: &[&Query],
        outputs: usize,
        scales: &[Wide],
    ) -> Self {
        let reached = Reached::new(trees, queries.iter().map(|query| query.row));
        let count = reached.nodes.len();
        let group = |step: usize| kernel.group(&trees.forest, reached.nodes[step]);
        let decay = N::from_f64(kernel.decay);
        let step = |step| Step { group: group(step), start: decay, is_read: false };
        let mut steps: Vec<_> = (0..count).map(step).collect();

        // A node weighs as much as all the trees that hold it, once for each time they do.
        let zero = N::Sum::default();
        let mut dense = vec![zero; count * outputs];
        for (query, &root) in queries.iter().zip(&reached.roots).filter(|q| *q.1 != NONE) {
            for &(output, weight) in query.weights {
                let cell = &mut dense[root as usize * outputs + output as usize];
                *cell = *cell + N::Sum::from_wide(Wide::from_f64(weight) * scales[query.row]);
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

        let mut factors = Lists::default();
        let mut parents = vec![0u32; count];
        for step in 0..count {
            let children = reached.children.get(step);
            if !kernel.subsets {
                let starts = children.iter().map(|&(_, child)| steps[child as usize].start);
                steps[step].start = starts.fold(decay, |own, start| own * start);
            }
            factors.push(children.iter().filter(|_| kernel.subsets).map(|&(position, child)| {
                parents[child as usize] += 1;
                Factor {
                    link: (steps[step].group, position, steps[child as usize].group),
                    child,
                    shared: NONE,
                    last_use_of_child: false,
                    last_use_of_shared: false,
                }
            }));
        }
        // Backwards, the first use of anything is its last.
        let mut last_uses: FxHashMap<Link, usize> = map(count / 2);
        let mut shared = 0;
        for index in (0..factors.items.len()).rev() {
            let Factor { link, child, .. } = factors.items[index];
            let read = &mut steps[child as usize].is_read;
            factors.items[index].last_use_of_child = !std::mem::replace(read, true);
            if parents[child as usize] >= FEWEST_PARENTS {
                let last = *last_uses.entry((link.0, link.1, child)).or_insert(index);
                if last != index && factors.items[last].shared == NONE {
                    factors.items[last].shared = shared;
                    factors.items[last].last_use_of_shared = true;
                    shared += 1;
                }
                factors.items[index].shared = factors.items[last].shared;
            }
        }
        Self { steps, factors, weights, shared: shared as usize }
    }

    /// Hands each step's weights, its group's first slot and its row to `add`.
    #[inline(always)]
    fn sweep(
        &self,
        targets: &Targets,
        monitor: &Monitor,
        mut add: impl FnMut(&[(u32, N::Sum)], usize, &[N]),
    ) -> Result<()> {
        let one = N::from_f64(1.0);
        let mut pool = Pool([const { Vec::new() }; SIZE_CLASSES]);
        let mut rows = vec![Vec::new(); self.steps.len()];
        let mut spread = vec![Vec::new(); self.shared];
        for (step, &Step { group, start, is_read }) in self.steps.iter().enumerate() {
            monitor.check()?;
            let factors = self.factors.get(step);
            if let Some(&(first, size)) = targets.groups.get(&group) {
                let size = size as usize;
                let mut row = pool.filled(size, start);
                for factor in factors {
                    let Some(&link) = targets.links.get(&factor.link) else { continue };
                    let edges = targets.edges.get(link as usize);
                    let child = &rows[factor.child as usize][..];
                    // A factor that touches much of the row and will be used again, such as a
                    // predicate's path or a word's case, is spread out once and then vectorises.
                    if factor.shared != NONE && edges.len() * SCATTER_COST >= size {
                        let dense = &mut spread[factor.shared as usize];
                        if dense.is_empty() {
                            *dense = pool.filled(size, one);
                            multiply(dense, edges, child);
                        }
                        row[..size].iter_mut().zip(&*dense).for_each(|(x, &by)| *x = *x * by);
                    } else {
                        multiply(&mut row, edges, child);
                    }
                }
                add(self.weights.get(step), first as usize, &row[..size]);
                if is_read {
                    rows[step] = row;
                } else {
                    pool.give_back(row);
                }
            }
            for factor in factors {
                if factor.last_use_of_child {
                    pool.give_back(std::mem::take(&mut rows[factor.child as usize]));
                }
                if factor.last_use_of_shared {
                    pool.give_back(std::mem::take(&mut spread[factor.shared as usize]));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn add_sums(&self, targets: &Targets, out: &mut [f64], monitor: &Monitor) -> Result<()> {
        if self.steps.is_empty() {
            return Ok(());
        }
        let outputs = out.len() / targets.roots.len();
        let mut scores = vec![N::Sum::default(); outputs * targets.slots];
        self.sweep(
            targets,
            monitor,
            #[inline(always)]
            |weights, first, row| {
                for &(output, weight) in weights {
                    let scores = &mut scores[output as usize * targets.slots + first..];
                    scores.iter_mut().zip(row).for_each(|(s, &x)| *s = *s + weight * x.into());
                }
            },
        )?;
        for (scores, out) in
            scores.chunks_mut(targets.slots).zip(out.chunks_mut(targets.roots.len()))
        {
            for &(parent, child) in &targets.ascent {
                scores[parent as usize] = scores[parent as usize] + scores[child as usize];
            }
            for (out, &(root, scale)) in out.iter_mut().zip(&targets.roots) {
                *out += scores[root as usize].scaled(scale);
            }
        }
        Ok(())
    }

    /// Like `add_sums`, with the outputs across vector lanes. Faster when each has few queries.
    #[inline(always)]
    pub fn add_rows<F: Float>(
        &self,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        #[derive(Clone, Copy)]
        #[repr(align(64))]
        struct Lanes<N>([N; LANES]);

        if self.steps.is_empty() {
            return Ok(());
        }
        let zero = [N::default(); LANES];
        let mut scores = vec![Lanes(zero); targets.slots];
        self.sweep(
            targets,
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
        for &(parent, child) in &targets.ascent {
            let (Lanes(child), Lanes(parent)) =
                (scores[child as usize], &mut scores[parent as usize]);
            parent.iter_mut().zip(child).for_each(|(sum, score)| *sum = *sum + score);
        }
        let width = targets.roots.len();
        for (target, &(root, scale)) in targets.roots.iter().enumerate() {
            let values = &scores[root as usize].0;
            for (row, value) in out.chunks_exact_mut(width).zip(values) {
                row[target] += F::of(value.scaled(scale));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn multiply<N: Number>(row: &mut [N], edges: &[(u32, u32)], child: &[N]) {
    let one = N::from_f64(1.0);
    for &(parent, at) in edges {
        row[parent as usize] = row[parent as usize] * (one + child[at as usize]);
    }
}
