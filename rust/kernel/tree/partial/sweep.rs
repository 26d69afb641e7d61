//! The partial tree kernel's sweep over a tile's nodes.
//!
//! Each distinct query node, children first, gets a *row*: its value with every target node of its
//! label. Its children take turns. A child's own row is *spread* into the cells of the target
//! children that have its label, and one step of the recurrence then runs over whole blocks.
//!
//! The short cuts below add the same numbers in the same order, so which of them a tile takes
//! never shows in a result.

use super::layout::{Edge, Layout};
use super::{Constants, PartialTreeKernel};
use crate::Result;
use crate::kernel::number::{Number, Wide};
use crate::kernel::tree::groups::{Ascent, NONE};
use crate::kernel::tree::plan::{Held, Plan};
use crate::kernel::tree::scores::{LANES, Sweep};
use crate::progress::Monitor;

/// Following an edge costs about as much as this many cells of a block.
const SCATTER_COST: usize = 8;

pub struct Meeting<'m> {
    pub kernel: &'m PartialTreeKernel,
    pub plans: &'m [Plan<Wide>],
    pub layout: &'m Layout,
}

/// Where a row's values start: on a cache line, for which it has `LANES` to spare.
#[inline(always)]
fn start<N>(row: &[N]) -> usize {
    row.as_ptr().align_offset(64) % LANES
}

#[inline(always)]
fn values<N>(row: &mut [N], size: usize) -> &mut [N] {
    let start = start(row);
    &mut row[start..][..size]
}

impl<N: Number> Sweep<N> for Meeting<'_> {
    fn ascent(&self) -> Option<&Ascent> {
        Some(&self.layout.ascent)
    }

    #[inline(always)]
    fn sweep(
        &self,
        monitor: &Monitor,
        mut add: impl FnMut(&[(u32, N::Sum)], usize, &[N]),
    ) -> Result<()> {
        let (layout, constants) = (self.layout, self.kernel.constants::<N>());
        let (mut weights, mut linked) = (Vec::new(), Vec::new());
        let longest = layout.groups.values().map(|group| group.cells).max().unwrap_or(0);
        let mut earlier = vec![N::default(); longest + LANES];
        let mut unshared = earlier.clone();
        for plan in self.plans {
            let mut held = Held::<N>::new(plan);
            for (step, label) in plan.groups.iter().enumerate() {
                let factors = plan.factors.get(step);
                let Some(group) = layout.groups.get(label) else {
                    held.release(factors);
                    continue;
                };
                let size = group.size.next_multiple_of(LANES);
                let mut whole = held.pool.take(size + LANES);
                let row = values(&mut whole, size);
                row.fill(constants.start);

                linked.clear();
                linked.extend(factors.iter().enumerate().filter_map(|(position, factor)| {
                    Some((position, layout.edges.get(*layout.links.get(&factor.link)? as usize)))
                }));
                let earlier = values(&mut earlier, group.cells);
                for (turn, &(position, edges)) in linked.iter().enumerate() {
                    monitor.check()?;
                    let (is_first, is_last) = (turn == 0, turn + 1 == linked.len());
                    if !is_first {
                        // The children between match nothing, and only widen the gap.
                        for _ in linked[turn - 1].0 + 1..position {
                            earlier.iter_mut().for_each(|sum| *sum = constants.decay * *sum);
                        }
                    }
                    let factor = &factors[position];
                    let child = &held.rows[factor.child as usize];
                    let child = &child[start(child)..];
                    let cells =
                        if factor.shared != NONE && edges.len() * SCATTER_COST >= group.cells {
                            let kept = &mut held.spread[factor.shared as usize];
                            if kept.is_empty() {
                                *kept = held.pool.take(group.cells + LANES);
                                constants.spread(values(kept, group.cells), edges, child);
                            }
                            values(kept, group.cells)
                        } else if is_last {
                            constants.finish(row, edges, child, (!is_first).then_some(earlier));
                            continue;
                        } else {
                            let cells = values(&mut unshared, group.cells);
                            constants.spread(cells, edges, child);
                            cells
                        };
                    let widths = layout.widths.get(group.number);
                    match (is_first, is_last) {
                        (true, true) => constants.step::<true, true>(row, widths, cells, earlier),
                        (true, false) => constants.step::<true, false>(row, widths, cells, earlier),
                        (false, true) => constants.step::<false, true>(row, widths, cells, earlier),
                        (false, false) => {
                            constants.step::<false, false>(row, widths, cells, earlier)
                        }
                    }
                }
                weights.clear();
                let own = plan.weights.get(step).iter();
                weights.extend(own.map(|&(output, weight)| (output, N::Sum::from_wide(weight))));
                add(&weights, group.first, &row[..group.size]);
                held.keep(plan, step, whole);
                held.release(factors);
            }
        }
        Ok(())
    }
}

impl<N: Number> Constants<N> {
    /// Sets each cell to its Δ with the query's child.
    #[inline(always)]
    fn spread(&self, cells: &mut [N], edges: &[Edge], child: &[N]) {
        cells.fill(N::default());
        for edge in edges {
            cells[edge.cell as usize] = child[edge.child as usize] + self.missing;
        }
    }

    /// One child's turn. `earlier` holds Q, which is 0 for the first and unused after the last.
    #[inline(always)]
    fn step<const FIRST: bool, const LAST: bool>(
        &self,
        row: &mut [N],
        widths: &[u32],
        cells: &[N],
        earlier: &mut [N],
    ) {
        let (one, Self { decay, node_decay, .. }) = (N::from_f64(1.0), *self);
        let mut cells = cells.as_chunks::<LANES>().0.iter().zip(earlier.as_chunks_mut::<LANES>().0);
        for (block, &width) in row.as_chunks_mut::<LANES>().0.iter_mut().zip(widths) {
            // `left` sums this turn's E at the positions before, each decayed by its distance.
            let (mut sums, mut left) = (*block, [N::default(); LANES]);
            for (&deltas, earlier) in cells.by_ref().take(width as usize) {
                let ends =
                    if FIRST { deltas } else { lanes(deltas, *earlier, |d, q| d * (one + q)) };
                sums = lanes(sums, ends, |sum, end| sum + node_decay * end);
                if !LAST {
                    *earlier =
                        if FIRST { left } else { lanes(*earlier, left, |q, l| decay * q + l) };
                    left = lanes(left, ends, |left, end| decay * left + end);
                }
            }
            *block = sums;
        }
    }

    /// The last child's turn, at only the cells where it matches.
    #[inline(always)]
    fn finish(&self, row: &mut [N], edges: &[Edge], child: &[N], earlier: Option<&[N]>) {
        let (one, Self { node_decay, missing, .. }) = (N::from_f64(1.0), *self);
        for edge in edges {
            let delta = child[edge.child as usize] + missing;
            let end = earlier.map_or(delta, |earlier| delta * (one + earlier[edge.cell as usize]));
            row[edge.parent as usize] = row[edge.parent as usize] + node_decay * end;
        }
    }
}

#[inline(always)]
fn lanes<N: Copy>(mut a: [N; LANES], b: [N; LANES], join: impl Fn(N, N) -> N) -> [N; LANES] {
    for lane in 0..LANES {
        a[lane] = join(a[lane], b[lane]);
    }
    a
}
