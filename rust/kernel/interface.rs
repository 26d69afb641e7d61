//! What a kernel must provide. Weights, normalisation, products, tiles and threads come for free.

use super::number::Wide;
use crate::Result;
use crate::examples::Column;
use crate::float::Float;
use crate::progress::Monitor;
use crate::table::Lists;

/// One example's weights in some outputs.
pub struct Query<'w> {
    pub row: usize,
    pub weights: &'w [(u32, f64)],
}

/// A column of examples, with what one part knows of each.
pub struct Side<'s, C> {
    pub column: &'s C,
    /// The unweighted, unnormalised kernel value with itself.
    pub own: &'s [Wide],
    /// The factor that weighs and normalises its side of a kernel value.
    pub scales: &'s [Wide],
}

/// For a kernel whose values fit `f64`.
impl<C> Side<'_, C> {
    pub fn scales_of(&self, rows: &[usize]) -> Vec<f64> {
        rows.iter().map(|&row| self.scales[row].to_f64()).collect()
    }

    /// Each query's weights, times its scale.
    pub fn scaled_weights(&self, queries: &[Query]) -> Lists<(u32, f64)> {
        let mut scaled = Lists::default();
        for &Query { row, weights } in queries {
            let scale = self.scales[row].to_f64();
            scaled.push(weights.iter().map(|&(output, weight)| (output, weight * scale)));
        }
        scaled
    }
}

/// A kernel's settings, and its work on whole sets of examples.
///
/// What it adds for a query `q` and a target `t` is `weight(q) scale(q) k(q, t) scale(t)`. No result
/// may depend on the number of threads.
pub trait Kernel {
    type Column: Column;
    /// Weighted examples, ready to meet any number of `Targets`.
    type Queries: Send + Sync + 'static;
    type Targets: Send + Sync + 'static;
    /// What targets need in order to meet queries from another set of examples.
    type Translation: Send + Sync + 'static;

    /// The most outputs that `add_rows` is given.
    fn rows_at_once(&self) -> usize;

    /// Refuses settings that are out of range.
    fn validate(&self) -> Result<()>;

    /// Each example's value with itself, or `None` if all its values are to be 0.
    fn own(
        &self,
        column: &Self::Column,
        normalize: bool,
        monitor: &Monitor,
    ) -> Result<Vec<Option<Wide>>>;

    /// The value of any example with one that has nothing, for SVM-Light's default C.
    fn origin(&self) -> f64 {
        0.0
    }

    fn translation(
        &self,
        targets: &Self::Column,
        queries: &Self::Column,
    ) -> Result<Self::Translation>;

    /// With `double`, `f32` is not precise enough.
    fn queries(
        &self,
        side: Side<Self::Column>,
        queries: &[Query],
        outputs: usize,
        double: bool,
    ) -> Self::Queries;

    /// Without a `translation`, the queries will come from the same column.
    fn targets(
        &self,
        side: Side<Self::Column>,
        rows: &[usize],
        translation: Option<&Self::Translation>,
    ) -> Self::Targets;

    /// Adds the sums over the queries to `out[output * targets + target]`.
    fn add_sums(
        &self,
        queries: &Self::Queries,
        targets: &Self::Targets,
        out: &mut [f64],
        monitor: &Monitor,
    ) -> Result<()>;

    /// The same, where each output has one query or a few.
    fn add_rows<F: Float>(
        &self,
        queries: &Self::Queries,
        targets: &Self::Targets,
        out: &mut [F],
        monitor: &Monitor,
    ) -> Result<()>;
}
