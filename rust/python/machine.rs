//! Kernels, the solver and trained machines.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::examples::Examples;
use super::run;
use crate::kernel::{self, Kind, Polynomial, Space, TreeKernel};
use crate::solver::{self, Settings};
use crate::svmlight::Source;
use crate::{Error, machine};

/// Labels, decision values, and the most trees and vectors that an example had.
type Classified = (Vec<f64>, Vec<f64>, (usize, usize));

#[pyclass(frozen, from_py_object, module = "arsrl._core")]
#[derive(Clone)]
pub struct Part(kernel::Part);

#[pymethods]
impl Part {
    #[staticmethod]
    #[pyo3(signature = (column, *, decay=0.4, subsets=true, weight=1.0, normalize=true))]
    fn tree(
        column: usize,
        decay: f64,
        subsets: bool,
        weight: f64,
        normalize: bool,
    ) -> PyResult<Self> {
        let kind = Kind::Tree(TreeKernel { decay, subsets });
        Ok(Self(kernel::Part { kind, column, weight, normalize }.validated()?))
    }

    #[staticmethod]
    #[pyo3(signature = (
        column, *, degree=3, scale=1.0, offset=1.0, weight=1.0, normalize=true, absent_is_empty=false
    ))]
    fn polynomial(
        column: usize,
        degree: i32,
        scale: f64,
        offset: f64,
        weight: f64,
        normalize: bool,
        absent_is_empty: bool,
    ) -> PyResult<Self> {
        let kind = Kind::Polynomial(Polynomial { degree, scale, offset, absent_is_empty });
        Ok(Self(kernel::Part { kind, column, weight, normalize }.validated()?))
    }
}

fn unwrapped(parts: Vec<Part>) -> Vec<kernel::Part> {
    parts.into_iter().map(|part| part.0).collect()
}

#[pyclass(frozen, get_all, module = "arsrl._core")]
pub struct Solution {
    support: Vec<usize>,
    coefficients: Vec<f64>,
    intercepts: Vec<f64>,
    objectives: Vec<f64>,
    c: f64,
    gap: f64,
    cache_bytes: usize,
}

#[pyfunction]
#[pyo3(signature = (
    examples, parts, classes, positives, *,
    c=None, cost_factor=1.0, tolerance=0.001, cache_mb=200.0, threads=None, progress=None
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
pub fn solve(
    py: Python<'_>,
    examples: &Examples,
    parts: Vec<Part>,
    classes: Vec<u32>,
    positives: Vec<u32>,
    c: Option<f64>,
    cost_factor: f64,
    tolerance: f64,
    cache_mb: f64,
    threads: Option<i64>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Solution> {
    let settings = Settings { c, cost_factor, tolerance, cache_mb };
    let solver::Solution { support, coefficients, intercepts, objectives, c, gap, cache_bytes } =
        run(py, threads, progress, |monitor| {
            let space = Space::new(&*examples.0, &unwrapped(parts), monitor)?;
            solver::solve(&space, &classes, &positives, settings, monitor)
        })?;
    Ok(Solution { support, coefficients, intercepts, objectives, c, gap, cache_bytes })
}

#[pyfunction]
#[pyo3(signature = (a, b, parts, *, threads=None))]
pub fn gram<'py>(
    py: Python<'py>,
    a: &Examples,
    b: &Examples,
    parts: Vec<Part>,
    threads: Option<i64>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let matrix = run(py, threads, None, |m| kernel::gram(&a.0, &b.0, &unwrapped(parts), m))?;
    PyArray1::from_vec(py, matrix).reshape([a.0.len, b.0.len])
}

#[pyfunction]
pub fn log_scales(py: Python<'_>, examples: &Examples, part: Part) -> PyResult<Vec<f64>> {
    run(py, None, None, |monitor| Ok(Space::new(&*examples.0, &[part.0], monitor)?.log_scales(0)))
}

#[pyclass(frozen, module = "arsrl._core")]
pub struct Machine(machine::Machine);

#[pymethods]
impl Machine {
    #[new]
    #[pyo3(signature = (parts, support, coefficients, intercepts, *, threads=None))]
    fn new(
        py: Python<'_>,
        parts: Vec<Part>,
        support: &Examples,
        coefficients: &[u8],
        intercepts: Vec<f64>,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let floats = coefficients.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
        let (parts, coefficients): (_, Vec<_>) = (unwrapped(parts), floats.collect());
        run(py, threads, None, |monitor| {
            machine::Machine::new(&parts, support.0.clone(), &coefficients, intercepts, monitor)
                .map(Self)
        })
    }

    #[pyo3(signature = (examples, *, threads=None))]
    fn decide<'py>(
        &self,
        py: Python<'py>,
        examples: &Examples,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let values = run(py, threads, None, |monitor| self.0.decide(&examples.0, monitor))?;
        PyArray1::from_vec(py, values).reshape([examples.0.len, self.0.intercepts.len()])
    }

    #[pyo3(signature = (text, name, *, threads=None))]
    fn decide_svmlight(
        &self,
        py: Python<'_>,
        text: PyBackedBytes,
        name: &str,
        threads: Option<i64>,
    ) -> PyResult<Classified> {
        let source = Source { text: &text, name, first_line: 1, needs_class: false };
        run(py, threads, None, |monitor| {
            let pieces = source.map_pieces(monitor, |piece| {
                let columns = (piece.examples.trees.len(), piece.examples.vectors.len());
                Ok::<_, Error>((piece.labels, self.0.decide(&piece.examples, monitor)?, columns))
            })?;
            let (mut labels, mut values, mut most) = (Vec::new(), Vec::new(), (0, 0));
            for (more_labels, more_values, columns) in pieces {
                labels.extend(more_labels);
                values.extend(more_values);
                most = (most.0.max(columns.0), most.1.max(columns.1));
            }
            Ok((labels, values, most))
        })
    }
}
