//! `Strings`. Its calls are too short to release the interpreter.

use std::borrow::Cow;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;

use crate::strings;

#[pyclass(frozen, module = "arsrl._core")]
pub struct Strings(pub strings::Strings);

/// Strings, or one value that stands for every row.
#[derive(FromPyObject)]
enum Operand {
    Rows(Py<Strings>),
    Constant(Option<PyBackedStr>),
}

impl Operand {
    fn rows(&self, len: usize) -> Cow<'_, strings::Strings> {
        match self {
            Self::Rows(rows) => Cow::Borrowed(&rows.get().0),
            Self::Constant(text) => Cow::Owned(strings::Strings::repeated(text.as_deref(), len)),
        }
    }
}

#[derive(FromPyObject)]
struct Rows<'py>(PyReadonlyArray1<'py, isize>);

impl Rows<'_> {
    /// A negative one is out of every range.
    fn iter(&self) -> PyResult<impl Iterator<Item = usize> + Clone> {
        Ok(self.0.as_slice()?.iter().map(|&row| row as usize))
    }
}

impl Strings {
    pub fn joined(parts: &[Py<Self>], separator: &str) -> crate::Result<strings::Strings> {
        let parts: Vec<_> = parts.iter().map(|part| &part.get().0).collect();
        strings::Strings::join(&parts, separator)
    }
}

#[pymethods]
impl Strings {
    #[new]
    fn new(rows: &Bound<PyAny>) -> PyResult<Self> {
        let address = |row: &Bound<PyAny>| row.as_ptr() as usize;
        let read = strings::Strings::read(rows.try_iter()?, address, |row| {
            if row.is_none() { Ok(None) } else { row.cast::<PyString>()?.to_str().map(Some) }
        });
        read.map(Self)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__(&self, rows: Rows) -> PyResult<Self> {
        Ok(Self(self.0.at(rows.iter()?)?))
    }

    fn tolist<'py>(&self, py: Python<'py>) -> Vec<Option<Bound<'py, PyString>>> {
        self.0.converted(|text| PyString::new(py, &String::from_utf8_lossy(text))).collect()
    }

    fn map(&self, function: &Bound<PyAny>) -> PyResult<Self> {
        let mut failure = None;
        let mapped = self.0.map(|text| {
            let new = function.call1((String::from_utf8_lossy(text),));
            let new = new.and_then(|new| new.extract::<Option<PyBackedStr>>());
            new.unwrap_or_else(|error| {
                failure.get_or_insert(error);
                None
            })
        });
        failure.map_or(Ok(Self(mapped)), Err)
    }

    #[pyo3(name = "where")]
    fn choose(&self, keep: PyReadonlyArray1<bool>, other: Operand) -> PyResult<Self> {
        Ok(Self(self.0.choose(&keep.as_array().to_vec(), &other.rows(self.0.len()))?))
    }

    fn __or__(&self, other: Operand) -> PyResult<Self> {
        let keep: Vec<_> =
            self.0.converted(|s| !s.is_empty()).map(|has| has == Some(true)).collect();
        Ok(Self(self.0.choose(&keep, &other.rows(self.0.len()))?))
    }

    fn equals<'py>(&self, py: Python<'py>, other: Operand) -> PyResult<Bound<'py, PyArray1<bool>>> {
        Ok(PyArray1::from_vec(py, self.0.equals(&other.rows(self.0.len()))?))
    }

    #[pyo3(signature = (parents, starts, lengths, *, separator="", downward=false, compressed=false))]
    fn paths(
        &self,
        parents: Rows,
        starts: Rows,
        lengths: Rows,
        separator: &str,
        downward: bool,
        compressed: bool,
    ) -> PyResult<Self> {
        let listed = |rows: Rows| rows.iter().map(Vec::from_iter);
        let (parents, starts, lengths) = (listed(parents)?, listed(starts)?, listed(lengths)?);
        let style = strings::PathStyle { separator, downward, compressed };
        Ok(Self(self.0.paths(&parents, &starts, &lengths, style)?))
    }

    #[staticmethod]
    #[pyo3(signature = (parts, separator=""))]
    fn join(parts: Vec<Py<Self>>, separator: &str) -> PyResult<Self> {
        Ok(Self(Self::joined(&parts, separator)?))
    }
}
