//! One machine's problem, shrunk to the examples near its margin.
//!
//! Each round picks a working set, optimises it, and updates the other gradients in one batch. The
//! constants were chosen on the problems of `benchmarks/core.py` and `benchmarks/peers.py`.

use rayon::prelude::*;

use super::cache::Cache;
use super::smo::{self, Extremes, Variable};
use crate::Result;
use crate::examples::Examples;
use crate::float::Float;
use crate::kernel::{Query, Space, Tile};
use crate::progress::Monitor;

/// Rounds without a smaller gap after which rounding errors are taken to have won.
const PATIENCE: usize = 2_000;
const SMALLEST_WORKING_SET: usize = 256;
const LARGEST_WORKING_SET: usize = 2_048;
/// How far from wanting to move a variable may be and still stay active: half the gap, within these.
/// Less drops variables that the next stage must bring back, and more makes every update dearer.
const NEAREST_REACH: f64 = 0.03;
const FARTHEST_REACH: f64 = 0.3;
/// For a rare class nearly every example is near the margin, so those whose multiplier is still 0
/// are rationed: this many for each support vector, but enough to fill the largest working set.
const NEWCOMERS_PER_VECTOR: usize = 6;
const FEWEST_NEWCOMERS: usize = 3_000;
/// New tiles cost about as much as a round, so only a cut to under this share is worth them.
const WORTHWHILE_PERCENT: usize = 60;

/// What stays the same from one machine and stage to the next.
pub struct Workshop<'a, F> {
    pub space: &'a Space<&'a Examples>,
    pub cache: Cache<F>,
    /// The most members that the cache may have.
    pub capacity: usize,
    /// Whether the working set is every example, so that the cache is filled only once.
    pub whole: bool,
    pub monitor: &'a Monitor,
}

/// The examples still in play, in order.
struct Active {
    rows: Vec<usize>,
    variables: Vec<Variable>,
    /// Cover `rows`, once an update has needed them.
    tiles: Vec<Tile>,
    /// The last working set's rows, newest first.
    recent: Vec<usize>,
    /// Near the gradient of the free variables, and between the extremes.
    bias: f64,
}

impl<F: Float> Workshop<'_, F> {
    /// Brings the examples near the margin within `tolerance` of optimality, and returns whether it
    /// could. Only the `beta`s of `all` change.
    pub fn solve(&mut self, all: &mut [Variable], tolerance: f64) -> Result<bool> {
        let mut active = Active {
            rows: (0..all.len()).collect(),
            variables: all.to_vec(),
            tiles: Vec::new(),
            recent: Vec::new(),
            bias: Extremes::of(all).bias(all),
        };
        let (mut best, mut stale) = (f64::INFINITY, 0);
        loop {
            let extremes = Extremes::of(&active.variables);
            let gap = extremes.gap();
            (best, stale) = if gap < best { (gap, 0) } else { (best, stale + 1) };
            if gap <= tolerance || stale > PATIENCE {
                return Ok(gap <= tolerance);
            }
            active.bias = active.bias.clamp(extremes.lowest, extremes.highest);
            if active.rows.len() > self.working_set(active.rows.len()) {
                active.shrink(&extremes);
            }
            active.select(self.working_set(active.rows.len()));
            self.cache.load(&active.recent, self.space, self.monitor)?;

            let place = |row| active.rows.binary_search(row).expect("members are active");
            let places: Vec<usize> = self.cache.members.iter().map(place).collect();
            let mut chosen: Vec<_> = places.iter().map(|&place| active.variables[place]).collect();
            // Precision inside a working set is wasted while the examples outside it disagree.
            let rough = if places.len() < active.rows.len() { 0.1 * gap } else { 0.0 };
            let goal = rough.max(tolerance / 2.0);
            smo::optimize(&mut chosen, &self.cache.matrix, active.bias, goal, self.monitor)?;

            let mut moves = Vec::new();
            for (member, (&place, new)) in places.iter().zip(&chosen).enumerate() {
                let old = std::mem::replace(&mut active.variables[place].beta, new.beta);
                all[active.rows[place]].beta = new.beta;
                moves.extend((new.beta != old).then_some((member, [(0, new.beta - old)])));
            }
            if moves.is_empty() {
                return Ok(false);
            }
            self.update(&mut active, &places, moves)?;
            let chosen: Vec<_> = places.iter().map(|&place| active.variables[place]).collect();
            active.bias = Extremes::of(&chosen).bias(&chosen);
        }
    }

    /// A move costs a row of the working set's matrix and a term in each active gradient, while a
    /// larger set needs fewer moves. The best size grows with the root of the active count.
    fn working_set(&self, active: usize) -> usize {
        let balanced = (7 * active.isqrt()).clamp(SMALLEST_WORKING_SET, LARGEST_WORKING_SET);
        if self.whole { active } else { balanced.min(self.capacity) }
    }

    /// Updates the active gradients for the moves of some of the cache's members.
    fn update(
        &self,
        active: &mut Active,
        places: &[usize],
        mut moves: Vec<(usize, [(u32, f64); 1])>,
    ) -> Result<()> {
        let Active { rows, variables, tiles, .. } = active;
        if places.len() == rows.len() {
            let mut sums = vec![0.0; rows.len()];
            for (member, [(_, change)]) in moves {
                let row = &self.cache.matrix[member * rows.len()..];
                sums.iter_mut().zip(row).for_each(|(sum, &k)| *sum += change * k.into());
            }
            places.iter().zip(sums).for_each(|(&place, sum)| variables[place].gradient -= sum);
            return Ok(());
        }
        let members = &self.cache.members;
        moves.sort_unstable_by_key(|&(member, _)| members[member]);
        let queries =
            moves.iter().map(|(member, weights)| Query { row: members[*member], weights });
        let queries = self.space.queries(&queries.collect::<Vec<_>>(), 1);
        if tiles.is_empty() {
            *tiles = self.space.tiles(rows, self.monitor)?;
        }
        let pieces = variables.par_chunks_mut(tiles[0].len).zip(&*tiles).with_max_len(1);
        pieces.try_for_each(|(variables, tile)| {
            let sums = queries.sums(tile, self.monitor)?;
            variables.iter_mut().zip(sums).for_each(|(v, sum)| v.gradient -= sum);
            Ok(())
        })
    }
}

impl Active {
    /// Drops the variables that sit at a bound, well away from wanting to leave it.
    fn shrink(&mut self, extremes: &Extremes) {
        let slack = |v: &Variable| {
            let rise = if v.can_rise() { self.bias - v.gradient } else { f64::INFINITY };
            if v.can_fall() { rise.min(v.gradient - self.bias) } else { rise }
        };
        let reach = (extremes.gap() / 2.0).clamp(NEAREST_REACH, FARTHEST_REACH);
        let mut reach_at_zero = reach;
        if self.recent.is_empty() {
            let zeros = self.variables.iter().filter(|v| v.beta == 0.0);
            let mut slacks: Vec<f64> = zeros.map(slack).collect();
            let support_vectors = self.variables.len() - slacks.len();
            let most = (NEWCOMERS_PER_VECTOR * support_vectors).max(FEWEST_NEWCOMERS);
            if most < slacks.len() {
                reach_at_zero = reach.min(*slacks.select_nth_unstable_by(most, f64::total_cmp).1);
            }
        }
        let stays = |v: &Variable| {
            slack(v) <= if v.beta == 0.0 { reach_at_zero } else { reach }
                || v.gradient == extremes.highest
                || v.gradient == extremes.lowest
        };
        let staying = self.variables.iter().filter(|v| stays(v)).count();
        if self.tiles.is_empty() || 100 * staying < WORTHWHILE_PERCENT * self.rows.len() {
            let pairs = self.rows.iter().zip(&self.variables);
            (self.rows, self.variables) = pairs.filter(|pair| stays(pair.1)).unzip();
            self.tiles.clear();
        }
    }

    /// Picks the next working set: the worst violators, then the last set's best partners.
    fn select(&mut self, size: usize) {
        let Self { rows, variables, bias, .. } = &*self;
        if rows.len() <= size {
            self.recent.clone_from(&self.rows);
            return;
        }
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        for (place, v) in variables.iter().enumerate() {
            if v.can_rise() && v.gradient >= *bias {
                rising.push((bias - v.gradient, place));
            }
            if v.can_fall() && v.gradient <= *bias {
                falling.push((v.gradient - bias, place));
            }
        }
        let fresh = if self.recent.is_empty() { size } else { size / 2 };
        let rise = (fresh / 2).max(fresh.saturating_sub(falling.len())).min(rising.len());
        let mut taken = vec![false; rows.len()];
        let mut chosen = Vec::with_capacity(size);
        let mut take = |place: usize| {
            if chosen.len() < size && !std::mem::replace(&mut taken[place], true) {
                chosen.push(rows[place]);
            }
        };
        let worst_first =
            |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        for (mut side, count) in [(rising, rise), (falling, fresh - rise)] {
            if count < side.len() {
                side.select_nth_unstable_by(count, worst_first);
                side.truncate(count);
            }
            side.sort_unstable_by(worst_first);
            side.iter().for_each(|&(_, place)| take(place));
        }
        let recent: Vec<_> =
            self.recent.iter().filter_map(|row| rows.binary_search(row).ok()).collect();
        for free in [true, false] {
            recent.iter().filter(|&&p| variables[p].is_free() == free).for_each(|&p| take(p));
        }
        (0..rows.len()).filter(|&place| variables[place].is_free()).take(size).for_each(take);
        self.recent = chosen;
    }
}
