//! The span network's layers, for labeling. torch trains their weights, and is their slow twin.

use std::cmp::Reverse;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::{Result, ensure, vectorized};

const BLOCK_ROWS: usize = 512;
/// Past this, `tanh` is within 1e-4 of 1.
const SATURATED: f32 = 4.97;

/// The matrix product, in blocks of a fixed size so that threads do not change it.
pub fn product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Result<Array2<f32>> {
    ensure!(left.ncols() == right.nrows(), Model, "a layer's weights do not fit its input");
    let mut result = Array2::zeros((left.nrows(), right.ncols()));
    let blocks = left.axis_chunks_iter(Axis(0), BLOCK_ROWS);
    let blocks: Vec<_> = blocks.zip(result.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS)).collect();
    blocks
        .into_par_iter()
        .for_each(|(rows, mut out)| general_mat_mul(1.0, &rows, &right, 0.0, &mut out));
    Ok(result)
}

/// A bidirectional LSTM (Hochreiter and Schmidhuber, 1997) over sequences that lie end to end. It
/// gives the states of both directions side by side, with a row for each row of `values`.
///
/// Each direction's `weights` take a row of values, then its state, then a 1, to the gates in
/// torch's order: input, forget, candidate and output.
pub fn bilstm(
    values: ArrayView2<f32>,
    lengths: &[usize],
    [forward, backward]: [ArrayView2<f32>; 2],
) -> Result<Array2<f32>> {
    let width = forward.ncols() / 4;
    let shape = (values.ncols() + width + 1, 4 * width);
    let fits = width > 0 && forward.dim() == shape && backward.dim() == shape;
    ensure!(fits, Model, "the LSTM's weights do not fit its input");
    ensure!(lengths.iter().sum::<usize>() == values.nrows(), Input, "the lengths miss some rows");
    let starts = lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length)));
    let mut runs: Vec<_> =
        starts.zip(lengths).map(|(start, &length)| Run { start, length }).collect();
    runs.sort_by_key(|run| Reverse(run.length));
    let (left, right) = rayon::join(
        || read(values, &runs, forward, |run, step| run.start + step),
        || read(values, &runs, backward, |run, step| run.start + run.length - 1 - step),
    );
    let mut states = Array2::zeros((values.nrows(), 2 * width));
    states.slice_mut(s![.., ..width]).assign(&left);
    states.slice_mut(s![.., width..]).assign(&right);
    Ok(states)
}

struct Run {
    start: usize,
    length: usize,
}

/// One direction. The longest runs come first, so those still going are always the first rows.
fn read(
    values: ArrayView2<f32>,
    runs: &[Run],
    weights: ArrayView2<f32>,
    row: impl Fn(&Run, usize) -> usize,
) -> Array2<f32> {
    let (given, width) = (values.ncols(), weights.ncols() / 4);
    let mut inputs = Array2::zeros((runs.len(), given + width + 1));
    inputs.column_mut(given + width).fill(1.0);
    let mut gates = Array2::zeros((runs.len(), 4 * width));
    let mut cells = vec![0.0; runs.len() * width];
    let mut states = Array2::zeros((values.nrows(), width));
    for step in 0..runs.first().map_or(0, |run| run.length) {
        let going = &runs[..runs.partition_point(|run| run.length > step)];
        for (at, run) in going.iter().enumerate() {
            inputs.slice_mut(s![at, ..given]).assign(&values.row(row(run, step)));
        }
        let first = s![..going.len(), ..];
        general_mat_mul(1.0, &inputs.slice(first), &weights, 0.0, &mut gates.slice_mut(first));
        for (at, (run, cell)) in going.iter().zip(cells.chunks_exact_mut(width)).enumerate() {
            let mut state = inputs.slice_mut(s![at, given..given + width]);
            let own = gates.row(at).to_slice().expect("rows are contiguous");
            vectorized!(advance(own, cell, state.as_slice_mut().expect("rows are contiguous")));
            states.row_mut(row(run, step)).assign(&state);
        }
    }
    states
}

#[inline(always)]
fn advance(gates: &[f32], cells: &mut [f32], states: &mut [f32]) {
    let width = cells.len();
    let [admit, keep, new, show] = [0, 1, 2, 3].map(|gate| &gates[gate * width..][..width]);
    let states = &mut states[..width];
    for at in 0..width {
        cells[at] = logistic(keep[at]) * cells[at] + logistic(admit[at]) * tanh(new[at]);
        states[at] = logistic(show[at]) * tanh(cells[at]);
    }
}

/// Lambert's continued fraction to seven terms, which vectorises where the library's does not.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-SATURATED, SATURATED);
    let square = x * x;
    let above = x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)));
    above / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

#[inline(always)]
fn logistic(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

#[test]
fn tanh_is_near_the_librarys() {
    for x in (-2000..2000).map(|hundredths| hundredths as f32 / 100.0) {
        assert!((tanh(x) - x.tanh()).abs() < 1.1e-4, "{x}");
    }
}
