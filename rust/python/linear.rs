//! Bindings of the tagger and the parser.

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use super::run;
use crate::Result;
use crate::linear::parser::{self, Action, ArgumentSpan, Grammar, Token};
use crate::linear::perceptron::Schedule;
use crate::linear::tagger::{self, Reading, Tag, TagSet, Word};

type Tokens = Vec<Token<PyBackedStr>>;
type Words = Vec<Vec<Vec<(usize, PyBackedStr)>>>;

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

#[pyclass(module = "arsrl._core")]
pub struct Tagger(tagger::Tagger);

impl Tagger {
    fn read(&self, words: &Words) -> Result<Vec<Word>> {
        words.iter().map(|splits| self.0.tag_set().word(splits)).collect()
    }
}

#[pymethods]
impl Tagger {
    #[new]
    fn new(
        weights: PyReadonlyArray1<i16>,
        tags: Vec<(Vec<usize>, bool)>,
        choices: Vec<Vec<usize>>,
        beam: usize,
    ) -> PyResult<Self> {
        let tags = tags.into_iter().map(|(classes, landmark)| Tag { classes, landmark }).collect();
        Ok(Self(tagger::Tagger::new(
            TagSet::new(tags, choices, beam)?,
            weights.as_array().to_vec(),
        )?))
    }

    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i16>> {
        PyArray1::from_slice(py, self.0.table())
    }

    /// `examples` is read one at a time: as text, the features of a treebank would fill gigabytes.
    fn train(
        &mut self,
        py: Python<'_>,
        examples: &Bound<'_, PyAny>,
        schedule: Schedule,
        threads: Option<i64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let read = |example: PyResult<Bound<'_, PyAny>>| {
            let (words, gold): (Words, Vec<Reading>) = example?.extract()?;
            Ok((self.read(&words)?, gold))
        };
        let examples = examples.try_iter()?.map(read).collect::<PyResult<Vec<_>>>()?;
        run(py, threads, progress, |monitor| self.0.train(&examples, schedule, monitor))
    }

    fn tag(
        &self,
        py: Python<'_>,
        sentences: Vec<Words>,
        threads: Option<i64>,
    ) -> PyResult<Vec<Vec<Reading>>> {
        run(py, threads, None, |monitor| {
            let tag = |words| Ok(self.0.tag(&self.read(words)?));
            sentences.par_iter().map(|words| monitor.check().and_then(|()| tag(words))).collect()
        })
    }
}
