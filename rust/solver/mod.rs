//! Support vector machines with a bias, one or many at once. `tasks` gives each its yᵢ and bounds.
//!
//! ```text
//! maximise  Σ yᵢ βᵢ − ½ Σ βᵢ βⱼ K(i, j)    with Σ βᵢ = 0 and βᵢ between 0 and its bound
//! ```
//!
//! The solution is exact: training ends when no pair of examples, among all of them, violates
//! optimality by more than the tolerance. Most examples never matter, though, so the machines first
//! learn roughly from a growing share of them, and work only on those near the margin. Between such
//! stages one pass brings every gradient up to date, with each kernel row computed once for all the
//! machines.

mod active;
mod cache;
mod smo;
mod tasks;

use rayon::prelude::*;

use crate::Result;
use crate::examples::Examples;
use crate::float::{Float, LARGEST_SINGLE_TERM};
use crate::kernel::{Query, Space, Tile};
use crate::progress::Monitor;
use crate::table::Lists;
use active::Workshop;
use cache::Cache;
use smo::{Extremes, Variable};
pub use tasks::{Task, solve};

/// Up to this many examples, several machines do best with the whole kernel matrix.
const SHARED_MATRIX: usize = 3_000;
/// Each stage sees this many times the examples of the one before.
const GROWTH: usize = 3;
/// A handful of stages on all the examples is usual. This many means that rounding has won.
const MOST_STAGES: u8 = 100;
const SMALLEST_STAGE: usize = 1_024;
/// The gaps at which a stage ends: on part of the examples, and on all of them for the first time.
const ROUGH: [f64; 2] = [1.0, 0.2];

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub struct Settings {
    /// The bound on a negative example's multiplier. `None` is SVM-Light's default.
    pub c: Option<f64>,
    /// The bound for positives is `cost_factor * c`.
    pub cost_factor: f64,
    pub tolerance: f64,
    pub cache_mb: f64,
}

#[derive(Debug, PartialEq)]
pub struct Solution {
    /// The examples that are a support vector of some machine, in order.
    pub support: Vec<usize>,
    /// `α y` for each of those and each machine, row by row.
    pub coefficients: Vec<f64>,
    /// Added to each machine's sum to give its decision value.
    pub intercepts: Vec<f64>,
    pub objectives: Vec<f64>,
    pub c: f64,
    /// The largest violation left. Above the tolerance only if rounding errors stopped progress.
    pub gap: f64,
    pub cache_bytes: usize,
}

struct Problem {
    variables: Vec<Variable>,
    /// Each variable's y, which is its gradient while all multipliers are 0.
    aims: Vec<f64>,
    /// The multipliers that the gradients reflect.
    counted: Vec<f64>,
    /// Whether rounding errors keep it from reaching the tolerance.
    stuck: bool,
}

impl Problem {
    /// From each variable's y and bound.
    fn new(variables: impl Iterator<Item = (f64, f64)>) -> Self {
        let variable = |(aim, bound)| (Variable { beta: 0.0, bound, gradient: aim }, aim);
        let (variables, aims): (Vec<_>, Vec<_>) = variables.map(variable).unzip();
        Self { counted: vec![0.0; aims.len()], variables, aims, stuck: false }
    }

    fn objective(&self) -> f64 {
        self.variables
            .iter()
            .zip(&self.aims)
            .map(|(v, aim)| v.beta * (aim + v.gradient) / 2.0)
            .sum()
    }

    fn has_moved(&self) -> bool {
        self.variables.iter().zip(&self.counted).any(|(v, &counted)| v.beta != counted)
    }

    /// Makes the next update start from nothing, as examples that are new to it must.
    fn forget_gradients(&mut self) {
        self.counted.fill(0.0);
        self.variables.iter_mut().zip(&self.aims).for_each(|(v, &aim)| v.gradient = aim);
    }
}

/// Solves problems that have a variable for each example, and no bound beyond `highest_bound`.
fn solved(
    space: &Space<&Examples>,
    mut problems: Vec<Problem>,
    c: f64,
    highest_bound: f64,
    settings: Settings,
    monitor: &Monitor,
) -> Result<Solution> {
    let largest = space.rows().map(|row| space.bound(row).abs()).fold(0.0, f64::max);
    let is_single = highest_bound * largest <= LARGEST_SINGLE_TERM && settings.tolerance >= 1e-5;
    let optimize = if is_single { optimize::<f32> } else { optimize::<f64> };
    let cache_bytes = optimize(space, &mut problems, settings, monitor)?;

    let support: Vec<usize> =
        space.rows().filter(|&row| problems.iter().any(|p| p.variables[row].beta != 0.0)).collect();
    let betas = |row: usize| problems.iter().map(move |problem| problem.variables[row].beta);
    let extremes: Vec<_> =
        problems.iter().map(|problem| Extremes::of(&problem.variables)).collect();
    Ok(Solution {
        coefficients: support.iter().flat_map(|&row| betas(row)).collect(),
        support,
        intercepts: extremes.iter().zip(&problems).map(|(e, p)| e.bias(&p.variables)).collect(),
        objectives: problems.iter().map(Problem::objective).collect(),
        c,
        gap: extremes.iter().map(Extremes::gap).fold(0.0, f64::max),
        cache_bytes,
    })
}

/// Runs the stages, leaves every gradient up to date, and returns the cache's size in bytes.
fn optimize<F: Float>(
    space: &Space<&Examples>,
    problems: &mut [Problem],
    Settings { tolerance, cache_mb, .. }: Settings,
    monitor: &Monitor,
) -> Result<usize> {
    let (n, count) = (space.rows().len(), problems.len());
    let capacity = Cache::<F>::capacity(cache_mb);
    let whole = count > 1 && n <= SHARED_MATRIX.min(capacity);
    let mut workshop = Workshop { space, cache: Cache::<F>::default(), capacity, whole, monitor };
    let smaller = |&size: &usize| Some(size / GROWTH).filter(|&s| s >= SMALLEST_STAGE && !whole);
    let mut sizes: Vec<usize> = std::iter::successors(Some(n), smaller).collect();
    let mut seen = sizes.pop().unwrap_or(n);
    let mut tiles: Vec<Tile> = Vec::new();
    let mut full_stages = u8::from(sizes.is_empty());
    loop {
        let goal = match full_stages {
            0 => ROUGH[usize::from(seen == n)].max(tolerance),
            _ => tolerance,
        };
        for (index, problem) in problems.iter_mut().enumerate() {
            if !problem.stuck && full_stages < MOST_STAGES {
                let reached = workshop.solve(&mut problem.variables[..seen], goal)?;
                problem.stuck = !reached && full_stages > 0;
            }
            // A stage on all the examples takes about half of the time that is left.
            let stages = f64::from(full_stages) + (index + 1) as f64 / count as f64;
            monitor.report((seen as f64 / n as f64).powi(2) * (1.0 - 0.5f64.powf(stages)));
        }
        if full_stages > 0 && !problems.iter().any(Problem::has_moved) {
            return Ok(workshop.cache.bytes());
        }
        match sizes.pop() {
            Some(size) => {
                seen = size;
                problems.iter_mut().for_each(Problem::forget_gradients);
            }
            None => full_stages += 1,
        }
        let covered: usize = tiles.iter().map(|tile| tile.len).sum();
        tiles.extend(space.tiles(&(covered..seen).collect::<Vec<_>>(), monitor)?);
        let mut moved: Vec<_> = problems.iter_mut().filter(|p| p.has_moved()).collect();
        update_gradients(space, &tiles, &mut moved, monitor)?;
    }
}

/// Brings the gradients of the tiles' examples up to date, for all the problems in one pass.
fn update_gradients(
    space: &Space<&Examples>,
    tiles: &[Tile],
    problems: &mut [&mut Problem],
    monitor: &Monitor,
) -> Result<()> {
    let (mut rows, mut changes) = (Vec::new(), Lists::default());
    for row in space.rows() {
        let before = changes.items.len();
        for (output, problem) in (0..).zip(problems.iter_mut()) {
            let beta = problem.variables[row].beta;
            let change = beta - std::mem::replace(&mut problem.counted[row], beta);
            changes.items.extend((change != 0.0).then_some((output, change)));
        }
        if changes.items.len() > before {
            rows.push(row);
            changes.push([]);
        }
    }
    if rows.is_empty() {
        return Ok(());
    }
    let queries = rows.iter().zip(changes.iter()).map(|(&row, weights)| Query { row, weights });
    let queries = space.queries(&queries.collect::<Vec<_>>(), problems.len());
    let sums = tiles.par_iter().with_max_len(1).map(|tile| queries.sums(tile, monitor));
    let mut start = 0;
    for (tile, sums) in tiles.iter().zip(sums.collect::<Result<Vec<_>>>()?) {
        for (problem, sums) in problems.iter_mut().zip(sums.chunks(tile.len)) {
            problem.variables[start..].iter_mut().zip(sums).for_each(|(v, sum)| v.gradient -= sum);
        }
        start += tile.len;
    }
    Ok(())
}
