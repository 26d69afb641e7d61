//! Sequential minimal optimisation inside one working set, whose kernel matrix is at hand.
//!
//! Pairs are chosen with second-order information (Fan, Chen and Lin, 2005). The search runs
//! across vector lanes, often in `f32`; the caller keeps the true gradient in `f64` and corrects any drift.

use crate::float::Float;
use crate::progress::Monitor;
use crate::{Result, vectorized};

/// A signed multiplier `β = α y`, the bound on its far side from 0, and `y - Σ β K`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variable {
    pub beta: f64,
    pub bound: f64,
    pub gradient: f64,
}

impl Variable {
    #[inline(always)]
    pub fn can_rise(&self) -> bool {
        self.beta < self.bound.max(0.0)
    }

    #[inline(always)]
    pub fn can_fall(&self) -> bool {
        self.beta > self.bound.min(0.0)
    }

    pub fn is_free(&self) -> bool {
        self.can_rise() && self.can_fall()
    }
}

/// The highest gradient among variables that can rise, and the lowest among those that can fall.
pub struct Extremes {
    pub highest: f64,
    pub lowest: f64,
}

impl Extremes {
    pub fn of(variables: &[Variable]) -> Self {
        let (mut highest, mut lowest) = (f64::NEG_INFINITY, f64::INFINITY);
        for v in variables {
            highest = if v.can_rise() & (v.gradient > highest) { v.gradient } else { highest };
            lowest = if v.can_fall() & (v.gradient < lowest) { v.gradient } else { lowest };
        }
        Self { highest, lowest }
    }

    pub fn gap(&self) -> f64 {
        (self.highest - self.lowest).max(0.0)
    }

    /// The mean gradient of the free variables or, with none, the middle of what is feasible.
    pub fn bias(&self, variables: &[Variable]) -> f64 {
        let free = variables.iter().filter(|v| v.is_free());
        match free.fold((0.0, 0), |(sum, count), v| (sum + v.gradient, count + 1)) {
            (_, 0) if self.highest.is_infinite() => self.lowest,
            (_, 0) if self.lowest.is_infinite() => self.highest,
            (_, 0) => f64::midpoint(self.highest, self.lowest),
            (sum, count) => sum / f64::from(count),
        }
    }
}

/// The first index of the largest value, and that value.
#[inline(always)]
fn arg_max<F: Float>(values: &[F]) -> (usize, F) {
    let best = values.iter().map(|value| value.key()).fold(values[0].key(), Ord::max);
    let is_best = |value: &F| value.key() == best;
    let holds_it = |run: &[F; 32]| run.iter().fold(false, |any, value| any | is_best(value));
    let runs = values.as_chunks().0;
    let start = 32 * runs.iter().position(holds_it).unwrap_or(runs.len());
    let index = start + values[start..].iter().position(is_best).unwrap_or(0);
    (index, values[index])
}

/// Moves the `beta`s until no pair violates optimality by `tolerance`, or for a bounded number of
/// steps. Gradients are left as they were. `bias` is near the gradient of the free variables.
pub fn optimize<F: Float>(
    variables: &mut [Variable],
    kernel: &[F],
    bias: f64,
    tolerance: f64,
    monitor: &Monitor,
) -> Result<()> {
    let n = variables.len();
    let zero = F::default();
    let closed = |open: bool| if open { zero } else { F::of(f64::NEG_INFINITY) };
    // Centred, so that the variables which matter are near 0, where floats are precise.
    let mut gradients: Vec<F> = variables.iter().map(|v| F::of(v.gradient - bias)).collect();
    let mut rise: Vec<F> = variables.iter().map(|v| closed(v.can_rise())).collect();
    let mut fall: Vec<F> = variables.iter().map(|v| closed(v.can_fall())).collect();
    let diagonal: Vec<F> = (0..n).map(|i| kernel[i * n + i]).collect();
    // Stands in for the curvature between two identical examples.
    let largest = diagonal.iter().map(|&own| own.into()).fold(1e-20, f64::max);
    let floor = F::of(largest * if F::IS_DOUBLE { 1e-15 } else { 1e-9 });
    let mut scores: Vec<F> = gradients.iter().zip(&rise).map(|(&g, &open)| g + open).collect();
    vectorized!({
        let (gradients, scores) = (&mut gradients[..n], &mut scores[..n]);
        let (rise, fall, diagonal) = (&mut rise[..n], &mut fall[..n], &diagonal[..n]);
        for _ in 0..100 * n {
            monitor.check()?;
            let (i, highest) = arg_max(scores);
            let (row_i, own) = (&kernel[i * n..][..n], diagonal[i]);
            let curvature = |t: usize| {
                let value = own + diagonal[t] - (row_i[t] + row_i[t]);
                if value > floor { value } else { floor }
            };
            let mut gap = zero.key();
            for t in 0..n {
                let violation = highest - gradients[t] + fall[t];
                let violation = if violation > zero { violation } else { zero };
                gap = gap.max(violation.key());
                scores[t] = violation * violation / curvature(t);
            }
            if gap <= F::of(tolerance).key() {
                break;
            }
            let (j, gain) = arg_max(scores);
            if gain == zero {
                break;
            }
            let (top, bottom) = (variables[i].bound.max(0.0), variables[j].bound.min(0.0));
            let (room_i, room_j) = (top - variables[i].beta, variables[j].beta - bottom);
            let step: f64 = ((highest - gradients[j]) / curvature(j)).into();
            let step = step.min(room_i).min(room_j);
            variables[i].beta = if step == room_i { top } else { variables[i].beta + step };
            variables[j].beta = if step == room_j { bottom } else { variables[j].beta - step };
            for moved in [i, j] {
                rise[moved] = closed(variables[moved].can_rise());
                fall[moved] = closed(variables[moved].can_fall());
            }
            let (row_j, step) = (&kernel[j * n..][..n], F::of(step));
            for t in 0..n {
                gradients[t] -= step * (row_i[t] - row_j[t]);
                scores[t] = gradients[t] + rise[t];
            }
        }
        Ok(())
    })
}
