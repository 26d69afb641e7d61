//! The bindings of the span network's layers.

use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use super::run;

#[pyfunction]
#[pyo3(signature = (values, lengths, forward, backward, *, threads=None))]
pub fn bilstm<'py>(
    py: Python<'py>,
    values: PyReadonlyArray2<f32>,
    lengths: Vec<usize>,
    forward: PyReadonlyArray2<f32>,
    backward: PyReadonlyArray2<f32>,
    threads: Option<i64>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let [values, forward, backward] = [values, forward, backward].map(|a| a.as_array().to_owned());
    let states = run(py, threads, None, |_| {
        crate::network::bilstm(values.view(), &lengths, [forward.view(), backward.view()])
    })?;
    Ok(states.into_pyarray(py))
}

/// numpy's own product would leave its library's threads spinning beside ours.
#[pyfunction]
#[pyo3(signature = (left, right, *, threads=None))]
pub fn product<'py>(
    py: Python<'py>,
    left: PyReadonlyArray2<f32>,
    right: PyReadonlyArray2<f32>,
    threads: Option<i64>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let [left, right] = [left, right].map(|array| array.as_array().to_owned());
    let result = run(py, threads, None, |_| crate::network::product(left.view(), right.view()))?;
    Ok(result.into_pyarray(py))
}
