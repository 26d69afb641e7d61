//! Weighted sums and products of normalised kernels.
//!
//! The unit of work is not a pair of examples. It is a weighted set of [`Queries`] against a
//! [`Tile`] of targets, which gives `Σ_q weight(q) K(q, t)` for every target `t`. A gradient update
//! and a model's decision function are both one such call.
//!
//! A new kernel is a module that implements [`Kernel`], and its name in the table below.

/// Declares `Kind`, and `with_kernel!`, which runs generic code on whichever kernel a `Kind` holds.
macro_rules! kernels {
    ($($name:ident),+) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Kind {
            $($name($name)),+
        }

        macro_rules! with_kernel {
            ($kind:expr, |$kernel:ident| $work:expr) => {
                match $kind {
                    $(crate::kernel::Kind::$name($kernel) => $work),+
                }
            };
        }

        /// Each kernel's name, and how to read its settings from the Python record of that name.
        #[cfg(feature = "python")]
        pub const READERS: &[(&str, fn(&pyo3::Bound<pyo3::PyAny>) -> pyo3::PyResult<Kind>)] = &[
            $((stringify!($name), |record| {
                pyo3::types::PyAnyMethods::extract(record).map(Kind::$name)
            })),+
        ];
    };
}

kernels![TreeKernel, PartialTreeKernel, Polynomial, DensePolynomial, DenseRbf];

mod dense;
mod dots;
mod interface;
mod number;
mod pairs;
mod polynomial;
mod product;
mod simple;
mod space;
mod sum;
mod tree;

pub use dense::{DensePolynomial, DenseRbf};
pub use interface::{Kernel, Query, Side};
pub use polynomial::Polynomial;
pub use space::{Space, gram, log_scales, tile_size};
pub use sum::{Queries, Tile};
pub use tree::{PartialTreeKernel, TreeKernel};

use crate::{Result, ensure};

/// One term of a kernel.
#[derive(Clone, Debug)]
pub enum Part {
    Simple(Simple),
    Pairs(Pairs),
    Product(Product),
}

/// A kernel between every column of its type in one example and every one in the other.
#[derive(Clone, Copy, Debug)]
pub struct Pairs {
    /// Its own `column` is ignored.
    pub kernel: Simple,
    /// Take an example for its first column minus its second, and not for the sum of all.
    pub preference: bool,
}

#[derive(Clone, Debug)]
pub struct Product {
    /// Each is a sum, and there is at least one.
    pub factors: Vec<Vec<Part>>,
    pub weight: f64,
}

/// A kernel over one column. It gives 0 for examples that lack the column.
#[derive(Clone, Copy, Debug)]
pub struct Simple {
    pub kind: Kind,
    /// Among the columns of the type that `kind` reads.
    pub column: usize,
    pub weight: f64,
    /// Divide by `sqrt(k(a, a) k(b, b))`, in which a 0 counts as 1.
    pub normalize: bool,
}

fn check_weight(weight: f64) -> Result<()> {
    ensure!((0.0..=1e12).contains(&weight), Option, "a kernel's weight is {weight}, not 0 to 1e12");
    Ok(())
}

impl Simple {
    /// The part itself, if its settings are in range.
    pub fn validated(self) -> Result<Self> {
        check_weight(self.weight)?;
        with_kernel!(self.kind, |kernel| kernel.validate())?;
        Ok(self)
    }
}

impl Product {
    /// The product itself, if its own settings are in range.
    pub fn validated(self) -> Result<Self> {
        check_weight(self.weight)?;
        ensure!(!self.factors.is_empty(), Option, "a product needs a factor");
        Ok(self)
    }
}
