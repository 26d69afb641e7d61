//! Classification and regression, as problems for the solver.

use super::{Problem, Settings, Solution, solved};
use crate::examples::Examples;
use crate::kernel::Space;
use crate::progress::Monitor;
use crate::{Result, ensure};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(pyo3::FromPyObject))]
pub enum Task {
    /// One machine for each class in `positives`, against all other examples.
    Classes { classes: Vec<u32>, positives: Vec<u32> },
    /// One machine, whose errors of up to `epsilon` cost nothing.
    Values { values: Vec<f64>, epsilon: f64 },
}

/// An example of weight `w` counts as `w` copies of it would. Without `weights`, each has 1.
pub fn solve(
    space: &Space<&Examples>,
    task: &Task,
    weights: Option<Vec<f64>>,
    settings: Settings,
    monitor: &Monitor,
) -> Result<Solution> {
    let Settings { cost_factor, tolerance, cache_mb, .. } = settings;
    let n = space.rows().len();
    let weights = weights.unwrap_or_else(|| vec![1.0; n]);
    let labels = match task {
        Task::Classes { classes, .. } => classes.len(),
        Task::Values { values, .. } => values.len(),
    };
    ensure!(n > 0, Input, "there are no examples to learn from");
    ensure!(labels == n, Input, "there are {n} examples but {labels} labels");
    ensure!(weights.len() == n, Input, "there are {n} examples but {} weights", weights.len());
    let fit = weights.iter().all(|weight| (0.0..=1e100).contains(weight));
    ensure!(fit, Input, "an example's weight must be a finite number, and not negative");
    let heaviest = weights.iter().copied().fold(0.0, f64::max);
    ensure!(heaviest > 0.0, Input, "every example's weight is zero");
    let c = settings.c.map_or_else(|| space.default_c(&weights, monitor), Ok)?;
    for (name, value) in [
        ("C", c),
        ("the cost factor", cost_factor),
        ("the tolerance", tolerance),
        ("the cache size", cache_mb),
    ] {
        ensure!(value > 0.0 && value.is_finite(), Option, "{name} must be above 0, not {value}");
    }
    let bounds = Bounds { c, cost_factor, weights, highest: c * cost_factor.max(1.0) * heaviest };
    match task {
        Task::Classes { classes, positives } => {
            ensure!(!positives.is_empty(), Input, "there is no class to learn");
            let problem = |&positive: &u32| {
                Problem::new(classes.iter().enumerate().map(|(row, &class)| {
                    if class == positive {
                        (1.0, bounds.upper(row))
                    } else {
                        (-1.0, bounds.lower(row))
                    }
                }))
            };
            solved(
                space,
                positives.iter().map(problem).collect(),
                c,
                bounds.highest,
                settings,
                monitor,
            )
        }
        Task::Values { values, epsilon } => {
            regress(space, values, *epsilon, &bounds, settings, monitor)
        }
    }
}

struct Bounds {
    c: f64,
    cost_factor: f64,
    weights: Vec<f64>,
    highest: f64,
}

impl Bounds {
    fn upper(&self, row: usize) -> f64 {
        self.cost_factor * self.c * self.weights[row]
    }

    fn lower(&self, row: usize) -> f64 {
        -self.c * self.weights[row]
    }
}

/// Each example has two variables, which pull the function up to its tube and down to it.
fn regress(
    space: &Space<&Examples>,
    values: &[f64],
    epsilon: f64,
    bounds: &Bounds,
    settings: Settings,
    monitor: &Monitor,
) -> Result<Solution> {
    ensure!((0.0..=1e100).contains(&epsilon), Option, "epsilon must be 0 or more, not {epsilon}");
    let fit = values.iter().all(|value| value.abs() <= 1e100);
    ensure!(fit, Input, "a value to learn is NaN, or beyond 1e100");
    // The solver's constants suit margins of 1, so it works in units of the values' deviation. A
    // power of two rounds nothing.
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = values.iter().map(|value| (value - mean).abs()).sum::<f64>() / count;
    let unit = 2f64.powi(deviation.max(settings.tolerance).log2().round() as i32);

    let twice = space.examples.select(&Vec::from_iter(space.rows().flat_map(|row| [row, row])))?;
    let mut doubled = Space::new(&twice, &space.parts, monitor)?;
    doubled.precise = space.precise;
    let variables = values.iter().enumerate().flat_map(|(row, value)| {
        [(value - epsilon, bounds.upper(row)), (value + epsilon, bounds.lower(row))]
    });
    let problem = Problem::new(variables.map(|(aim, bound)| (aim / unit, bound / unit)));
    let settings = Settings { tolerance: settings.tolerance / unit, ..settings };
    let found =
        solved(&doubled, vec![problem], bounds.c, bounds.highest / unit, settings, monitor)?;

    let mut betas = vec![0.0; values.len()];
    for (variable, beta) in found.support.iter().zip(&found.coefficients) {
        betas[variable / 2] += beta * unit;
    }
    let (support, coefficients) = betas.into_iter().enumerate().filter(|b| b.1 != 0.0).unzip();
    Ok(Solution {
        support,
        coefficients,
        intercepts: vec![found.intercepts[0] * unit],
        objectives: vec![found.objectives[0] * unit * unit],
        gap: found.gap * unit,
        ..found
    })
}
