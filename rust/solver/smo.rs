//! Sequential minimal optimisation inside one working set, whose kernel matrix is at hand.
//!
//! Pairs are chosen with second-order information (Fan, Chen and Lin, 2005). The search runs in
//! `f32` across vector lanes; the caller keeps the true gradient in `f64` and corrects any drift.

use crate::progress::Monitor;
use crate::{Result, vectorized};

/// Stands in for the curvature between two identical examples.
const MIN_CURVATURE: f32 = 1e-9;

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
fn arg_max(values: &[f32]) -> (usize, f32) {
    // As integers, which order like the floats and whose maximum vectorises.
    let key = |value: f32| {
        let bits = value.to_bits() as i32;
        bits ^ ((bits >> 31) & i32::MAX)
    };
    let best = values.iter().map(|&value| key(value)).fold(i32::MIN, i32::max);
    let is_best = |value: &f32| key(*value) == best;
    let holds_it = |run: &[f32; 32]| run.iter().fold(false, |any, value| any | is_best(value));
    let runs = values.as_chunks().0;
    let start = 32 * runs.iter().position(holds_it).unwrap_or(runs.len());
    let index = start + values[start..].iter().position(is_best).unwrap_or(0);
    (index, values[index])
}

/// Moves the `beta`s until no pair violates optimality by `tolerance`, or for a bounded number of
/// steps. Gradients are left as they were. `bias` is near the gradient of the free variables.
pub fn optimize(
    variables: &mut [Variable],
    kernel: &[f32],
    bias: f64,
    tolerance: f64,
    monitor: &Monitor,
) -> Result<()> {
    let n = variables.len();
    let closed = |open: bool| if open { 0.0 } else { f32::NEG_INFINITY };
    // Centred, so that the variables which matter are near 0, where `f32` is precise.
    let mut gradients: Vec<f32> = variables.iter().map(|v| (v.gradient - bias) as f32).collect();
    let mut rise: Vec<f32> = variables.iter().map(|v| closed(v.can_rise())).collect();
    let mut fall: Vec<f32> = variables.iter().map(|v| closed(v.can_fall())).collect();
    let diagonal: Vec<f32> = (0..n).map(|i| kernel[i * n + i]).collect();
    let floor =
        MIN_CURVATURE * diagonal.iter().fold(f32::MIN_POSITIVE / MIN_CURVATURE, |a, &b| a.max(b));
    let mut scores: Vec<f32> = gradients.iter().zip(&rise).map(|(g, open)| g + open).collect();
    vectorized!({
        let (gradients, scores) = (&mut gradients[..n], &mut scores[..n]);
        let (rise, fall, diagonal) = (&mut rise[..n], &mut fall[..n], &diagonal[..n]);
        for _ in 0..100 * n {
            monitor.check()?;
            let (i, highest) = arg_max(scores);
            let (row_i, own) = (&kernel[i * n..][..n], diagonal[i]);
            let curvature = |t: usize| {
                let value = own + diagonal[t] - 2.0 * row_i[t];
                if value > floor { value } else { floor }
            };
            let mut gap = 0;
            for t in 0..n {
                let violation = highest - gradients[t] + fall[t];
                let violation = if violation > 0.0 { violation } else { 0.0 };
                gap = gap.max(violation.to_bits());
                scores[t] = violation * violation / curvature(t);
            }
            if f64::from(f32::from_bits(gap)) <= tolerance {
                break;
            }
            let (j, gain) = arg_max(scores);
            if gain == 0.0 {
                break;
            }
            let (top, bottom) = (variables[i].bound.max(0.0), variables[j].bound.min(0.0));
            let (room_i, room_j) = (top - variables[i].beta, variables[j].beta - bottom);
            let step = f64::from((highest - gradients[j]) / curvature(j)).min(room_i).min(room_j);
            variables[i].beta = if step == room_i { top } else { variables[i].beta + step };
            variables[j].beta = if step == room_j { bottom } else { variables[j].beta - step };
            for moved in [i, j] {
                rise[moved] = closed(variables[moved].can_rise());
                fall[moved] = closed(variables[moved].can_fall());
            }
            let (row_j, step) = (&kernel[j * n..][..n], step as f32);
            for t in 0..n {
                gradients[t] -= step * (row_i[t] - row_j[t]);
                scores[t] = gradients[t] + rise[t];
            }
        }
        Ok(())
    })
}
