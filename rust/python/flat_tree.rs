//! A `Constituent` as flat lists. Python has the head rules, and is asked about each production.

use std::borrow::Cow;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyTuple};

use crate::Error;

type Object<'py> = Bound<'py, PyAny>;

const UNCOVERED: &str = "the tree does not cover each token once, in order.";

/// Each list but `token_nodes` has a value for each node, in preorder.
#[derive(Default, IntoPyObject)]
pub struct FlatTree<'py> {
    labels: Vec<Object<'py>>,
    productions: Vec<Option<Object<'py>>>,
    children: Vec<Bound<'py, PyTuple>>,
    #[pyo3(into_py_with = packed)]
    parents: Vec<usize>,
    #[pyo3(into_py_with = packed)]
    starts: Vec<usize>,
    #[pyo3(into_py_with = packed)]
    ends: Vec<usize>,
    #[pyo3(into_py_with = packed)]
    heads: Vec<usize>,
    #[pyo3(into_py_with = packed)]
    content_heads: Vec<usize>,
    token_nodes: Vec<usize>,
}

/// As the bytes of 64-bit numbers, which Python joins and frees without a look at each.
#[expect(clippy::owned_cow, reason = "`into_py_with` sets the type")]
fn packed<'py>(numbers: Cow<'_, Vec<usize>>, py: Python<'py>) -> PyResult<Object<'py>> {
    let bytes: Vec<_> = numbers.iter().flat_map(|&n| (n as i64).to_ne_bytes()).collect();
    Ok(PyBytes::new(py, &bytes).into_any())
}

struct Walk<'py> {
    flat: FlatTree<'py>,
    tags: Vec<Object<'py>>,
    describe: Object<'py>,
    max_depth: usize,
}

impl<'py> Walk<'py> {
    /// Adds a node that covers the next token alone.
    fn add(&mut self, label: Object<'py>, parent: usize) -> usize {
        let flat = &mut self.flat;
        let token = flat.token_nodes.len();
        flat.children.push(PyTuple::empty(label.py()));
        flat.labels.push(label);
        flat.productions.push(None);
        flat.parents.push(parent);
        flat.starts.push(token);
        flat.ends.push(token + 1);
        flat.heads.push(token);
        flat.content_heads.push(token);
        flat.labels.len() - 1
    }

    fn add_token(&mut self, index: &Object<'py>, parent: usize) -> PyResult<usize> {
        let token = self.flat.token_nodes.len();
        if index.extract().ok() != Some(token) || token >= self.tags.len() {
            return Err(Error::Input(UNCOVERED.into()).into());
        }
        let node = self.add(self.tags[token].clone(), parent);
        self.flat.token_nodes.push(node);
        Ok(node)
    }

    fn add_phrase(&mut self, phrase: &Object<'py>, parent: usize, depth: usize) -> PyResult<usize> {
        let (py, limit) = (phrase.py(), self.max_depth);
        if depth > limit {
            return Err(Error::Input(format!("a tree may be nested at most {limit} deep.")).into());
        }
        let label = phrase.getattr(intern!(py, "label"))?;
        let node = self.add(label.clone(), parent);
        let mut children = Vec::new();
        for child in phrase.getattr(intern!(py, "children"))?.try_iter()? {
            children.push(match child? {
                index if index.is_instance_of::<PyInt>() => self.add_token(&index, node)?,
                inner => self.add_phrase(&inner, node, depth + 1)?,
            });
        }
        if children.is_empty() {
            return Err(Error::Input(format!("the tree has an empty {label}.")).into());
        }
        self.close(node, &children)?;
        Ok(node)
    }

    fn close(&mut self, node: usize, children: &[usize]) -> PyResult<()> {
        let (flat, py) = (&mut self.flat, self.describe.py());
        let label =
            |place: usize| &flat.labels[place.checked_sub(1).map_or(node, |at| children[at])];
        let labels = PyTuple::new(py, (0..children.len() + 1).map(label))?;
        let (production, head, opens): (Object, usize, bool) =
            self.describe.call1(labels)?.extract()?;
        let opened = children[head + 1..].iter().find(|&&c| opens && !flat.children[c].is_empty());
        flat.heads[node] = flat.heads[children[head]];
        flat.content_heads[node] = flat.content_heads[*opened.unwrap_or(&children[head])];
        flat.productions[node] = Some(production);
        flat.children[node] = PyTuple::new(py, children)?;
        flat.ends[node] = flat.token_nodes.len();
        Ok(())
    }
}

#[pyfunction]
pub fn flat_tree<'py>(
    tree: Object<'py>,
    tags: Vec<Object<'py>>,
    describe: Object<'py>,
    max_depth: usize,
) -> PyResult<FlatTree<'py>> {
    let mut walk = Walk { flat: FlatTree::default(), tags, describe, max_depth };
    walk.add_phrase(&tree, 0, 0)?;
    if walk.flat.token_nodes.len() < walk.tags.len() {
        return Err(Error::Input(UNCOVERED.into()).into());
    }
    Ok(walk.flat)
}
