//! The subset-tree kernel of Collins and Duffy (2002), between whole sets of trees.
//!
//! ```text
//! K(s, t) = Σ Δ(a, b)                      over the inner nodes a of s and b of t
//! Δ(a, b) = λ Πᵢ (1 + Δ(aᵢ, bᵢ))           if a and b have the same production, else 0
//! ```
//!
//! The subtree kernel is the special case in which only equal subtrees match. With `leaves`, each
//! pair of equal leaves adds λ too. `partial` has the partial tree kernel.

mod groups;
mod norms;
mod partial;
mod plan;
mod scores;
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
pub use partial::PartialTreeKernel;
use scores::{LANES, Sweep};
use steps::Steps;

/// The narrowest type that holds a tree's values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Single,
    Double,
    Wide,
}

impl Precision {
    const ALL: [Self; 3] = [Self::Single, Self::Double, Self::Wide];

    fn of(own: Wide) -> Self {
        match own.to_f64() {
            ..=LARGEST_SINGLE => Self::Single,
            ..=LARGEST_DOUBLE => Self::Double,
            _ => Self::Wide,
        }
    }

    /// The queries of each type. If they must be `precise`, none is single.
    fn sorted<'q>(all: &'q [Query], own: &[Wide], precise: bool) -> [Vec<&'q Query<'q>>; 3] {
        let least = if precise { Self::Double } else { Self::Single };
        let mut sorted = [const { Vec::new() }; 3];
        all.iter()
            .for_each(|query| sorted[Self::of(own[query.row]).max(least) as usize].push(query));
        sorted
    }
}

/// Trees' values with themselves, if they fit `f32` or will be normalised.
fn in_range(own: Vec<Wide>, normalize: bool) -> Result<Vec<Option<Wide>>> {
    ensure!(
        normalize || own.iter().all(|own| own.to_f64() < LARGEST_SINGLE),
        Input,
        "a tree's kernel value with itself is over {LARGEST_SINGLE:e}. Normalise the kernel"
    );
    Ok(own.into_iter().map(Some).collect())
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct TreeKernel {
    /// λ in the literature: a fragment of `p` productions weighs `decay^p`.
    pub decay: f64,
    /// Count subset trees (SST), or only complete subtrees (ST).
    pub subsets: bool,
    /// Whether a leaf alone is a fragment too.
    pub leaves: bool,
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
        in_range(Norms::new(&trees.forest, self).of(trees, monitor)?, normalize)
    }

    fn translation(&self, targets: &Trees, queries: &Trees) -> Result<Self::Translation> {
        let find = if self.subsets { Forest::find_productions } else { Forest::find_nodes };
        Ok(find(&queries.forest, &targets.forest))
    }

    fn queries(&self, side: Side<Trees>, all: &[Query], outputs: usize, precise: bool) -> Queries {
        let [single, double, wide] = Precision::sorted(all, side.own, precise);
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
        vectorized!((&queries.single, targets).add_sums(out, monitor))?;
        vectorized!((&queries.double, targets).add_sums(out, monitor))?;
        (&queries.wide, targets).add_sums(out, monitor)
    }

    fn add_rows<F: Float>(
        &self,
        queries: &Queries,
        targets: &Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()> {
        vectorized!((&queries.single, targets).add_rows(out, monitor))?;
        vectorized!((&queries.double, targets).add_rows(out, monitor))?;
        (&queries.wide, targets).add_rows(out, monitor)
    }
}
