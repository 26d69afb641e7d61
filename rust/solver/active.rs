//! One machine's problem, shrunk to the examples near its margin.
//!
//! Each round picks a working set, optimises it, and updates the other gradients in one batch.

use rayon::prelude::*;

use super::cache::Cache;
use super::smo::{self, Variable};
use super::{Extremes, tune};
use crate::Result;
use crate::examples::Examples;
use crate::kernel::{Query, Space, Tile};
use crate::progress::Monitor;

/// Rounds without a smaller gap after which rounding errors are taken to have won.
const PATIENCE: usize = 2_000;

pub struct Active<'a> {
    pub space: &'a Space<&'a Examples>,
    pub cache: &'a mut Cache,
    pub working_set: usize,
    pub monitor: &'a Monitor,
}

impl Active<'_> {
    /// Brings the examples near the margin within `tolerance` of optimality, and returns whether it
    /// could. Only the `beta`s of `all` change.
    pub fn solve(&mut self, all: &mut [Variable], tolerance: f64) -> Result<bool> {
        let mut rows: Vec<usize> = (0..all.len()).collect();
        let mut variables = all.to_vec();
        let mut tiles: Vec<Tile> = Vec::new();
        let mut recent: Vec<usize> = Vec::new();
        let mut bias = Extremes::of(&variables).bias(&variables);
        let (mut best, mut stale) = (f64::INFINITY, 0);
        let (t0, mut rounds, mut changes, mut first) = (std::time::Instant::now(), 0, 0, 0);
        loop {
            let extremes = Extremes::of(&variables);
            let gap = extremes.gap();
            (best, stale) = if gap < best { (gap, 0) } else { (best, stale + 1) };
            if gap <= tolerance || stale > PATIENCE {
                if tune("LOG", 0.0) > 0.0 {
                    eprintln!(
                        "  n {} active {first}->{} rounds {rounds} changes {changes} sv {} free {} {:?}",
                        all.len(),
                        rows.len(),
                        all.iter().filter(|v| v.beta != 0.0).count(),
                        all.iter().filter(|v| v.is_free()).count(),
                        t0.elapsed()
                    );
                }
                return Ok(gap <= tolerance);
            }
            bias = bias.clamp(extremes.lowest, extremes.highest);

            let reach = (tune("REACH", 0.5) * gap).clamp(tune("RMIN", 0.03), tune("RMAX", 0.3));
            let near = |v: &Variable| {
                (v.can_rise() && v.gradient > bias - reach)
                    || (v.can_fall() && v.gradient < bias + reach)
            };
            let count = variables.iter().filter(|v| near(v)).count();
            if rows.len()
                > (if self.working_set > 2500 {
                    self.working_set
                } else {
                    256.min(self.working_set)
                })
                && (tiles.is_empty() || count * 10 < rows.len() * 6)
            {
                (rows, variables) = rows.iter().zip(&variables).filter(|pair| near(pair.1)).unzip();
                tiles.clear();
                if first == 0 {
                    first = rows.len();
                }
            }

            recent = self.select(&rows, &variables, bias, &recent);
            self.cache.load(&recent, self.space, self.monitor)?;
            let place = |row: &usize| rows.binary_search(row).expect("members are active");
            let places: Vec<usize> = self.cache.members.iter().map(place).collect();
            let mut chosen: Vec<Variable> = places.iter().map(|&place| variables[place]).collect();
            let whole = chosen.len() == rows.len();
            let goal = if whole { 0.0 } else { tune("INNER", 0.1) * gap }
                .max(tune("FLOOR", 0.5) * tolerance);
            smo::optimize(&mut chosen, &self.cache.matrix, bias, goal, self.monitor)?;

            let mut moved = Vec::new();
            for (member, (&place, new)) in places.iter().zip(&chosen).enumerate() {
                if new.beta != variables[place].beta {
                    moved.push((rows[place], member, [(0, new.beta - variables[place].beta)]));
                    variables[place].beta = new.beta;
                    all[rows[place]].beta = new.beta;
                }
            }
            if moved.is_empty() {
                return Ok(false);
            }
            rounds += 1;
            changes += moved.len();
            moved.sort_unstable_by_key(|moved| moved.0);
            if whole {
                let mut sums = vec![0.0; rows.len()];
                for &(_, member, [(_, change)]) in &moved {
                    let row = &self.cache.matrix[member * rows.len()..];
                    sums.iter_mut().zip(row).for_each(|(sum, &k)| *sum += change * f64::from(k));
                }
                places.iter().zip(sums).for_each(|(&place, sum)| variables[place].gradient -= sum);
            } else {
                let queries = moved.iter().map(|(row, _, weights)| Query { row: *row, weights });
                let queries = self.space.queries(&queries.collect::<Vec<_>>(), 1);
                if tiles.is_empty() {
                    tiles = self.space.tiles(&rows, self.monitor)?;
                }
                let pieces = variables.par_chunks_mut(tiles[0].len).zip(&tiles).with_max_len(1);
                pieces.try_for_each(|(variables, tile)| {
                    let sums = queries.sums(tile, self.monitor)?;
                    variables.iter_mut().zip(sums).for_each(|(v, sum)| v.gradient -= sum);
                    Ok(())
                })?;
            }
            let chosen: Vec<_> = places.iter().map(|&place| variables[place]).collect();
            bias = Extremes::of(&chosen).bias(&chosen);
        }
    }

    /// The next working set, newest first: the worst violators, then the last set's best partners.
    fn select(
        &self,
        rows: &[usize],
        variables: &[Variable],
        bias: f64,
        recent: &[usize],
    ) -> Vec<usize> {
        let size = self.working_set;
        let size = if size > 2500 {
            size
        } else {
            size.min((tune("WK", 8.0) * (rows.len() as f64).sqrt()) as usize)
                .max(size.min(tune("WMIN", 256.0) as usize))
        };
        if rows.len() <= size {
            return rows.to_vec();
        }
        let (mut rising, mut falling) = (Vec::new(), Vec::new());
        for (place, v) in variables.iter().enumerate() {
            if v.can_rise() && v.gradient >= bias {
                rising.push((bias - v.gradient, place));
            }
            if v.can_fall() && v.gradient <= bias {
                falling.push((v.gradient - bias, place));
            }
        }
        let fresh =
            if recent.is_empty() { size } else { (size as f64 * tune("FRESH", 0.5)) as usize };
        let rise = (fresh / 2).max(fresh.saturating_sub(falling.len())).min(rising.len());
        let mut taken = vec![false; rows.len()];
        let mut chosen = Vec::with_capacity(size);
        let mut take = |place: usize| {
            if chosen.len() < size && !std::mem::replace(&mut taken[place], true) {
                chosen.push(rows[place]);
            }
        };
        for (mut side, count) in [(rising, rise), (falling, fresh - rise)] {
            let worst_first =
                |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
            if count < side.len() {
                side.select_nth_unstable_by(count, worst_first);
                side.truncate(count);
            }
            side.sort_unstable_by(worst_first);
            side.iter().for_each(|&(_, place)| take(place));
        }
        let recent: Vec<usize> =
            recent.iter().filter_map(|row| rows.binary_search(row).ok()).collect();
        for free in [true, false] {
            recent.iter().filter(|&&p| variables[p].is_free() == free).for_each(|&p| take(p));
        }
        (0..rows.len()).filter(|&place| variables[place].is_free()).take(size).for_each(take);
        chosen
    }
}
