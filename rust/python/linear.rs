//! Bindings of the tagger and the parser.

use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use super::run;
use crate::linear::parser::{self, Action, ArgumentSpan, Grammar, Token};
use crate::linear::perceptron::Schedule;
use crate::linear::tagger::{self, Piece, Shown, Tag, TagSet};

type Tokens = Vec<Token<PyBackedStr>>;

impl<'py> FromPyObject<'_, 'py> for Schedule {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self {
            epochs: object.getattr("epochs")?.extract()?,
            margin: object.getattr("margin")?.extract()?,
            dropout: object.getattr("dropout")?.extract()?,
        })
    }
}

// These come by the thousand, so their named tuples are read by position.

impl<'py> FromPyObject<'_, 'py> for Token<PyBackedStr> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (is_head, attributes) = object.extract()?;
        Ok(Self { is_head, attributes })
    }
}

impl<'py> FromPyObject<'_, 'py> for ArgumentSpan {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (start, end, predicate) = object.extract()?;
        Ok(Self { start, end, predicate })
    }
}

#[derive(FromPyObject)]
struct Unparsed {
    tokens: Tokens,
    spans: Vec<ArgumentSpan>,
}

#[derive(FromPyObject)]
struct Derivation {
    tokens: Tokens,
    actions: Vec<Action>,
}

#[pyclass(module = "arsrl._core")]
pub struct Parser(parser::Parser);

#[pymethods]
impl Parser {
    #[new]
    fn new(
        weights: PyReadonlyArray1<i16>,
        shifts: Vec<String>,
        joins: Vec<String>,
        attributes: Vec<String>,
        templates: Vec<String>,
        beam: usize,
    ) -> PyResult<Self> {
        let grammar = Grammar::new(&shifts, &joins, &attributes, &templates, beam)?;
        Ok(Self(parser::Parser::new(grammar, weights.as_array().to_vec())?))
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i16>> {
        PyArray1::from_slice(py, self.0.table())
    }

    fn train(
        &mut self,
        py: Python<'_>,
        examples: Vec<Derivation>,
        schedule: Schedule,
        threads: Option<i64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let read = |Derivation { tokens, actions }| (self.0.grammar().tokens(&tokens), actions);
        let examples: Vec<_> = examples.into_iter().map(read).collect();
        run(py, threads, progress, |monitor| self.0.train(&examples, schedule, monitor))
    }

    fn parse(
        &self,
        py: Python<'_>,
        sentences: Vec<Unparsed>,
        threads: Option<i64>,
    ) -> PyResult<Vec<Vec<Action>>> {
        run(py, threads, None, |monitor| {
            let parse = |Unparsed { tokens, spans }: &Unparsed| {
                monitor.check()?;
                Ok(self.0.parse(&self.0.grammar().tokens(tokens).around(spans)?))
            };
            sentences.par_iter().map(parse).collect()
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Tag {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (classes, landmark) = object.extract()?;
        Ok(Self { classes, landmark })
    }
}

impl<'py> FromPyObject<'_, 'py> for Piece {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (tags, features, anchors): (Bound<PyBytes>, PyBackedStr, _) = object.extract()?;
        Ok(Self::new(tags.as_bytes(), &features, anchors))
    }
}

#[pyclass(module = "arsrl._core", frozen, from_py_object)]
#[derive(Clone)]
pub struct Word(Arc<tagger::Word>);

#[pymethods]
impl Word {
    #[new]
    #[pyo3(signature = (splits, to_next="", to_previous="", to_second_previous=""))]
    fn new(
        splits: Vec<Vec<Piece>>,
        to_next: &str,
        to_previous: &str,
        to_second_previous: &str,
    ) -> PyResult<Self> {
        let shown = Shown::new(to_next, to_previous, to_second_previous);
        Ok(Self(Arc::new(tagger::Word::new(splits, shown)?)))
    }
}

impl std::borrow::Borrow<tagger::Word> for Word {
    fn borrow(&self) -> &tagger::Word {
        &self.0
    }
}

#[pyclass(module = "arsrl._core", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct Reading(tagger::Reading);

#[pymethods]
impl Reading {
    #[new]
    fn new(split: usize, tags: Vec<usize>) -> Self {
        Self(tagger::Reading { split, tags })
    }

    #[getter]
    fn split(&self) -> usize {
        self.0.split
    }

    #[getter]
    fn tags(&self) -> Vec<usize> {
        self.0.tags.clone()
    }
}

#[derive(FromPyObject)]
struct Example {
    words: Vec<Word>,
    readings: Vec<Reading>,
}

#[pyclass(module = "arsrl._core")]
pub struct Tagger(tagger::Tagger);

#[pymethods]
impl Tagger {
    #[new]
    fn new(weights: PyReadonlyArray1<i16>, tags: Vec<Tag>, beam: usize) -> PyResult<Self> {
        Ok(Self(tagger::Tagger::new(TagSet::new(tags, beam)?, weights.as_array().to_vec())?))
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i16>> {
        PyArray1::from_slice(py, self.0.table())
    }

    fn train(
        &mut self,
        py: Python<'_>,
        examples: Vec<Example>,
        schedule: Schedule,
        threads: Option<i64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let read = |Example { words, readings }| tagger::Example {
            words,
            readings: readings.into_iter().map(|reading| reading.0).collect(),
        };
        let examples: Vec<_> = examples.into_iter().map(read).collect();
        run(py, threads, progress, |monitor| self.0.train(&examples, schedule, monitor))
    }

    fn tag(
        &self,
        py: Python<'_>,
        sentences: Vec<Vec<Word>>,
        threads: Option<i64>,
    ) -> PyResult<Vec<Vec<Reading>>> {
        run(py, threads, None, |monitor| {
            let tag = |words: &Vec<Word>| {
                monitor.check()?;
                Ok(self.0.tag(words)?.into_iter().map(Reading).collect())
            };
            sentences.par_iter().map(tag).collect()
        })
    }
}
