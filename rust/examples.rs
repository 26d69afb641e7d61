//! Examples as columns: each example has one tree or vector, or none, in each column.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::forest::{Forest, NodeId};
use crate::matrix::Matrix;
use crate::progress::Monitor;
use crate::strings::{Strings, check_lengths};
use crate::table::{Lists, Table};
use crate::{Error, Result, ensure};

/// A type of column.
pub trait Column: Sized {
    fn all(examples: &Examples) -> &[Self];

    /// Examples with one column, which holds these columns of `len` rows one after another.
    fn stack(columns: &[Self], len: usize) -> Result<Examples>;
}

impl Column for Trees {
    fn all(examples: &Examples) -> &[Self] {
        &examples.trees
    }

    fn stack(columns: &[Self], len: usize) -> Result<Examples> {
        let mut stack = Self::default();
        for Self { forest, roots } in columns {
            stack.roots.extend(stack.forest.import(forest, roots));
        }
        Ok(Examples { len: len * columns.len(), trees: vec![stack], ..Examples::default() })
    }
}

impl Column for Vectors {
    fn all(examples: &Examples) -> &[Self] {
        &examples.vectors
    }

    fn stack(columns: &[Self], len: usize) -> Result<Examples> {
        let (mut stack, rows) = (Self::default(), Vec::from_iter(0..len));
        columns.iter().for_each(|column| stack.import(column, &rows));
        Ok(Examples { len: len * columns.len(), vectors: vec![stack], ..Examples::default() })
    }
}

impl Column for Matrix {
    fn all(examples: &Examples) -> &[Self] {
        &examples.dense
    }

    fn stack(columns: &[Self], len: usize) -> Result<Examples> {
        let rows = Vec::from_iter(0..len);
        let stack =
            Self::stacked(&Vec::from_iter(columns.iter().map(|column| (column, &rows[..]))))?;
        Ok(Examples { len: len * columns.len(), dense: vec![stack], ..Examples::default() })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Trees {
    pub forest: Forest,
    pub roots: Vec<Option<NodeId>>,
}

/// Sparse vectors. A feature is known by a name of any bytes, and numbered as it is first seen.
#[derive(Clone, Debug, Default)]
pub struct Vectors {
    pub(crate) names: Table<u8>,
    pub(crate) rows: Lists<(u32, f32)>,
    /// An absent vector gives a kernel value of 0, which an empty one does not.
    pub(crate) present: Vec<bool>,
    most_ones: OnceLock<Option<usize>>,
}

impl Vectors {
    /// Binary vectors, in which each template's value is the feature `name=value`.
    pub fn templated(templates: &[(&str, &Strings)]) -> Result<Self> {
        check_lengths(templates.iter().map(|(_, values)| values.len()))?;
        let (mut vectors, mut name) = (Self::default(), Vec::new());
        let len = templates.first().map_or(0, |(_, values)| values.len());
        let mut columns = Vec::with_capacity(templates.len());
        for (template, values) in templates {
            let features = values.converted(|value| {
                name.clear();
                name.extend([template.as_bytes(), b"=", value].into_iter().flatten());
                vectors.names.intern(&name)
            });
            columns.push(Vec::from_iter(features));
        }
        vectors.rows.items.reserve(len * columns.len());
        for row in 0..len {
            vectors.rows.items.extend(columns.iter().filter_map(|c| Some((c[row]?, 1.0))));
            vectors.finish_row();
        }
        Ok(vectors)
    }

    /// From compressed sparse rows, whose features increase within each row.
    pub fn sparse(
        bounds: &[u32],
        features: &[u32],
        values: &[f32],
        monitor: &Monitor,
    ) -> Result<Self> {
        let mut vectors = Self::default();
        for (row, ends) in bounds.windows(2).enumerate() {
            monitor.check()?;
            let range = ends[0] as usize..ends[1] as usize;
            let (Some(features), Some(values)) = (features.get(range.clone()), values.get(range))
            else {
                return Err(Error::Input(format!("vector {row} lies outside the arrays")));
            };
            ensure!(features.is_sorted_by(|a, b| a < b), Input, "vector {row} repeats a feature");
            for (&feature, &value) in features.iter().zip(values) {
                ensure!(
                    value.is_finite(),
                    Input,
                    "vector {row} holds NaN, infinity or too large a value"
                );
                vectors.add_numbered(feature, value);
            }
            vectors.finish_row();
        }
        Ok(vectors)
    }

    /// Adds a feature to the vector being built, which must not have it yet.
    #[inline]
    pub fn add(&mut self, name: &[u8], value: f32) {
        if value != 0.0 {
            self.rows.items.push((self.names.intern(name), value));
        }
    }

    /// Adds a feature that is known by a number.
    #[inline]
    pub fn add_numbered(&mut self, number: u32, value: f32) {
        self.add(&number.to_le_bytes(), value);
    }

    /// Ends the vector being built.
    pub fn finish_row(&mut self) {
        self.rows.push([]);
        self.present.push(true);
    }

    /// Adds absent vectors until there are `len`.
    pub fn pad(&mut self, len: usize) {
        self.present.resize(len, false);
        self.rows.bounds.resize(len + 1, self.rows.items.len() as u32);
    }

    /// The most features of any vector, if every value is 1. Ask only once the column is complete.
    pub fn most_ones(&self) -> Option<usize> {
        *self.most_ones.get_or_init(|| {
            let is_binary = self.rows.items.iter().all(|&(_, value)| value == 1.0);
            is_binary.then(|| self.rows.iter().map(<[_]>::len).max().unwrap_or(0))
        })
    }

    /// The names and values of one vector.
    pub fn features(&self, row: usize) -> impl Iterator<Item = (&[u8], f32)> {
        self.rows.get(row).iter().map(|&(feature, value)| (self.names.get(feature), value))
    }

    fn import(&mut self, other: &Self, rows: &[usize]) {
        let mut numbers = vec![None; other.names.len()];
        for &row in rows {
            self.rows.push(other.rows.get(row).iter().map(|&(feature, value)| {
                let intern = || self.names.intern(other.names.get(feature));
                (*numbers[feature as usize].get_or_insert_with(intern), value)
            }));
            self.present.push(other.present[row]);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Examples {
    pub trees: Vec<Trees>,
    pub vectors: Vec<Vectors>,
    pub dense: Vec<Matrix>,
    pub len: usize,
}

/// Named arrays, as a model file holds them.
#[derive(Debug, Default)]
pub struct Saved {
    pub bytes: BTreeMap<String, Vec<u8>>,
    pub numbers: BTreeMap<String, Vec<u32>>,
}

impl Examples {
    /// One column of each type, with nothing in it.
    pub fn blank(len: usize) -> Self {
        let mut blank = Self::default();
        blank.trees.push(Trees::default());
        blank.vectors.push(Vectors::default());
        blank.dense.push(Matrix::absent(len));
        blank.pad(len);
        blank
    }

    /// Makes the columns of trees and of sparse vectors `len` long, with absent ones.
    pub fn pad(&mut self, len: usize) {
        self.len = len;
        self.trees.iter_mut().for_each(|column| column.roots.resize(len, None));
        self.vectors.iter_mut().for_each(|column| column.pad(len));
    }

    /// Appends other sets.
    pub fn append(&mut self, sets: &[&Self], monitor: &Monitor) -> Result<()> {
        let all_rows = |set: &Self| (0..set.len).collect::<Vec<_>>();
        let sources: Vec<_> = sets.iter().map(|&set| (set, all_rows(set))).collect();
        let own = (&*self, all_rows(self));
        self.dense = Self::stacked(&[&own].into_iter().chain(&sources).collect::<Vec<_>>())?;
        for sources in sources.chunks(16) {
            monitor.check()?;
            self.import(sources);
        }
        Ok(())
    }

    /// The dense columns of the given rows of some sets.
    fn stacked(sources: &[&(&Self, Vec<usize>)]) -> Result<Vec<Matrix>> {
        let count = sources.iter().map(|(set, _)| set.dense.len()).max().unwrap_or(0);
        let whole = sources.iter().all(|(set, rows)| set.dense.len() == count || rows.is_empty());
        ensure!(whole, Input, "some examples lack a dense column that others have");
        let column = |index: usize| {
            let pieces =
                sources.iter().filter_map(|(set, rows)| Some((set.dense.get(index)?, &rows[..])));
            Matrix::stacked(&pieces.collect::<Vec<_>>())
        };
        (0..count).map(column).collect()
    }

    /// Appends the trees and sparse vectors in the given rows of other sets.
    fn import(&mut self, sources: &[(&Self, Vec<usize>)]) {
        let mut starts = vec![self.len];
        for (other, rows) in sources {
            starts.push(starts[starts.len() - 1] + rows.len());
            self.trees.resize_with(self.trees.len().max(other.trees.len()), Trees::default);
            self.vectors.resize_with(self.vectors.len().max(other.vectors.len()), Vectors::default);
        }
        let trees = |(index, column): (usize, &mut Trees)| {
            for ((other, rows), &start) in sources.iter().zip(&starts) {
                let Some(other) = other.trees.get(index) else { continue };
                let roots: Vec<_> = rows.iter().map(|&row| other.roots[row]).collect();
                column.roots.resize(start, None);
                column.roots.extend(column.forest.import(&other.forest, &roots));
            }
        };
        let vectors = |(index, column): (usize, &mut Vectors)| {
            for ((other, rows), &start) in sources.iter().zip(&starts) {
                let Some(other) = other.vectors.get(index) else { continue };
                column.pad(start);
                column.import(other, rows);
            }
        };
        rayon::join(
            || self.trees.par_iter_mut().enumerate().for_each(trees),
            || self.vectors.par_iter_mut().enumerate().for_each(vectors),
        );
        self.pad(starts[sources.len()]);
    }

    /// A new set of the given rows, which holds only the subtrees and features that they use.
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        ensure!(rows.iter().all(|&row| row < self.len), Input, "an example index is out of range");
        let source = (self, rows.to_vec());
        let mut selected = Self { dense: Self::stacked(&[&source])?, ..Self::default() };
        selected.import(&[source]);
        Ok(selected)
    }

    pub fn save(&self) -> Saved {
        let Saved { mut bytes, mut numbers } = Saved::default();
        numbers.insert("shape".into(), {
            [self.len, self.trees.len(), self.vectors.len()].map(|n| n as u32).into()
        });
        for (index, Trees { forest, roots }) in self.trees.iter().enumerate() {
            let name = |array| format!("trees.{index}.{array}");
            let (symbols, nodes) = (forest.symbols.lists.clone(), forest.saved_nodes());
            bytes.insert(name("symbols"), symbols.items);
            numbers.insert(name("symbol_bounds"), symbols.bounds);
            numbers.insert(name("nodes"), nodes.items);
            numbers.insert(name("node_bounds"), nodes.bounds);
            numbers.insert(name("roots"), roots.iter().map(|r| r.map_or(0, |r| r.0 + 1)).collect());
        }
        for (index, Vectors { names, rows, present, .. }) in self.vectors.iter().enumerate() {
            let name = |array| format!("vectors.{index}.{array}");
            bytes.insert(name("names"), names.lists.items.clone());
            numbers.insert(name("name_bounds"), names.lists.bounds.clone());
            numbers.insert(name("features"), rows.items.iter().map(|item| item.0).collect());
            numbers.insert(name("row_bounds"), rows.bounds.clone());
            bytes.insert(name("present"), present.iter().map(|&p| p.into()).collect());
            // Values are the bits of 32-bit floats, and left out when all of them are 1.
            if rows.items.iter().any(|item| item.1 != 1.0) {
                numbers.insert(name("values"), rows.items.iter().map(|i| i.1.to_bits()).collect());
            }
        }
        for (index, matrix) in self.dense.iter().enumerate() {
            let name = format!("dense.{index}.values");
            numbers.entry("dense_widths".into()).or_default().push(matrix.view().ncols() as u32);
            if let Some(small) = matrix.to_bytes() {
                bytes.insert(name, small);
            } else {
                numbers.insert(name, matrix.values().iter().map(|value| value.to_bits()).collect());
            }
        }
        Saved { bytes, numbers }
    }

    /// Undoes `save`, checking every index.
    pub fn load(Saved { mut bytes, mut numbers }: Saved) -> Result<Self> {
        fn take<T>(arrays: &mut BTreeMap<String, Vec<T>>, name: String) -> Result<Vec<T>> {
            arrays.remove(&name).ok_or_else(|| Error::Model(format!("array {name} is missing")))
        }
        let [len, trees, vectors] = take(&mut numbers, "shape".into())?[..] else {
            return Err(Error::Model("array shape has the wrong length".into()));
        };
        let widths = numbers.remove("dense_widths").unwrap_or_default();
        let has_columns = trees > 0 || vectors > 0 || widths.iter().any(|&width| width > 0);
        ensure!(len == 0 || has_columns, Model, "the examples have no columns");
        let mut examples = Self { len: len as usize, ..Self::default() };
        for index in 0..trees {
            let name = |array| format!("trees.{index}.{array}");
            let mut array = |array| take(&mut numbers, name(array));
            let symbols = take(&mut bytes, name("symbols"))?;
            let symbols = Lists::from_saved(symbols, array("symbol_bounds")?)?;
            let nodes = Lists::from_saved(array("nodes")?, array("node_bounds")?)?;
            let roots = array("roots")?;
            let inside = roots.iter().all(|&root| root as usize <= nodes.len());
            ensure!(inside && roots.len() == examples.len, Model, "a root is outside its forest");
            examples.trees.push(Trees {
                forest: Forest::from_saved(&symbols, &nodes)?,
                roots: roots.iter().map(|root| root.checked_sub(1).map(NodeId)).collect(),
            });
        }
        for index in 0..vectors {
            let name = |array| format!("vectors.{index}.{array}");
            let mut array = |array| take(&mut numbers, name(array));
            let names = Lists::from_saved(take(&mut bytes, name("names"))?, array("name_bounds")?)?;
            let features = array("features")?;
            let values = array("values").unwrap_or_else(|_| vec![1f32.to_bits(); features.len()]);
            let items = features.into_iter().zip(values.into_iter().map(f32::from_bits));
            let rows = Lists::from_saved(items.collect(), array("row_bounds")?)?;
            let present = take(&mut bytes, name("present"))?;
            let valid =
                rows.items.iter().all(|&(f, v)| (f as usize) < names.len() && v.is_finite());
            let whole = rows.len() == examples.len && present.len() == examples.len;
            ensure!(valid && whole, Model, "a vector has an unknown feature or a bad value");
            let present = present.iter().map(|&flag| flag != 0).collect();
            let names = Table::from_saved(&names)?;
            examples.vectors.push(Vectors { names, rows, present, ..Vectors::default() });
        }
        for (index, width) in widths.into_iter().enumerate() {
            let name = format!("dense.{index}.values");
            let values = match bytes.remove(&name) {
                Some(small) => small.into_iter().map(|byte| f32::from(byte as i8)).collect(),
                None => take(&mut numbers, name)?.into_iter().map(f32::from_bits).collect(),
            };
            let matrix = Matrix::new(examples.len, width as usize, values);
            examples.dense.push(matrix.map_err(|error| Error::Model(error.to_string()))?);
        }
        Ok(examples)
    }
}
