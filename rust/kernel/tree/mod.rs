//! The subset-tree kernel of Collins and Duffy (2002), between whole sets of trees.
//!
//! ```text
//! K(s, t) = Σ Δ(a, b)                      over the inner nodes a of s and b of t
//! Δ(a, b) = λ Πᵢ (1 + Δ(aᵢ, bᵢ))           if a and b have the same production, else 0
//! ```
//!
//! The subtree kernel is the special case in which only equal subtrees match.

mod groups;
mod norms;
mod steps;

use super::number::Wide;
use super::{Kernel, Query, Side};
use crate::examples::Trees;
use crate::float::{Float, LARGEST_DOUBLE, LARGEST_SINGLE};
use crate::forest::{Forest, NodeId};
use crate::progress::Monitor;
use crate::{Result, ensure, vectorized};
use groups::Targets;
use norms::Norms;
use steps::{LANES, Steps};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct TreeKernel {
    /// λ in the literature: a fragment of `p` productions weighs `decay^p`.
    pub decay: f64,
    /// Count subset trees (SST), or only complete subtrees (ST).
    pub subsets: bool,
}

impl TreeKernel {
    /// Only nodes of one group have fragments in common.
    #[inline(always)]
    fn group(&self, forest: &Forest, node: NodeId) -> u32 {
        if self.subsets { forest.production(node).0 } else { node.0 }
    }
}

/// Weighted query trees, each in the narrowest type that holds its values.
pub struct Queries {
    single: Steps<f32>,
    double: Steps<f64>,
    wide: Steps<Wide>,
}

impl Kernel for TreeKernel {
    type Column = Trees;
    type Queries = Queries;
    type Targets = Targets;
    /// The queries' number for each of the targets' groups.
    type Translation = Vec<Option<u32>>;

    fn rows_at_once(&self) -> usize {
        LANES
    }

    fn validate(&self) -> Result<()> {
        let decay = self.decay;
        ensure!((1e-6..=1e3).contains(&decay), Option, "decay is {decay}, not 1e-6 to 1000");
        Ok(())
    }

    fn own(&self, trees: &Trees, normalize: bool, monitor: &Monitor) -> Result<Vec<Option<Wide>>> {
        let own = Norms::new(&trees.forest, self).of(trees, monitor)?;
        ensure!(
            normalize || own.iter().all(|own| own.to_f64() < LARGEST_SINGLE),
            Input,
            "a tree's kernel value with itself is over {LARGEST_SINGLE:e}. Normalise the kernel"
        );
        Ok(own.into_iter().map(Some).collect())
    }

    fn translation(&self, targets: &Trees, queries: &Trees) -> Result<Self::Translation> {
        let find = if self.subsets { Forest::find_productions } else { Forest::find_nodes };
        Ok(find(&queries.forest, &targets.forest))
    }

    fn queries(&self, side: Side<Trees>, all: &[Query], outputs: usize, precise: bool) -> Queries {
        let (mut single, mut double, mut wide) = (Vec::new(), Vec::new(), Vec::new());
        for query in all {
            let size = side.own[query.row].to_f64();
            if size > LARGEST_DOUBLE {
                wide.push(query);
            } else if size > LARGEST_SINGLE || precise {
                double.push(query);
            } else {
                single.push(query);
            }
        }
        Queries {
            single: Steps::new(self, side.column, &single, outputs, side.scales),
            double: Steps::new(self, side.column, &double, outputs, side.scales),
            wide: Steps::new(self, side.column, &wide, outputs, side.scales),
        }
    }

    fn targets(
        &self,
        side: Side<Trees>,
        rows: &[usize],
        to: Option<&Self::Translation>,
    ) -> Targets {
        Targets::new(self, side.column, rows, side.scales, to.map(Vec::as_slice))
    }

    fn add_sums(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [f64],
        monitor: &Monitor,
    ) -> Result<()> {
        vectorized!(queries.single.add_sums(targets, out, monitor))?;
        vectorized!(queries.double.add_sums(targets, out, monitor))?;
        queries.wide.add_sums(targets, out, monitor)
    }

    fn add_rows<F: Float>(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        vectorized!(queries.single.add_rows(targets, out, monitor))?;
        vectorized!(queries.double.add_rows(targets, out, monitor))?;
        queries.wide.add_rows(targets, out, monitor)
    }
}
