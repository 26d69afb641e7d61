//! The subset-tree kernel's sweep over a tile's nodes.
//!
//! No two trees are ever compared. The targets' distinct nodes are grouped by production. Each
//! distinct query node, children first, gets a *row*: its Δ with every node of its group. A row
//! starts as λ, and changes only where a child matches too.

use super::TreeKernel;
use super::groups::{Ascent, NONE, Reached, Targets};
use super::plan::{self, Held, Plan};
use super::scores::Sweep;
use crate::Result;
use crate::examples::Trees;
use crate::kernel::Query;
use crate::kernel::number::{Number, Wide};
use crate::progress::Monitor;

/// A factor costs one use to spread out, so it is shared only if its child has this many parents.
const FEWEST_PARENTS: u32 = 3;
/// A scattered multiplication costs about as much as this many vectorised ones.
const SCATTER_COST: usize = 24;

/// Weighted query trees whose values fit `N`.
pub struct Steps<N: Number> {
    plan: Plan<N::Sum>,
    /// Each row's value before any child counts.
    starts: Vec<N>,
}

impl<N: Number> Steps<N> {
    pub fn new(
        kernel: &TreeKernel,
        trees: &Trees,
        queries: &[&Query],
        outputs: usize,
        scales: &[Wide],
    ) -> Self {
        let roots = queries.iter().map(|query| trees.roots[query.row]);
        let reached = Reached::new(&trees.forest, roots, kernel.leaves);
        let groups = reached.nodes.iter().map(|&node| kernel.group(&trees.forest, node)).collect();
        let is_inner = |step: u32| reached.is_inner(&trees.forest, step);
        let decay = N::from_f64(kernel.decay);
        let mut starts = vec![decay; reached.nodes.len()];
        if !kernel.subsets {
            for (step, children) in reached.children.iter().enumerate() {
                let inner = children.iter().filter(|&&(_, child)| is_inner(child));
                starts[step] = inner.fold(decay, |own, &(_, child)| own * starts[child as usize]);
            }
        }
        let weights = plan::weights(&reached, queries, outputs, scales);
        let place = |position, child| (kernel.subsets && is_inner(child)).then_some(position);
        Self { plan: Plan::new(&reached, groups, weights, FEWEST_PARENTS, place), starts }
    }
}

impl<N: Number> Sweep<N> for (&Steps<N>, &Targets) {
    fn ascent(&self) -> Option<&Ascent> {
        (!self.0.starts.is_empty()).then_some(&self.1.ascent)
    }

    #[inline(always)]
    fn sweep(
        &self,
        monitor: &Monitor,
        mut add: impl FnMut(&[(u32, N::Sum)], usize, &[N]),
    ) -> Result<()> {
        let (Steps { plan, starts }, targets) = *self;
        let mut held = Held::new(plan);
        for (step, (group, &start)) in plan.groups.iter().zip(starts).enumerate() {
            monitor.check()?;
            let factors = plan.factors.get(step);
            if let Some(&(first, size)) = targets.groups.get(group) {
                let size = size as usize;
                let mut row = held.pool.filled(size, start);
                for factor in factors {
                    let Some(&link) = targets.links.get(&factor.link) else { continue };
                    let edges = targets.edges.get(link as usize);
                    let child = &held.rows[factor.child as usize][..];
                    // A factor that touches much of the row and will be used again, such as a
                    // predicate's path or a word's case, is spread out once and then vectorises.
                    if factor.shared != NONE && edges.len() * SCATTER_COST >= size {
                        let dense = &mut held.spread[factor.shared as usize];
                        if dense.is_empty() {
                            *dense = held.pool.filled(size, N::from_f64(1.0));
                            multiply(dense, edges, child);
                        }
                        row[..size].iter_mut().zip(&*dense).for_each(|(x, &by)| *x = *x * by);
                    } else {
                        multiply(&mut row, edges, child);
                    }
                }
                add(plan.weights.get(step), first as usize, &row[..size]);
                held.keep(plan, step, row);
            }
            held.release(factors);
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
