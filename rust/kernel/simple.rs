//! One kernel over one column, weighted and normalised, whichever kernel it is.

use std::any::Any;

use super::number::{Number, Wide};
use super::{Kernel, Query, Side, Simple};
use crate::Result;
use crate::examples::{Column, Examples};
use crate::progress::Monitor;

/// A value of one of a part's own types, which only that part gets back.
pub type Erased = Box<dyn Any + Send + Sync>;

pub fn erased(value: impl Any + Send + Sync) -> Erased {
    Box::new(value)
}

pub fn restored<T: Any>(value: &Erased) -> &T {
    value.downcast_ref().expect("both sides have the same parts")
}

/// How many columns the examples have of the type that `kernel` reads.
pub fn columns<K: Kernel>(_: K, examples: &Examples) -> usize {
    K::Column::all(examples).len()
}

/// The part, with what it knows of each of some examples. See [`Side`].
pub struct Measured {
    pub part: Simple,
    own: Vec<Wide>,
    pub scales: Vec<Wide>,
    /// Stands in for the examples if they lack the column.
    blank: Option<Examples>,
}

impl Measured {
    pub fn new(part: Simple, examples: &Examples, monitor: &Monitor) -> Result<Self> {
        let is_there = part.column < with_kernel!(part.kind, |kernel| columns(kernel, examples));
        let blank = (!is_there).then(|| Examples::blank(examples.len));
        let mut measured = Self { part, own: Vec::new(), scales: Vec::new(), blank };
        let own = with_kernel!(part.kind, |kernel| {
            kernel.own(measured.column(examples), part.normalize, monitor)?
        });
        let weight = Wide::from_f64(part.weight.sqrt());
        let measure = |own: Option<Wide>| match own {
            None => (Wide::ZERO, Wide::ZERO),
            Some(own) if part.normalize && own.to_f64() != 0.0 => {
                (own, weight * own.inverse_sqrt())
            }
            Some(own) => (own, weight),
        };
        (measured.own, measured.scales) = own.into_iter().map(measure).unzip();
        Ok(measured)
    }

    fn column<'s, C: Column>(&'s self, examples: &'s Examples) -> &'s C {
        match &self.blank {
            Some(blank) => &C::all(blank)[0],
            None => &C::all(examples)[self.part.column],
        }
    }

    fn side<'s, C: Column>(&'s self, examples: &'s Examples) -> Side<'s, C> {
        Side { column: self.column(examples), own: &self.own, scales: &self.scales }
    }

    pub fn diagonal(&self, row: usize) -> f64 {
        (self.own[row] * self.scales[row] * self.scales[row]).to_f64()
    }

    pub fn rows_at_once(&self) -> usize {
        with_kernel!(self.part.kind, |kernel| kernel.rows_at_once())
    }

    pub fn translation(&self, examples: &Examples, to: &Self, theirs: &Examples) -> Result<Erased> {
        with_kernel!(self.part.kind, |kernel| {
            kernel.translation(self.column(examples), to.column(theirs)).map(erased)
        })
    }

    pub fn queries(
        &self,
        examples: &Examples,
        all: &[Query],
        outputs: usize,
        double: bool,
    ) -> Erased {
        with_kernel!(self.part.kind, |kernel| {
            erased(kernel.queries(self.side(examples), all, outputs, double))
        })
    }

    pub fn targets(&self, examples: &Examples, rows: &[usize], to: Option<&Erased>) -> Erased {
        with_kernel!(self.part.kind, |kernel| {
            erased(kernel.targets(self.side(examples), rows, to.map(restored)))
        })
    }
}
