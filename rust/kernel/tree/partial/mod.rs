//! The partial tree kernel of Moschitti (2006), as SVM-Light-TK 1.5 computes it.
//!
//! ```text
//! K(s, t) = Σ Δ(a, b)                      over all the nodes a of s and b of t
//! Δ(a, b) = μ (λ² + Σᵢⱼ E(i, j))           if a and b have the same label, else 0
//! E(i, j) = Δ(aᵢ, bⱼ) (1 + Q(i, j))        the selections of children that end with aᵢ and bⱼ
//! Q(i, j) = Σ λ^(i-k-1 + j-l-1) E(k, l)    over k < i and l < j
//! ```
//!
//! So λ is paid for each child that a selection skips, and not for its whole span as the formula
//! is usually printed. All lengths of selection are summed at once, so a pair of nodes costs the
//! product of their numbers of children.
//!
//! A fragment can occur many times at one node, so Δ(a, b) is bounded only by the larger of Δ(a, a)
//! and Δ(b, b). Targets, like queries, are therefore sorted by the type that holds their values,
//! and each pair meets in the wider of its two.

mod layout;
mod norms;
mod sweep;

use rayon::prelude::*;

use super::groups::Reached;
use super::plan::{self, Plan};
use super::scores::{LANES, Sweep};
use super::{Precision, in_range};
use crate::examples::Trees;
use crate::float::Float;
use crate::kernel::number::{Number, Wide};
use crate::kernel::{Kernel, Query, Side};
use crate::progress::Monitor;
use crate::{Result, ensure, vectorized};
use layout::Layout;
use sweep::Meeting;

/// Queries that share their subtrees. A label's rows are long, so this bounds those held at once.
const RUN: usize = 2048;
/// A spread factor is no dearer to make than any other, so one more use repays keeping it.
const FEWEST_PARENTS: u32 = 2;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct PartialTreeKernel {
    /// λ in the literature.
    pub decay: f64,
    /// μ in the literature, which each node of a fragment pays.
    pub node_decay: f64,
    /// Whether a node alone is a fragment.
    pub lone_nodes: bool,
}

/// The kernel's numbers. A node pair's *value* is its term in K, and Δ is `value + missing`.
#[derive(Clone, Copy)]
struct Constants<N> {
    decay: N,
    node_decay: N,
    /// The value before any child counts.
    start: N,
    missing: N,
}

impl PartialTreeKernel {
    fn constants<N: Number>(&self) -> Constants<N> {
        let lone = self.node_decay * self.decay * self.decay;
        let (start, missing) = if self.lone_nodes { (lone, 0.0) } else { (0.0, lone) };
        let [decay, node_decay, start, missing] =
            [self.decay, self.node_decay, start, missing].map(N::from_f64);
        Constants { decay, node_decay, start, missing }
    }

    /// Each sort of queries against each sort of targets.
    fn meetings<'m>(
        &'m self,
        queries: &'m Queries,
        targets: &'m Targets,
    ) -> impl Iterator<Item = (Precision, Meeting<'m>)> {
        queries.iter().flat_map(move |(own, plans)| {
            targets.iter().map(move |(theirs, layout)| {
                (*own.max(theirs), Meeting { kernel: self, plans, layout })
            })
        })
    }
}

type Queries = Vec<(Precision, Vec<Plan<Wide>>)>;
type Targets = Vec<(Precision, Layout)>;

impl Kernel for PartialTreeKernel {
    type Column = Trees;
    type Queries = Queries;
    type Targets = Targets;
    /// The queries' number for each of the targets' labels.
    type Translation = Vec<Option<u32>>;

    fn rows_at_once(&self) -> usize {
        LANES
    }

    fn validate(&self) -> Result<()> {
        for (name, value) in [("decay", self.decay), ("node decay", self.node_decay)] {
            let fits = (1e-6..=1.0).contains(&value);
            ensure!(fits, Option, "the partial tree kernel's {name} is {value}, not 1e-6 to 1");
        }
        Ok(())
    }

    fn own(&self, trees: &Trees, normalize: bool, monitor: &Monitor) -> Result<Vec<Option<Wide>>> {
        in_range(norms::of(self, trees, monitor)?, normalize)
    }

    fn translation(&self, targets: &Trees, queries: &Trees) -> Result<Self::Translation> {
        Ok(queries.forest.find_symbols(&targets.forest))
    }

    fn queries(&self, side: Side<Trees>, all: &[Query], outputs: usize, precise: bool) -> Queries {
        let Trees { forest, roots } = side.column;
        let plan = |queries: &[&Query]| {
            let reached = Reached::new(forest, queries.iter().map(|query| roots[query.row]), true);
            let labels = reached.nodes.iter().map(|&node| forest.symbol_of(node).0).collect();
            let weights = plan::weights(&reached, queries, outputs, side.scales);
            // A child may match one in any position.
            Plan::new(&reached, labels, weights, FEWEST_PARENTS, |_, _| Some(0))
        };
        let sorts = Precision::ALL.into_iter().zip(Precision::sorted(all, side.own, precise));
        let sorts = sorts.filter(|(_, queries)| !queries.is_empty());
        sorts.map(|(sort, queries)| (sort, queries.par_chunks(RUN).map(plan).collect())).collect()
    }

    fn targets(
        &self,
        side: Side<Trees>,
        rows: &[usize],
        to: Option<&Self::Translation>,
    ) -> Targets {
        let layout = |sort: Precision| {
            let belongs = |row: usize| Precision::of(side.own[row]) == sort;
            rows.iter().any(|&row| belongs(row)).then(|| {
                let roots = rows.iter().map(|&row| side.column.roots[row].filter(|_| belongs(row)));
                let reached = Reached::new(&side.column.forest, roots, true);
                (sort, Layout::new(&reached, &side, rows, to.map(Vec::as_slice)))
            })
        };
        Precision::ALL.into_iter().filter_map(layout).collect()
    }

    fn add_sums(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [f64],
        monitor: &Monitor,
    ) -> Result<()> {
        self.meetings(queries, targets).try_for_each(|(precision, meeting)| match precision {
            Precision::Single => vectorized!(Sweep::<f32>::add_sums(&meeting, out, monitor)),
            Precision::Double => vectorized!(Sweep::<f64>::add_sums(&meeting, out, monitor)),
            Precision::Wide => Sweep::<Wide>::add_sums(&meeting, out, monitor),
        })
    }

    fn add_rows<F: Float>(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        self.meetings(queries, targets).try_for_each(|(precision, meeting)| match precision {
            Precision::Single => vectorized!(Sweep::<f32>::add_rows(&meeting, out, monitor)),
            Precision::Double => vectorized!(Sweep::<f64>::add_rows(&meeting, out, monitor)),
            Precision::Wide => Sweep::<Wide>::add_rows(&meeting, out, monitor),
        })
    }
}
