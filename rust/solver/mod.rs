//! The soft-margin SVM with a bias, for one class against the rest or for many at once.
//!
//! ```text
//! maximise  Σ yᵢ βᵢ − ½ Σ βᵢ βⱼ K(i, j)    with Σ βᵢ = 0 and βᵢ between 0 and yᵢ Cᵢ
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

use rayon::prelude::*;

use crate::examples::Examples;
use crate::kernel::{Query, Space, Tile};
use crate::progress::Monitor;
use crate::table::Lists;
use crate::{Result, ensure};
use active::Active;
use cache::Cache;
use smo::Variable;

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(format!("T_{name}")).map_or(default, |v| v.parse().unwrap())
}

/// Up to this many examples, several machines do best with the whole kernel matrix.
const SHARED_MATRIX: usize = 3_000;

#[derive(Clone, Copy, Debug)]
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

/// The highest gradient among variables that can rise, and the lowest among those that can fall.
struct Extremes {
    highest: f64,
    lowest: f64,
}

impl Extremes {
    fn of(variables: &[Variable]) -> Self {
        let (mut highest, mut lowest) = (f64::NEG_INFINITY, f64::INFINITY);
        for v in variables {
            highest = if v.can_rise() & (v.gradient > highest) { v.gradient } else { highest };
            lowest = if v.can_fall() & (v.gradient < lowest) { v.gradient } else { lowest };
        }
        Self { highest, lowest }
    }

    fn gap(&self) -> f64 {
        (self.highest - self.lowest).max(0.0)
    }

    /// The mean gradient of the free variables or, with none, the middle of what is feasible.
    fn bias(&self, variables: &[Variable]) -> f64 {
        let free = variables.iter().filter(|v| v.is_free());
        match free.fold((0.0, 0), |(sum, count), v| (sum + v.gradient, count + 1)) {
            (_, 0) if self.highest.is_infinite() => self.lowest,
            (_, 0) if self.lowest.is_infinite() => self.highest,
            (_, 0) => f64::midpoint(self.highest, self.lowest),
            (sum, count) => sum / f64::from(count),
        }
    }
}

struct Problem {
    variables: Vec<Variable>,
    /// The multipliers that the gradients reflect.
    counted: Vec<f64>,
    stuck: bool,
}

/// Trains one machine for each class in `positives`, against all other examples.
pub fn solve(
    space: &Space<&Examples>,
    classes: &[u32],
    positives: &[u32],
    settings: Settings,
    monitor: &Monitor,
) -> Result<Solution> {
    let Settings { cost_factor, tolerance, cache_mb, .. } = settings;
    let (n, c) = (space.rows().len(), settings.c.unwrap_or_else(|| space.default_c()));
    ensure!(n > 0, Input, "there are no examples to learn from");
    ensure!(classes.len() == n, Input, "there are {n} examples but {} labels", classes.len());
    ensure!(!positives.is_empty(), Input, "there is no class to learn");
    for (name, value) in [
        ("C", c),
        ("the cost factor", cost_factor),
        ("the tolerance", tolerance),
        ("the cache size", cache_mb),
    ] {
        ensure!(value > 0.0 && value.is_finite(), Option, "{name} must be above 0, not {value}");
    }
    let problem = |&positive: &u32| {
        let variable = |&class: &u32| {
            let bound = if class == positive { cost_factor * c } else { -c };
            Variable { beta: 0.0, bound, gradient: bound.signum() }
        };
        Problem {
            variables: classes.iter().map(variable).collect(),
            counted: vec![0.0; n],
            stuck: false,
        }
    };
    let mut problems: Vec<Problem> = positives.iter().map(problem).collect();

    let shared = problems.len() > 1 && n <= SHARED_MATRIX;
    let working_set =
        Cache::capacity(cache_mb).min(if shared { n } else { tune("W", 2048.0) as usize });
    let mut cache = Cache::default();
    let mut active = Active { space, cache: &mut cache, working_set, monitor };

    let growth = tune("GROW", 4.0) as usize;
    let mut stages = vec![n];
    while !shared && stages[stages.len() - 1] > growth * 1024 {
        stages.push(stages[stages.len() - 1] / growth);
    }
    let mut tiles = Vec::new();
    let mut seen = stages.pop().unwrap_or(n);
    let mut goal = if stages.is_empty() { tolerance } else { tune("ROUGH", 0.3).max(tolerance) };
    let mut pass = 0;
    loop {
        let count = problems.len() as f64;
        let mut open = Vec::new();
        for (index, problem) in problems.iter_mut().enumerate() {
            let variables = &mut problem.variables[..seen];
            if !problem.stuck && Extremes::of(variables).gap() > tolerance {
                problem.stuck = !active.solve(variables, goal)? && goal == tolerance;
            }
            // Each stage on all the examples takes about half of the time that is left.
            let done = f64::from(pass) + (index + 1) as f64 / count;
            monitor.report((seen as f64 / n as f64) * (1.0 - 0.5f64.powf(done)));
            if !stages.is_empty()
                || problem.variables.iter().zip(&problem.counted).any(|(v, &b)| v.beta != b)
            {
                open.push(problem);
            }
        }
        if open.is_empty() && goal == tolerance {
            break;
        }
        let mut from = 0;
        if let Some(next) = stages.pop() {
            from = seen;
            seen = next;
            if stages.is_empty() {
                goal = tune("MID", 0.2).max(tolerance);
            }
        } else {
            goal = tolerance;
            pass += 1;
        }
        let t0 = std::time::Instant::now();
        if from > 0 {
            for problem in &mut open {
                problem.counted.fill(0.0);
                problem.variables.iter_mut().for_each(|v| v.gradient = v.bound.signum());
            }
        }
        let covered: usize = tiles.iter().map(|tile: &Tile| tile.len).sum();
        tiles.extend(space.tiles(&(covered..seen).collect::<Vec<_>>(), monitor)?);
        update_gradients(space, &tiles, &mut open, monitor)?;
        if tune("LOG", 0.0) > 0.0 {
            eprintln!(
                "pass over {seen} for {} {:?}; violators {}",
                open.len(),
                t0.elapsed(),
                open.first().map_or(0, |p| {
                    let v = &p.variables[..seen];
                    let b = Extremes::of(v).bias(v);
                    v.iter()
                        .filter(|v| {
                            v.can_rise() && v.gradient > b + tolerance
                                || v.can_fall() && v.gradient < b - tolerance
                        })
                        .count()
                })
            );
        }
    }

    let support: Vec<usize> =
        (0..n).filter(|&row| problems.iter().any(|p| p.variables[row].beta != 0.0)).collect();
    let betas = |row: usize| problems.iter().map(move |problem| problem.variables[row].beta);
    let objective = |v: &Variable| v.beta * (v.bound.signum() + v.gradient) / 2.0;
    let extremes: Vec<_> =
        problems.iter().map(|problem| Extremes::of(&problem.variables)).collect();
    Ok(Solution {
        coefficients: support.iter().flat_map(|&row| betas(row)).collect(),
        support,
        intercepts: extremes.iter().zip(&problems).map(|(e, p)| e.bias(&p.variables)).collect(),
        objectives: problems.iter().map(|p| p.variables.iter().map(objective).sum()).collect(),
        c,
        gap: extremes.iter().map(Extremes::gap).fold(0.0, f64::max),
        cache_bytes: cache.bytes(),
    })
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
