//! One kernel between every column of one example and every column of the other.
//!
//! ```text
//! K(a, b) = Σᵢⱼ signᵢ signⱼ k(aᵢ, bⱼ)
//! ```
//!
//! The columns are stacked into one, so that they share their subtrees and features. An example is
//! then several signed queries, or several targets whose values are added up.

use super::simple::{Erased, Measured, columns};
use super::{Kernel, Pairs, Query, Simple};
use crate::Result;
use crate::examples::{Column, Examples};
use crate::float::Float;
use crate::progress::Monitor;
use crate::table::Lists;

pub struct Stack {
    /// Column `c` of example `e` is row `c * len + e`.
    pub examples: Examples,
    pub measured: Measured,
    signs: Vec<f64>,
    len: usize,
}

pub struct Targets {
    pub stacked: Erased,
    signs: Vec<f64>,
    len: usize,
}

fn stacked<K: Kernel>(_: K, examples: &Examples, count: usize) -> Result<Examples> {
    K::Column::stack(&K::Column::all(examples)[..count], examples.len)
}

impl Stack {
    pub fn new(pairs: &Pairs, examples: &Examples, monitor: &Monitor) -> Result<Self> {
        let Pairs { kernel: part, preference } = *pairs;
        let count = with_kernel!(part.kind, |kernel| columns(kernel, examples));
        let mut signs = if preference { vec![1.0, -1.0] } else { vec![1.0; count] };
        signs.truncate(count);
        let stack = if signs.is_empty() {
            signs.push(0.0);
            Examples::blank(examples.len)
        } else {
            with_kernel!(part.kind, |kernel| stacked(kernel, examples, signs.len()))?
        };
        let measured = Measured::new(Simple { column: 0, ..part }, &stack, monitor)?;
        Ok(Self { examples: stack, measured, signs, len: examples.len })
    }

    /// What `K(x, x)` would be if the columns all pointed one way.
    pub fn bound(&self, row: usize) -> f64 {
        let length = |column| self.measured.diagonal(column * self.len + row).abs().sqrt();
        (0..self.signs.len()).map(length).sum::<f64>().powi(2)
    }

    pub fn queries(&self, queries: &[Query], outputs: usize, double: bool) -> Erased {
        let (mut rows, mut signed) = (Vec::new(), Lists::default());
        for Query { row, weights } in queries {
            for (column, sign) in self.signs.iter().enumerate() {
                rows.push(column * self.len + row);
                signed.push(weights.iter().map(|&(output, weight)| (output, sign * weight)));
            }
        }
        let queries = rows.iter().zip(signed.iter()).map(|(&row, weights)| Query { row, weights });
        self.measured.queries(&self.examples, &queries.collect::<Vec<_>>(), outputs, double)
    }

    pub fn targets(&self, rows: &[usize], translation: Option<&Erased>) -> Targets {
        let column = |column| rows.iter().map(move |row| column * self.len + row);
        let all: Vec<_> = (0..self.signs.len()).flat_map(column).collect();
        let stacked = self.measured.targets(&self.examples, &all, translation);
        Targets { stacked, signs: self.signs.clone(), len: rows.len() }
    }
}

impl Targets {
    /// Lets `add` fill in values for the stacked targets, and adds each example's to `out`.
    pub fn fold<F: Float>(
        &self,
        out: &mut [F],
        add: impl FnOnce(&mut [F]) -> Result<()>,
    ) -> Result<()> {
        let mut values = vec![F::default(); out.len() * self.signs.len()];
        add(&mut values)?;
        for (out, values) in
            out.chunks_mut(self.len).zip(values.chunks(self.len * self.signs.len()))
        {
            for (values, &sign) in values.chunks(self.len).zip(&self.signs) {
                out.iter_mut().zip(values).for_each(|(out, &value)| *out += F::of(sign) * value);
            }
        }
        Ok(())
    }
}
