//! Kernels, the solver and trained machines.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::examples::{Columns, Examples};
use super::{OptionError, run};
use crate::kernel::{self, Pairs, Part, Product, READERS, Simple, Space};
use crate::machine;
use crate::solver::{self, Settings, Task};
use crate::svmlight::Source;

/// A part is a record of `arsrl.svm.kernels`, whose class names its kernel.
impl FromPyObject<'_, '_> for Part {
    type Error = PyErr;

    fn extract(record: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let field = |name| record.getattr(name);
        Ok(match &*record.get_type().name()?.to_cow()? {
            "Pairs" => Self::Pairs(Pairs {
                kernel: field("kernel")?.extract()?,
                preference: field("preference")?.extract()?,
            }),
            "Product" => {
                let (factors, weight) = (field("factors")?.extract()?, field("weight")?.extract()?);
                Self::Product(Product { factors, weight }.validated()?)
            }
            _ => Self::Simple(record.extract()?),
        })
    }
}

impl FromPyObject<'_, '_> for Simple {
    type Error = PyErr;

    fn extract(record: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let name = record.get_type().name()?;
        let Some((_, read)) = READERS.iter().find(|(known, _)| name == *known) else {
            return Err(OptionError::new_err(format!("{name} is not a kernel")));
        };
        let fields = || -> PyResult<Self> {
            Ok(Self {
                kind: read(&record)?,
                column: record.getattr("column")?.extract()?,
                weight: record.getattr("weight")?.extract()?,
                normalize: record.getattr("normalize")?.extract()?,
            })
        };
        let part = fields().map_err(|error| {
            let cause = error.cause(record.py()).unwrap_or(error);
            OptionError::new_err(format!(
                "a kernel's settings are numbers, and its degree a whole one: {}",
                cause.value(record.py())
            ))
        })?;
        Ok(part.validated()?)
    }
}

/// Reading the parts is what checks them.
#[pyfunction]
pub fn check(parts: Vec<Part>) {
    drop(parts);
}

/// What a machine makes of an example file.
#[pyclass(frozen, get_all, module = "arsrl._core")]
#[derive(Default)]
pub struct Classified {
    labels: Vec<f64>,
    decisions: Vec<f64>,
    /// The most that any example had.
    columns: Columns,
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
#[pyo3(signature = (examples, parts, task, settings, *, weights, precise, threads, progress))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
pub fn solve(
    py: Python<'_>,
    examples: &Examples,
    parts: Vec<Part>,
    task: Task,
    settings: Settings,
    weights: Option<Vec<f64>>,
    precise: bool,
    threads: Option<i64>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Solution> {
    let solver::Solution { support, coefficients, intercepts, objectives, c, gap, cache_bytes } =
        run(py, threads, progress, |monitor| {
            let mut space = Space::new(&*examples.0, &parts, monitor)?;
            space.precise = precise;
            solver::solve(&space, &task, weights, settings, monitor)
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
    let matrix = run(py, threads, None, |m| kernel::gram(&a.0, &b.0, &parts, m))?;
    PyArray1::from_vec(py, matrix).reshape([a.0.len, b.0.len])
}

#[pyfunction]
pub fn log_scales(py: Python<'_>, examples: &Examples, part: Simple) -> PyResult<Vec<f64>> {
    run(py, None, None, |monitor| kernel::log_scales(&examples.0, part, monitor))
}

#[pyclass(frozen, module = "arsrl._core")]
pub struct Machine(machine::Machine);

#[pymethods]
impl Machine {
    #[new]
    #[pyo3(signature = (parts, support, coefficients, intercepts, *, precise=false, threads=None))]
    fn new(
        py: Python<'_>,
        parts: Vec<Part>,
        support: &Examples,
        coefficients: &[u8],
        intercepts: Vec<f64>,
        precise: bool,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let floats = coefficients.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
        let coefficients: Vec<_> = floats.collect();
        run(py, threads, None, |monitor| {
            machine::Machine::new(
                &parts,
                support.0.clone(),
                &coefficients,
                intercepts,
                precise,
                monitor,
            )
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
                let decisions = self.0.decide(&piece.examples, monitor)?;
                let columns = Columns::of(&piece.examples);
                Ok(Classified { labels: piece.labels, decisions, columns })
            })?;
            let mut whole = Classified::default();
            for Classified { labels, decisions, columns } in pieces {
                whole.labels.extend(labels);
                whole.decisions.extend(decisions);
                whole.columns.trees = whole.columns.trees.max(columns.trees);
                whole.columns.vectors = whole.columns.vectors.max(columns.vectors);
            }
            Ok(whole)
        })
    }
}
