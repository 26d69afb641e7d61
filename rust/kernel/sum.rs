//! A sum of parts, with what each knows of some examples.
//!
//! It does not hold the examples. Every method must be given those that it was made from.

use rayon::prelude::*;

use super::pairs::{self, Stack};
use super::product::{self, Factors};
use super::simple::{Erased, Measured, erased, restored};
use super::{Kernel, Kind, Part, Query};
use crate::Result;
use crate::examples::Examples;
use crate::float::Float;
use crate::progress::Monitor;

enum Term {
    Simple(Measured),
    Pairs(Box<Stack>),
    Product(Factors),
}

/// One term's queries.
enum Weighted {
    Simple(Kind, Erased),
    Pairs(Kind, Erased),
    Product(product::Queries),
}

pub struct Sum(Vec<Term>);

/// A weighted set of examples, ready to meet any number of tiles.
pub struct Queries {
    terms: Vec<Weighted>,
    outputs: usize,
}

/// Some examples, ready to give their kernel rows: each term's, in runs of a size that suits it.
pub struct Rows(Vec<(usize, Vec<Weighted>)>);

/// Some target examples, ready to meet any number of queries.
pub struct Tile {
    terms: Vec<Erased>,
    pub len: usize,
}

/// What tiles of some examples need in order to meet queries from others, under the same parts.
pub struct Translation(Vec<Erased>);

impl Term {
    fn rows_at_once(&self) -> usize {
        match self {
            Self::Simple(simple) => simple.rows_at_once(),
            Self::Pairs(stack) => stack.measured.rows_at_once(),
            Self::Product(factors) => factors.rows_at_once(),
        }
    }

    fn queries(
        &self,
        examples: &Examples,
        all: &[Query],
        outputs: usize,
        double: bool,
    ) -> Weighted {
        match self {
            Self::Simple(simple) => {
                Weighted::Simple(simple.part.kind, simple.queries(examples, all, outputs, double))
            }
            Self::Pairs(stack) => {
                Weighted::Pairs(stack.measured.part.kind, stack.queries(all, outputs, double))
            }
            Self::Product(factors) => Weighted::Product(factors.queries(examples, all, double)),
        }
    }
}

/// Calls `$add`, one of a [`Kernel`]'s two ways of adding, for any term.
macro_rules! add {
    ($add:ident, $weighted:expr, $targets:expr, $out:expr, $monitor:expr) => {{
        let add = |kind: &Kind, queries, targets, out: &mut [_]| {
            with_kernel!(kind, |kernel| kernel.$add(
                restored(queries),
                restored(targets),
                out,
                $monitor
            ))
        };
        match $weighted {
            Weighted::Simple(kind, queries) => add(kind, queries, $targets, $out),
            Weighted::Pairs(kind, queries) => {
                let targets: &pairs::Targets = restored($targets);
                targets.fold($out, |out| add(kind, queries, &targets.stacked, out))
            }
            Weighted::Product(queries) => {
                queries.add(restored::<Vec<Tile>>($targets), $out, $monitor)
            }
        }
    }};
}

impl Sum {
    pub fn new(parts: &[Part], examples: &Examples, monitor: &Monitor) -> Result<Self> {
        let term = |part: &Part| {
            Ok(match part {
                Part::Simple(simple) => Term::Simple(Measured::new(*simple, examples, monitor)?),
                Part::Pairs(pairs) => Term::Pairs(Box::new(Stack::new(pairs, examples, monitor)?)),
                Part::Product(product) => Term::Product(Factors::new(product, examples, monitor)?),
            })
        };
        parts.par_iter().map(term).collect::<Result<_>>().map(Self)
    }

    /// At least `K(x, x)`.
    pub fn bound(&self, row: usize) -> f64 {
        let bound = |term: &Term| match term {
            Term::Simple(simple) => simple.diagonal(row),
            Term::Pairs(stack) => stack.bound(row),
            Term::Product(factors) => factors.bound(row),
        };
        self.0.iter().map(bound).sum()
    }

    pub fn is_bound_exact(&self) -> bool {
        self.0.iter().all(|term| match term {
            Term::Simple(_) => true,
            Term::Pairs(_) => false,
            Term::Product(factors) => factors.is_bound_exact(),
        })
    }

    pub fn rows_at_once(&self) -> usize {
        self.0.iter().map(Term::rows_at_once).max().unwrap_or(1)
    }

    pub fn translation(
        &self,
        examples: &Examples,
        to: &Self,
        theirs: &Examples,
    ) -> Result<Translation> {
        let terms = self.0.par_iter().zip(&to.0).map(|terms| match terms {
            (Term::Simple(own), Term::Simple(to)) => own.translation(examples, to, theirs),
            (Term::Pairs(own), Term::Pairs(to)) => {
                own.measured.translation(&own.examples, &to.measured, &to.examples)
            }
            (Term::Product(own), Term::Product(to)) => {
                own.translation(examples, to, theirs).map(erased)
            }
            (Term::Simple(_) | Term::Pairs(_) | Term::Product(_), _) => {
                unreachable!("both sides have the same parts")
            }
        });
        terms.collect::<Result<_>>().map(Translation)
    }

    /// With `double`, `f32` is not precise enough.
    pub fn queries(
        &self,
        examples: &Examples,
        all: &[Query],
        outputs: usize,
        double: bool,
    ) -> Queries {
        let terms = self.0.par_iter().map(|term| term.queries(examples, all, outputs, double));
        Queries { terms: terms.collect(), outputs }
    }

    pub fn rows(&self, examples: &Examples, rows: &[usize], double: bool) -> Rows {
        let ones: Vec<_> = (0..rows.len() as u32).map(|output| [(output, 1.0)]).collect();
        let runs = |term: &Term| {
            let run = |rows: &[usize]| {
                let queries = rows.iter().zip(&ones).map(|(&row, weights)| Query { row, weights });
                term.queries(examples, &queries.collect::<Vec<_>>(), rows.len(), double)
            };
            (term.rows_at_once(), rows.chunks(term.rows_at_once()).map(run).collect())
        };
        Rows(self.0.iter().map(runs).collect())
    }

    pub fn tile(&self, examples: &Examples, rows: &[usize], to: Option<&Translation>) -> Tile {
        let terms = self.0.par_iter().enumerate().map(|(index, term)| {
            let to = to.map(|Translation(terms)| &terms[index]);
            match term {
                Term::Simple(simple) => simple.targets(examples, rows, to),
                Term::Pairs(stack) => erased(stack.targets(rows, to)),
                Term::Product(factors) => erased(factors.targets(examples, rows, to.map(restored))),
            }
        });
        Tile { terms: terms.collect(), len: rows.len() }
    }
}

impl Rows {
    /// Sets `out[i * tile.len + t]` to the kernel value of row `i` and target `t`.
    pub fn fill<F: Float>(&self, tile: &Tile, out: &mut [F], monitor: &Monitor) -> Result<()> {
        out.fill(F::default());
        for ((size, runs), targets) in self.0.iter().zip(&tile.terms) {
            for (run, out) in runs.iter().zip(out.chunks_mut(size * tile.len)) {
                add!(add_rows, run, targets, out, monitor)?;
            }
        }
        Ok(())
    }
}

impl Queries {
    /// The weighted sums, as `[output * tile.len + target]`.
    pub fn sums(&self, tile: &Tile, monitor: &Monitor) -> Result<Vec<f64>> {
        let zeros = || vec![0.0; self.outputs * tile.len];
        let sides = self.terms.par_iter().zip(&tile.terms).with_max_len(1);
        let shares = sides.map(|(queries, targets)| {
            let mut out = zeros();
            add!(add_sums, queries, targets, &mut out[..], monitor).map(|()| out)
        });
        let total = shares.collect::<Result<Vec<_>>>()?.into_iter().reduce(|mut total, share| {
            total.iter_mut().zip(share).for_each(|(total, share)| *total += share);
            total
        });
        Ok(total.unwrap_or_else(zeros))
    }
}
