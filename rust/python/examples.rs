//! `Examples`, and the ways to make them.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyBytes;

use super::run;
use super::strings::Strings;
use crate::examples::{self, Saved, Trees, Vectors};
use crate::matrix::Matrix;
use crate::shapes::{Parse, Shape};
use crate::svmlight::{self, Numbering, Source};
use crate::{Error, ensure};

/// One sentence, as [`Parse::new`] takes it.
#[derive(FromPyObject)]
struct Parsed {
    labels: Vec<PyBackedStr>,
    parents: Vec<usize>,
    words: Vec<Vec<Vec<PyBackedStr>>>,
    frames: Vec<Frame>,
}

#[derive(FromPyObject)]
struct Frame {
    predicate: usize,
    candidates: Vec<usize>,
}

type Named = BTreeMap<String, Vec<u8>>;

#[pyclass(frozen, get_all, module = "arsrl._core")]
pub struct Arrays {
    texts: Named,
    numbers: Named,
}

/// How many columns of each type.
#[pyclass(frozen, get_all, eq, module = "arsrl._core")]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Columns {
    pub trees: usize,
    pub vectors: usize,
    pub dense: usize,
}

impl Columns {
    pub fn of(examples: &examples::Examples) -> Self {
        Self {
            trees: examples.trees.len(),
            vectors: examples.vectors.len(),
            dense: examples.dense.len(),
        }
    }
}

#[pyclass(frozen, module = "arsrl._core")]
pub struct Examples(pub Arc<examples::Examples>);

impl From<examples::Examples> for Examples {
    fn from(examples: examples::Examples) -> Self {
        Self(Arc::new(examples))
    }
}

impl From<Trees> for Examples {
    fn from(trees: Trees) -> Self {
        examples::Examples { len: trees.roots.len(), trees: vec![trees], ..Default::default() }
            .into()
    }
}

impl From<Vectors> for Examples {
    fn from(vectors: Vectors) -> Self {
        examples::Examples { len: vectors.rows.len(), vectors: vec![vectors], ..Default::default() }
            .into()
    }
}

#[pymethods]
impl Examples {
    #[staticmethod]
    #[pyo3(signature = (trees, *, threads=None))]
    fn from_brackets(
        py: Python<'_>,
        trees: Vec<PyBackedStr>,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        run(py, threads, None, |monitor| Ok(crate::brackets::read(&trees, monitor)?.into()))
    }

    #[staticmethod]
    #[pyo3(signature = (parses, *, marked=false, depth=None, siblings=false))]
    fn from_parses(
        py: Python<'_>,
        parses: Vec<Parsed>,
        marked: bool,
        depth: Option<usize>,
        siblings: bool,
    ) -> PyResult<Self> {
        run(py, Some(1), None, |monitor| {
            let Trees { mut forest, mut roots } = Trees::default();
            for Parsed { labels, parents, words, frames } in &parses {
                let mut parse = Parse::new(&mut forest, labels, parents, words)?;
                for Frame { predicate, candidates } in frames {
                    monitor.check()?;
                    let trees =
                        parse.join(*predicate, candidates, Shape { marked, depth, siblings })?;
                    roots.extend(trees.into_iter().map(Some));
                }
            }
            Ok(Trees { forest, roots }.into())
        })
    }

    #[staticmethod]
    #[pyo3(signature = (names, parts, separator=""))]
    fn from_templates(
        py: Python<'_>,
        names: Vec<String>,
        parts: Vec<Vec<Py<Strings>>>,
        separator: &str,
    ) -> PyResult<Self> {
        let vectors = py.detach(|| {
            let values = parts.iter().map(|own| Strings::joined(own, separator));
            let values = values.collect::<crate::Result<Vec<_>>>()?;
            Vectors::templated(&names.iter().map(String::as_str).zip(&values).collect::<Vec<_>>())
        });
        Ok(vectors?.into())
    }

    #[staticmethod]
    fn from_sparse(
        py: Python<'_>,
        bounds: PyBuffer<u32>,
        features: PyBuffer<u32>,
        values: PyBuffer<f32>,
    ) -> PyResult<Self> {
        let (bounds, features, values) =
            (bounds.to_vec(py)?, features.to_vec(py)?, values.to_vec(py)?);
        run(py, Some(1), None, |monitor| {
            Ok(Vectors::sparse(&bounds, &features, &values, monitor)?.into())
        })
    }

    #[staticmethod]
    fn from_dense(py: Python<'_>, matrix: PyBuffer<f32>) -> PyResult<Self> {
        let &[len, width] = matrix.shape() else {
            return Err(Error::Input("dense vectors are the rows of a matrix".into()).into());
        };
        let values = matrix.to_vec(py)?;
        let dense = vec![py.detach(|| Matrix::new(len, width, values))?];
        Ok(examples::Examples { len, dense, ..Default::default() }.into())
    }

    #[staticmethod]
    #[pyo3(signature = (text, name, *, first_line=1, needs_class=false, threads=None))]
    fn from_svmlight(
        py: Python<'_>,
        text: PyBackedBytes,
        name: &str,
        first_line: usize,
        needs_class: bool,
        threads: Option<i64>,
    ) -> PyResult<(Vec<f64>, Self)> {
        let source = Source { text: &text, name, first_line, needs_class };
        let read = run(py, threads, None, |monitor| source.read(monitor))?;
        Ok((read.labels, read.examples.into()))
    }

    #[pyo3(signature = (labels, *, hashed=false, threads=None))]
    fn to_svmlight(
        &self,
        py: Python<'_>,
        labels: Vec<String>,
        hashed: bool,
        threads: Option<i64>,
    ) -> PyResult<Vec<u8>> {
        let numbering = if hashed { Numbering::Hashed } else { Numbering::Given };
        run(py, threads, None, |monitor| svmlight::write(&self.0, &labels, numbering, monitor))
    }

    #[staticmethod]
    fn beside(py: Python<'_>, sets: Vec<Py<Self>>) -> PyResult<Self> {
        let joined = py.detach(|| {
            let len = sets.first().map_or(0, |set| set.get().0.len);
            let mut joined = examples::Examples { len, ..Default::default() };
            for Self(set) in sets.iter().map(Py::get) {
                ensure!(
                    set.len == joined.len,
                    Input,
                    "columns have {} and {} rows",
                    joined.len,
                    set.len
                );
                joined.trees.extend_from_slice(&set.trees);
                joined.vectors.extend_from_slice(&set.vectors);
                joined.dense.extend_from_slice(&set.dense);
            }
            Ok::<_, Error>(joined)
        })?;
        Ok(joined.into())
    }

    #[staticmethod]
    #[pyo3(signature = (sets, *, threads=None))]
    fn concatenate(py: Python<'_>, sets: Vec<Py<Self>>, threads: Option<i64>) -> PyResult<Self> {
        let sets: Vec<_> = sets.iter().map(|set| &*set.get().0).collect();
        run(py, threads, None, |monitor| {
            let mut joined = examples::Examples::default();
            joined.append(&sets, monitor)?;
            Ok(joined.into())
        })
    }

    #[pyo3(signature = (rows, *, threads=None))]
    fn select(&self, py: Python<'_>, rows: Vec<usize>, threads: Option<i64>) -> PyResult<Self> {
        run(py, threads, None, |_| Ok(self.0.select(&rows)?.into()))
    }

    fn __len__(&self) -> usize {
        self.0.len
    }

    #[getter]
    fn columns(&self) -> Columns {
        Columns::of(&self.0)
    }

    #[getter]
    fn highest_feature(&self) -> u32 {
        let names = self.0.vectors.iter().flat_map(|vectors| vectors.names.lists.iter());
        names.map(|name| Numbering::Given.of(name)).max().unwrap_or(0)
    }

    fn tree(&self, column: usize, row: usize) -> Option<String> {
        let (trees, mut text) = (self.0.trees.get(column)?, Vec::new());
        crate::brackets::write(&trees.forest, (*trees.roots.get(row)?)?, &mut text);
        Some(String::from_utf8_lossy(&text).into_owned())
    }

    fn features<'py>(
        &self,
        py: Python<'py>,
        column: usize,
        row: usize,
    ) -> Vec<Bound<'py, PyBytes>> {
        let vectors = self.0.vectors.get(column).filter(|_| row < self.0.len);
        let features = vectors.into_iter().flat_map(|vectors| vectors.features(row));
        features.map(|(name, _)| PyBytes::new(py, name)).collect()
    }

    fn to_arrays(&self, py: Python<'_>) -> Arrays {
        let Saved { bytes, numbers } = py.detach(|| self.0.save());
        let native = |array: Vec<u32>| array.into_iter().flat_map(u32::to_ne_bytes).collect();
        let numbers = numbers.into_iter().map(|(name, array)| (name, native(array))).collect();
        Arrays { texts: bytes, numbers }
    }

    #[staticmethod]
    fn from_arrays(py: Python<'_>, texts: Named, numbers: Named) -> PyResult<Self> {
        let native =
            |array: &[u8]| array.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        let numbers = numbers.into_iter().map(|(name, array)| (name, native(&array))).collect();
        let saved = Saved { bytes: texts, numbers };
        Ok(py.detach(|| examples::Examples::load(saved))?.into())
    }
}
